"""How well a ranked list of terms agrees with a gold list."""
