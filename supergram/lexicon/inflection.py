"""Three keys for the forms of a word, from the boldest to the most careful: stem, lemma, singular."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from supergram.lexicon.entries import entries, known_head

_SNOWBALL = {"de": "German", "en": "English", "es": "Spanish", "fr": "French", "it": "Italian", "nl": "Dutch"}

# For words that the lexicon lacks. The first pattern that matches applies.
_ENDINGS = {
    "en": [
        (r"(?<=..[^aeiou])ies$", "y"),
        (r"(?<=ly)ses$|(?<=the)ses$|(?<=[mnt]o)ses$", "sis"),
        (r"(?:(?<=ss|sh|ch)|(?<=..x))es$", ""),
        (r"(?<=...)(?<![isu'’])(?<!ic)s$", ""),
    ],
    "fr": [
        (r"(?<=..[^e])aux$|(?<=...)ales?$", "al"),
        (r"(?<=...)ives?$", "if"),
        (r"(?<=..é)e?s?$|(?<=.ien)nes?$|(?<=..el)les?$|(?<=eau)x$|(?<=...)(?<![isu])s$", ""),
    ],
    "es": [
        (r"(?<=..)iones$", "ión"),
        (r"(?:(?<=..ic|..iv|..os|..ad))(?:as?|os)$", "o"),
        (r"(?<=..[aeiou][dlr])es$|(?<=..[aeo])s$", ""),
    ],
    "it": [
        (r"(?<=..ic)(?:a|he|i)$|(?<=..iv|..os|..at)[aei]$|(?<=ment)i$", "o"),
        (r"(?<=.ion|..al|.bil|.tor|.ant|.ent)i$", "e"),
    ],
    "nl": [(r"heden$", "heid"), (r"(?<=..ing)en$|(?<=isch|lijk)e$|(?<=.tie|..er|..or)s$", "")],
    "de": [(r"(?<=.ung|heit|keit|tion|ität)en$|(?<=isch|lich)e[mnrs]?$", "")],
}
_RULES = {
    language: [(re.compile(pattern), ending) for pattern, ending in rules]
    for language, rules in _ENDINGS.items()
}
_BRITISH_S = re.compile(r"(?<=...[iy])s(?=(?:e|ed|er|ing|able|ation|ational)$)")


def stem(word: str, language: str) -> str:
    """The Snowball stem."""
    return _stemmer(language)(word) if language in _SNOWBALL else word


def lemma(word: str, language: str) -> str:
    """The dictionary form in lower case. Of a hyphenated word, only the last part changes."""
    start, hyphen, last = word.rpartition("-")
    return start + hyphen + _lemmatizer(language)(last).lower() if last else word


@lru_cache(maxsize=1 << 17)
def singular(word: str, language: str) -> str:
    """A key that merges number, gender, case and British spelling, but no tense or derivation."""
    start, hyphen, last = word.rpartition("-")
    if language not in _RULES or not last.isalpha():
        return word
    if head := known_head(last, language):
        edit = entries(language)[head][8:]
        ending = edit.lstrip("0123456789")
        return word[: len(word) - int(edit.removesuffix(ending))] + ending if edit else word
    for pattern, ending in _RULES[language]:
        if match := pattern.search(last):
            last = last[: match.start()] + ending
            break
    if language == "en" and last not in entries(language):
        last = _BRITISH_S.sub("z", last)
    return start + hyphen + last


@cache
def _lemmatizer(language: str) -> Callable[[str], str]:
    from simplemma import Lemmatizer
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if language not in SUPPORTED_LANGUAGES:
        return str
    lemmatizer = Lemmatizer(cache_max_size=0)
    return lambda word: lemmatizer.lemmatize(word, language)


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    from nltk.stem.snowball import SnowballStemmer

    return SnowballStemmer(_SNOWBALL[language].lower()).stem
