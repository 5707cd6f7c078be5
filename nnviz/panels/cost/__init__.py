"""Cost of the softmax."""
