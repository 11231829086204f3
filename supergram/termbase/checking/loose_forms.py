"""A pattern for whatever a reader might take for a use of a term. A check that misses a term asks it last."""

import re
from functools import lru_cache
from itertools import takewhile

import pyarrow as pa

from supergram.arrays.strings import python_strings
from supergram.language.data import grammar, word_list
from supergram.language.lexicon.inflection import singulars
from supergram.language.tokens.normal_forms import comparable

_SHORTEST_STEM, _ENDING = 4, 2
_WORDS_BETWEEN = 3  # as in "genetic or biometric data"


@lru_cache(maxsize=4096)
def loosely(term: str, language: str) -> re.Pattern[str]:
    """Its words in their order, with any endings. Where compounds are one word, also inside another."""
    words = re.findall(r"\w+", re.sub(r"\(.*?\)", " ", comparable(term))) or [term]
    own = [word for word in words if word not in _stop_words(language)] or words
    lemmas = python_strings(singulars(pa.array(own, pa.string()), language))
    stems = [
        f"(?:{_stem(word, language)}|{_stem(lemma, language)})"
        for word, lemma in zip(own, lemmas, strict=True)
    ]
    opening = "" if grammar(language, "compounds") else r"(?<!\w)"
    between = rf"\w*?(?:[^\w\n.;]+\w+){{0,{_WORDS_BETWEEN + len(words) - len(own)}}}?[^\w\n.;]*"
    return re.compile(opening + between.join(stems), re.IGNORECASE)


def _stem(word: str, language: str) -> str:
    ending = max(_ENDING + 1, len(word) // 3) if grammar(language, "cases") else _ENDING
    return re.escape(word[: max(len(word) - ending, _SHORTEST_STEM - (len(word) == _SHORTEST_STEM))])


def core_of(term: str, language: str) -> str:
    """A text may define "charitable collection of waste", and go on to say "charitable collection"."""
    core = list(takewhile(lambda word: word.lower() not in _stop_words(language), term.split()))
    return " ".join(core) if len(core) > 1 else term


@lru_cache
def _stop_words(language: str) -> frozenset[str]:
    return frozenset(word_list(language, "stop_words.txt"))
