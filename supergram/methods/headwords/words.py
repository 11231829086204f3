"""What a word may be in a phrase, and which of its forms differ from it. Worked out once for each word."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import ABSENT
from supergram.arrays.strings import (
    after_last_hyphen,
    hash_strings,
    python_strings,
    replace_strings,
    take_strings,
)
from supergram.arrays.types import Counts, Mask
from supergram.language.data import grammar
from supergram.language.lexicon.ending_rules import rules
from supergram.language.lexicon.frequency import general_frequencies
from supergram.language.lexicon.inflection import base_forms
from supergram.language.lexicon.nouns import GENDERS, NO_SINGULAR, UNKNOWN, genders_by_ending, listed_genders
from supergram.language.lexicon.parts_of_speech import parts_of_speech
from supergram.language.lexicon.word_forms import (
    AGREEMENTS,
    agreeing,
    agreement_rules,
    noun_plurals,
    noun_singulars,
)
from supergram.language.lexicon.word_table import lexicon_of

_FLAGS = (
    "link",  # It ends the part of a phrase that agrees with the head.
    "conjunction",
    "clause",
    "leading",  # an adjective that stands before its noun, where most follow
    "noun",
    "surely_noun",
    "modifier",
    "verb",
    "plural",
    "oblique",  # It is not in the nominative of its number.
    "bound",  # It is in the nominative if another noun depends on it, as the Hungarian "kezelése" is.
    "inflected",  # It is not its own lemma.
    "known",  # Its lemma is more than a guess.
    "surely_plural",  # an adjective
    "often_plural",
    "countable",  # a plural whose singular is common in general language
)
# `changes` and `doubts` have a bit for each of AGREEMENTS. `lemma` is the hash of the singular.
TRAITS = np.dtype(
    [(name, bool) for name in _FLAGS]
    + [(name, np.int8) for name in ("listed_gender", "ending_gender", "changes", "doubts")]
    + [("lemma", np.uint64)]
)
_POSSIBLE, _LIKELY, _SURE = 0.3, 0.5, 0.7


def has_gender(language: str) -> bool:
    return bool(rules(language, "gender")) or any(grammar(language, gender) for gender in GENDERS)


def traits_of(words: pa.StringArray, language: str) -> np.ndarray:
    """A record of TRAITS for each lower-case word."""
    traits = np.zeros(len(words), TRAITS)
    _add_classes(traits, words, language)
    _add_number_and_gender(traits, words, language)
    _add_agreements(traits, words, language)
    return traits


def _add_agreements(traits: np.ndarray, words: pa.StringArray, language: str) -> None:
    sharing_rules = defaultdict(list)
    for place, agreement in enumerate(AGREEMENTS):
        if own := agreement_rules(language, agreement):
            sharing_rules[own].append(place)
    for places in sharing_rules.values():
        changes, bits = agreeing(words, language, AGREEMENTS[places[0]]), sum(1 << place for place in places)
        differs = [change.form != word for change, word in zip(changes, python_strings(words), strict=True)]
        traits["changes"][np.array(differs, bool)] |= bits
        traits["doubts"][np.array([change.is_doubtful for change in changes], bool)] |= bits


def _add_classes(traits: np.ndarray, words: pa.StringArray, language: str) -> None:
    # "d'État" is one word here, and stands for "d'".
    starts = pc.replace_substring_regex(words, "'.*", "'")
    traits["link"] = _among(starts, language, "prepositions", "determiners")
    traits["clause"] = _among(starts, language, "relatives", "clause_words")
    traits["conjunction"] = _among(words, language, "conjunctions", "rare_conjunctions")
    traits["leading"] = _among(words, language, "leading_adjectives")
    shares = parts_of_speech(words, language)
    traits["noun"] = shares.noun + shares.name >= _POSSIBLE
    traits["surely_noun"] = shares.noun + shares.name >= _SURE
    traits["modifier"] = shares.adjective + shares.participle >= _LIKELY
    traits["verb"] = shares.verb >= _SURE


def _add_number_and_gender(traits: np.ndarray, words: pa.StringArray, language: str) -> None:
    # Only a word that differs from its lemma can be inflected, and few do.
    rows = np.flatnonzero(hash_strings(base_forms(words, language)) != hash_strings(words))
    changes = noun_singulars(take_strings(words, rows), language)
    labels = np.array([change.label for change in changes], str)
    lemmas = replace_strings(words, rows, [change.form for change in changes])
    traits["lemma"] = hash_strings(lemmas)
    if grammar(language, "cases") and (lexicon := lexicon_of(language)):
        traits["inflected"][rows] = True
        is_listed = lexicon.heads(after_last_hyphen(words)) != ABSENT
        traits["known"] = is_listed | (general_frequencies(lemmas, language) > 0)
    if endings := grammar(language, "plural_endings"):
        traits["surely_plural"] = pc.match_substring_regex(words, endings).to_numpy(zero_copy_only=False)
    traits["oblique"][rows[np.isin(labels, ("case", "plural case", "bound"))]] = True
    traits["bound"][rows[labels == "bound"]] = True
    traits["plural"][rows[labels == "plural case"]] = True

    rows = rows[labels == "plural"]
    forms = take_strings(words, rows)
    traits["plural"][rows] = True
    nominatives = pa.array(noun_plurals(forms, language), pa.string())
    traits["oblique"][rows] = hash_strings(nominatives) != hash_strings(forms)
    traits["often_plural"] = _is_often_plural(words, language)
    traits["countable"][rows] = _is_countable(take_strings(lemmas, rows), forms, language)

    traits["listed_gender"], traits["ending_gender"] = ABSENT, UNKNOWN
    if has_gender(language):
        traits["listed_gender"] = listed_genders(lemmas, language)
        unlisted = np.flatnonzero(traits["listed_gender"] == ABSENT)
        traits["ending_gender"][unlisted] = genders_by_ending(take_strings(lemmas, unlisted), language)
        traits["plural"] |= traits["listed_gender"] == NO_SINGULAR


def _is_countable(lemmas: pa.StringArray, plurals: pa.StringArray, language: str) -> Mask:
    if not len(lemmas):
        return np.zeros(0, bool)
    return general_frequencies(lemmas, language) >= general_frequencies(plurals, language) / 4


def _is_often_plural(words: pa.StringArray, language: str) -> Mask:
    listed = grammar(language, "plural_nouns")
    if not listed or not grammar(language, "compounds"):
        return _among(words, language, "plural_nouns")
    pattern = f"(?:{'|'.join(listed.split())})$"
    return pc.match_substring_regex(words, pattern).to_numpy(zero_copy_only=False)


def _among(words: pa.StringArray, language: str, *lists: str) -> Mask:
    listed = [word for name in lists for word in grammar(language, name).split()]
    return pc.is_in(words, pa.array(listed, pa.string())).to_numpy(zero_copy_only=False)


def has_bit(bits: Counts, places: Counts | int) -> Mask:
    return (bits >> places) & 1 > 0
