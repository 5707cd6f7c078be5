"""The mathematics: NumPy and the standard library, with no Qt, no prose and no colours."""
