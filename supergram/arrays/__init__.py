"""Compiled building blocks over NumPy and Arrow arrays, with no knowledge of text."""
