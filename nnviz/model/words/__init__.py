"""Texts, Huffman codes, and the space of word vectors."""
