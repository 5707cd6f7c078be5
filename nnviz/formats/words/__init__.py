"""Texts, their counts, and word vectors."""
