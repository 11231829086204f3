"""What is known about lower-case NFC words, out of context. `counting.word_values` remembers the answers."""
