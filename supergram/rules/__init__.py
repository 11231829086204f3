"""Rules that tell terms from other candidates: their features, their learning and their file."""
