"""Perceptron and XOR."""
