"""Three keys for the forms of a word, from the boldest to the most careful: stem, lemma, singular."""

from collections.abc import Callable
from functools import cache
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import ABSENT
from supergram.arrays.strings import after_last_hyphen, python_strings, replace_strings, take_strings
from supergram.language.data import grammar
from supergram.language.lexicon.ending_rules import rules
from supergram.language.lexicon.word_table import Lexicon, edited, lexicon_of
from supergram.language.tokens.characters import APOSTROPHE, LETTER, kinds_in


def stem(word: str, language: str) -> str:
    """The Snowball stem."""
    return _stemmer(language)(word)


def lemma(word: str, language: str) -> str:
    """The dictionary form in lower case. Of a hyphenated word, only the last part changes."""
    start, hyphen, last = word.rpartition("-")
    return start + hyphen + _lemmatizer(language)(last).lower() if last else word


def singulars(words: pa.StringArray, language: str) -> pa.StringArray:
    """Keys that merge number, gender, case and British spelling, but no tense or derivation."""
    keys = base_forms(words, language)
    for rule in rules(language, "key", "stem"):  # The lexicon's commonest mistake is a lemma's last letters.
        keys = pa.array([rule.pattern.sub(rule.ending, key, 1) for key in python_strings(keys)], pa.string())
    return keys


def without_prefixes(words: pa.StringArray, language: str) -> pa.StringArray:
    """As the lexicon lists them. Irish changes the first letters of a word after certain others."""
    for rule in rules(language, "key", "letter"):
        words = pc.replace_substring_regex(words, rule.pattern.pattern, rule.ending)
    if not rules(language, "key", "prefix"):
        return words
    changed = dict(sorted(_by_ending(python_strings(words), language, "prefix").items()))
    return replace_strings(words, np.array(list(changed), np.int64), list(changed.values()))


def base_forms(words: pa.StringArray, language: str) -> pa.StringArray:
    """The lemma of each noun and adjective."""
    if not (lexicon := lexicon_of(language)):
        return words
    words = without_prefixes(words, language)
    if rules(language, "key", "first"):
        rows = np.flatnonzero(lexicon.rows(after_last_hyphen(words)) == ABSENT)
        changed = dict(sorted(_by_ending(python_strings(words, rows), language, "first").items()))
        words = replace_strings(words, rows[list(changed)], list(changed.values()))
    lasts = after_last_hyphen(words)
    heads, is_word = lexicon.heads(lasts), kinds_in(lasts)[0] | APOSTROPHE == LETTER | APOSTROPHE
    if rules(language, "key", "suffix"):
        # A sure suffix says more than a last part: "Notifizierungen" is no compound of "Rungen".
        compounds = np.flatnonzero((heads != ABSENT) & (lexicon.rows(lasts) == ABSENT))
        heads[compounds[list(_by_ending(python_strings(words, compounds), language, "suffix"))]] = ABSENT
    if lexicon.guesses_lemmas:
        unknown = np.flatnonzero(heads == ABSENT)
        heads[unknown] = lexicon.endings(take_strings(lasts, unknown))
    listed = np.flatnonzero(is_word & lexicon.has_edit(heads))
    known = list(map(edited, python_strings(words, listed), lexicon.edits(heads[listed])))
    if grammar(language, "compounds") and not lexicon.guesses_lemmas:
        known = _once_more(known, lexicon)
    unlisted = np.flatnonzero(is_word & (heads == ABSENT))
    guessed = python_strings(words, unlisted)
    for row, key in _by_ending(guessed, language, "suffix", "unlisted").items():
        guessed[row] = key
    # Another spelling is tried only where the lexicon does not list the word as it is.
    respelled = _by_ending(guessed, language, "spelling")
    before = after_last_hyphen(pa.array([guessed[row] for row in respelled], pa.string()))
    for row in compress(respelled, lexicon.rows(before) == ABSENT):
        guessed[row] = respelled[row]
    return replace_strings(replace_strings(words, listed, known), unlisted, guessed)


def _once_more(keys: list[str], lexicon: Lexicon) -> list[str]:
    """A compound's last part may give a form that is still inflected: "Rechtsakten" gives "Rechtsakte"."""
    rows = lexicon.heads(after_last_hyphen(pa.array(keys, pa.string())))
    inflected = np.flatnonzero(lexicon.has_edit(rows))
    for place, edit in zip(inflected.tolist(), lexicon.edits(rows[inflected]), strict=True):
        keys[place] = edited(keys[place], edit)
    return keys


def _by_ending(words: list[str], language: str, *labels: str) -> dict[int, str]:
    """The rows that a rule changes, and what the first such rule makes of each."""
    changed = {}
    for rule in reversed(rules(language, "key", *labels)):
        for row in compress(range(len(words)), map(rule.pattern.search, words)):
            if (key := rule.apply(words[row])) is not None:
                changed[row] = key
    return changed


@cache
def _lemmatizer(language: str) -> Callable[[str], str]:
    from simplemma import Lemmatizer
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if (language := grammar(language, "lemmas") or language) not in SUPPORTED_LANGUAGES:
        return str
    lemmatizer = Lemmatizer(cache_max_size=0)
    return lambda word: lemmatizer.lemmatize(word, language)


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    if not (name := grammar(language, "stemmer")):
        return str
    from nltk.stem.snowball import SnowballStemmer

    return SnowballStemmer(name).stem
