"""Parallel documents, their aligned passages, and the equivalents of terms. See docs/bilingual.md."""
