"""L2 and dropout."""
