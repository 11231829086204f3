"""From text to neutral tokens: every word and symbol, with its offset, for any method to use."""
