"""Studying a lesson alone: where the student is, how it went, and what is kept of it."""
