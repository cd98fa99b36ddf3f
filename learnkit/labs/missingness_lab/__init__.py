"""The missingness lab."""
