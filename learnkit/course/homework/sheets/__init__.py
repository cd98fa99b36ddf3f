"""Worksheets, drawn from a trace. A sheet and its key are the same parts, blank or filled."""
