"""word2vec, step by step."""
