"""The foldness explorer."""
