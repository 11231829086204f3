"""Three keys for the forms of a word, from the boldest to the most careful: stem, lemma, singular."""

import re
from collections.abc import Callable
from functools import cache
from itertools import compress

import numpy as np
import pyarrow as pa

from supergram.arrays.keys import ABSENT
from supergram.arrays.strings import after_last_hyphen, python_strings, replace_strings
from supergram.language.lexicon.word_table import Lexicon, lexicon_of
from supergram.language.tokens.characters import LETTER, kinds_in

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
# What a word must end in for any pattern to change it.
_LAST_LETTERS = {"en": "s", "fr": "esx", "es": "as", "it": "aei", "nl": "ens", "de": "emnrs"}
_BRITISH_S = re.compile(r"(?<=...[iy])s(?=(?:e|ed|er|ing|able|ation|ational)$)")


def stem(word: str, language: str) -> str:
    """The Snowball stem."""
    return _stemmer(language)(word) if language in _SNOWBALL else word


def lemma(word: str, language: str) -> str:
    """The dictionary form in lower case. Of a hyphenated word, only the last part changes."""
    start, hyphen, last = word.rpartition("-")
    return start + hyphen + _lemmatizer(language)(last).lower() if last else word


def singulars(words: pa.StringArray, language: str) -> pa.StringArray:
    """Keys that merge number, gender, case and British spelling, but no tense or derivation."""
    if language not in _RULES or not (lexicon := lexicon_of(language)):
        return words
    lasts = after_last_hyphen(words)
    heads, is_word = lexicon.heads(lasts), kinds_in(lasts)[0] == LETTER
    listed = np.flatnonzero(is_word & lexicon.has_edit(heads))
    edited = list(map(_edited, python_strings(words, listed), lexicon.edits(heads[listed])))
    unlisted = np.flatnonzero(is_word & (heads == ABSENT))
    guessed = [_by_ending(word, language) for word in python_strings(words, unlisted)]
    if language == "en":
        _spell_with_z(guessed, lexicon)
    return replace_strings(replace_strings(words, listed, edited), unlisted, guessed)


def _edited(word: str, edit: str) -> str:
    ending = edit.lstrip("0123456789")
    return word[: len(word) - int(edit.removesuffix(ending))] + ending


def _by_ending(word: str, language: str) -> str:
    if word[-1] not in _LAST_LETTERS[language]:
        return word
    start, hyphen, last = word.rpartition("-")
    for pattern, ending in _RULES[language]:
        if match := pattern.search(last):
            return start + hyphen + last[: match.start()] + ending
    return word


def _spell_with_z(words: list[str], lexicon: Lexicon) -> None:
    """Changes the words that end as British verbs do, unless the lexicon lists them so."""
    rows = [row for row, word in enumerate(words) if "is" in word or "ys" in word]
    pieces = [words[row].rpartition("-") for row in rows]
    is_unlisted = lexicon.rows(pa.array([last for *_, last in pieces], pa.string())) == ABSENT
    for row, (start, hyphen, last) in compress(zip(rows, pieces, strict=True), is_unlisted):
        words[row] = start + hyphen + _BRITISH_S.sub("z", last)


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
