"""The tables of a result, and how they are stored."""
