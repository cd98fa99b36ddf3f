"""The six routines, side by side."""
