"""Optimisers on surfaces of one or two parameters."""
