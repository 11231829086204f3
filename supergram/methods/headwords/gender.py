"""A term's gender is its head's: by the list of nouns, or else by its ending, or the articles before it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.strings import take_strings
from supergram.arrays.types import Counts, Mask
from supergram.language.data import grammar
from supergram.language.lexicon.nouns import GENDERS, UNKNOWN
from supergram.methods.headwords.phrases import Phrases
from supergram.methods.headwords.words import has_gender

# By the numbers in `nouns`. A noun with no singular shows no gender.
_NAMES = pa.array([*GENDERS, None, None], pa.string())
_LEAST_ARTICLES, _LEAST_SHARE = 2, 0.85


def genders_of_terms(
    terms: pa.StringArray, language: str, is_noun: Mask, seen: pa.StringArray | None
) -> pa.StringArray:
    """Those that were `seen`, and for the others what their texts say."""
    genders = np.full(len(terms), UNKNOWN)
    if seen is not None:
        genders[:] = pc.index_in(seen, _NAMES).to_numpy()
    if has_gender(language) and len(rows := np.flatnonzero(is_noun & (genders >= len(GENDERS)))):
        genders[rows] = genders_of(Phrases(take_strings(terms, rows), language))
    return gender_names(np.where(is_noun, genders, UNKNOWN))


def gender_names(genders: Counts) -> pa.StringArray:
    return _NAMES.take(genders)


def genders_of(phrases: Phrases, by_articles: Counts | int = UNKNOWN) -> Counts:
    listed, by_ending = phrases.of_head("listed_gender"), phrases.of_head("ending_gender")
    # An ending goes before the articles, since "el agua" is feminine.
    guessed = np.where(by_ending == UNKNOWN, by_articles, by_ending)
    genders = np.where((listed == ABSENT) | (listed == UNKNOWN), guessed, listed)
    return np.where(phrases.has_noun_head, genders, UNKNOWN).astype(np.int64)


def genders_by_articles(phrases: Phrases, counts: dict[str, Counts], heads: KeyIndex) -> Counts:
    """From the articles before all phrases with the same head. `heads` groups them."""
    is_telling = phrases.has_noun_head & (
        ~phrases.is_plural | bool(grammar(phrases.language, "plural_has_gender"))
    )
    votes = np.array([heads.sum(counts.get(gender, 0) * is_telling) for gender in GENDERS])
    most = votes.max(axis=0)
    is_clear = (most >= _LEAST_ARTICLES) & (most >= _LEAST_SHARE * votes.sum(axis=0))
    return np.where(is_clear, votes.argmax(axis=0), UNKNOWN)[heads.groups]
