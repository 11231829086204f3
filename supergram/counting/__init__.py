"""Exact counts of words, n-grams and longer windows, in passes over segments."""
