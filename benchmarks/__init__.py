"""Measurements of speed and quality. The Makefile runs them, and docs/ holds their figures."""
