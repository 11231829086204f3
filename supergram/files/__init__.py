"""File systems, and temporary files."""
