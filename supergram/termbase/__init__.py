"""A result in a user's hands: extracting, exporting, reviewing and evaluating."""
