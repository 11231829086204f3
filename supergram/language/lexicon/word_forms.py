"""Other forms of nouns and adjectives, by each language's rules.

A rule's result counts only if it has the word's own key. So the lexicon checks the rules, and a term
keeps its key whatever is done to its words.
"""

from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from supergram.arrays.strings import python_strings
from supergram.language.data import grammar
from supergram.language.lexicon.ending_rules import Rule, rules
from supergram.language.lexicon.inflection import base_forms, singulars
from supergram.language.lexicon.nouns import GENDERS, plurals

# What an adjective agrees with. The places are those of the genders in `nouns`, and one more.
AGREEMENTS = (*GENDERS, "plural", "singular", "alone")


class Change(NamedTuple):
    """A word's new form and the label of the rule that gave it, or the word itself and no label."""

    form: str
    label: str = ""
    is_doubtful: bool = False  # It is inflected and a rule is for it, but the result had another key.


def noun_singulars(words: pa.StringArray, language: str) -> list[Change]:
    """The nominative singular. Unlike the key, it keeps a noun's gender and its spelling."""
    return _changes(words, language, rules(language, "noun"), only_inflected=True)


def noun_plurals(words: pa.StringArray, language: str) -> list[str]:
    """The nominative of words that are plural already."""
    written = python_strings(words)
    if not rules(language, "noun", "case") or grammar(language, "cases"):
        return written
    keys = singulars(words, language)
    forms = [plural or word for word, plural in zip(written, plurals(keys, language), strict=True)]
    same = zip(_keys(forms, language), python_strings(keys), strict=True)
    return [form if new == old else word for word, form, (new, old) in zip(written, forms, same, strict=True)]


def agreeing(words: pa.StringArray, language: str, agreement: str) -> list[Change]:
    """Adjectives as they stand with a noun in the nominative."""
    return _changes(words, language, agreement_rules(language, agreement), only_inflected=False)


def agreement_rules(language: str, agreement: str) -> tuple[Rule, ...]:
    """Those for "singular" serve every gender."""
    return rules(language, "adjective", agreement, *["singular"] * (agreement in GENDERS))


def _changes(
    words: pa.StringArray, language: str, own: Sequence[Rule], *, only_inflected: bool
) -> list[Change]:
    written = python_strings(words)
    changes = list(map(Change, written))
    if not own:
        return changes
    keys = python_strings(singulars(words, language))
    bases = python_strings(base_forms(words, language)) if rules(language, "key", "stem") else keys
    waiting = [row for row, word in enumerate(written) if word != bases[row] or not only_inflected]
    for rule in own:
        tries = {row: form for row in waiting if (form := rule.apply(written[row], bases[row]))}
        for (row, form), key in zip(tries.items(), _keys(list(tries.values()), language), strict=True):
            if key == keys[row]:
                changes[row] = Change(form, rule.label)
            else:
                changes[row] = Change(written[row], is_doubtful=written[row] != bases[row])
        waiting = [row for row in waiting if not changes[row].label]
    return changes


def _keys(words: list[str], language: str) -> list[str]:
    return python_strings(singulars(pa.array(words, pa.string()), language)) if words else []
