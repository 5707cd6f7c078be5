"""A slide's question and its challenge: how they are answered, and how they are written."""
