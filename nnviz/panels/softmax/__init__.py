"""Softmax and loss."""
