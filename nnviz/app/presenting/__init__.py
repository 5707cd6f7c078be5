"""Slides, and showing them to a class."""
