"""Handwritten digits: draw one, and watch a network read it."""
