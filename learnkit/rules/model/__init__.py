"""A fitted list of rules: how it decides, prints and reads back."""
