"""From files to documents: one reader per format, behind `read_source`."""
