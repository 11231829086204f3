"""Which language each text, and each line of it, is in."""

LEAST_QUOTED_WORDS = 500  # Fewer words in a language are a quotation.
