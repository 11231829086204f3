"""From a result to what terminologists use: glossary entries, files for term bases, and a review page."""
