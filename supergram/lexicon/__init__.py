"""What is known about one lower-case NFC word, out of context. Callers cache the answers."""
