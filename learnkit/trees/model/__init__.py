"""A fitted tree: its nodes, and how it is printed and inspected."""
