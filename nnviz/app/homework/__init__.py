"""Assignments: made from a lesson, answered by a student, and marked against that lesson."""
