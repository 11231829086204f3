"""What rules may ask of a candidate, in words. `methods.rules` computes each."""

FEATURES = {
    "words": "the number of content words",
    "stop_words": "the number of stop words",
    "pattern": "the pattern of parts of speech",
    "first_part_of_speech": "the first word's part of speech",
    "last_part_of_speech": "the last word's part of speech",
    "ending": "the ending of the last word",
    "letters": "the mean length of its words",
    "hyphens": "the number of hyphens",
    "frequency": "its frequency",
    "document_share": "the share of documents that hold it",
    "log_probability": "its log probability in the corpus",
    "perplexity": "its perplexity in the corpus",
    "unseen_words": "the number of its words that occur nowhere else in the corpus",
    "after_determiner": "the share of occurrences after a determiner",
    "after_preposition": "the share of occurrences after a preposition",
    "after_word": "the share of occurrences after a content word",
    "before_word": "the share of occurrences before a content word",
    "commonness": "how common its rarest word is in general language (Zipf scale)",
    "keyness": "how much commoner its words are here than in general language (log10)",
}
