"""Text that is aligned already: translation memories, and tables with a column for each language."""
