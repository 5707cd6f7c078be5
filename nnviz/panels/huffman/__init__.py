"""Huffman tree."""
