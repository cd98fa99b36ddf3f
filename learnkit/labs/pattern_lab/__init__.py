"""The pattern of unknowns."""
