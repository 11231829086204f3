"""Each language's data, and the tokens and words of a text."""
