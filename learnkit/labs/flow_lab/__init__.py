"""The weight flow."""
