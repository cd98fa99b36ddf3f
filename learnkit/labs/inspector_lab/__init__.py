"""The rule inspector."""
