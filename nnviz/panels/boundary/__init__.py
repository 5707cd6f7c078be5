"""Decision boundary."""
