"""What makes growing quick: cases as arrays, and counting in bulk."""
