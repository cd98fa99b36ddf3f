"""The leakage switch."""
