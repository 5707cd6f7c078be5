"""Marks the files that students hand in, and reports on them."""
