"""From documents to batches of work, with names that are unique."""
