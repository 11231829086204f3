"""The inside of a DOCX file."""
