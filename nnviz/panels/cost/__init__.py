"""Computational cost of the softmax."""
