"""The default method: words, phrases and long terms in one list, by a blend of explainable signals."""
