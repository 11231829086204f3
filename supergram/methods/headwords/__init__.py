"""Puts terms in their dictionary form, and finds their gender. See docs/headwords.md."""
