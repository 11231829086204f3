"""Scores as pure functions over columns of counts."""
