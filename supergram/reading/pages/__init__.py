"""From the text that a PDF places on its pages to paragraphs in reading order."""
