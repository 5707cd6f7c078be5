"""A slide of words."""
