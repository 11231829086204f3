"""How common a word is in general language, from wordfreq's dictionaries."""

from functools import cache


def general_frequency(word: str, language: str) -> float:
    """The word's share of general-language text, or 0.0 if it is unknown.

    A hyphenated word is rarer than any of its parts: 1/f = 1/f1 + 1/f2 + ..., as in wordfreq.
    """
    frequencies = _frequencies(language)
    # wordfreq folds case, so it holds "strasse" and not "straße".
    word = word.casefold().replace("’", "'")
    if "-" not in word:
        return frequencies.get(word, 0.0)
    shares = [frequencies.get(part, 0.0) for part in word.split("-") if part]
    return 1 / sum(1 / share for share in shares) if shares and all(shares) else 0.0


@cache
def _frequencies(language: str) -> dict[str, float]:
    import wordfreq

    # Left to itself, wordfreq would answer for the nearest language that it has.
    return wordfreq.get_frequency_dict(language) if language in wordfreq.available_languages() else {}
