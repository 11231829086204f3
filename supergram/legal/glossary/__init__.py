"""What a document says about its own terms: abbreviations and definitions."""
