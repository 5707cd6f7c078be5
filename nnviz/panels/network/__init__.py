"""Network, step by step."""
