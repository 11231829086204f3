"""Chooses the headword of each listed term: a form that the text has, or else one that is safe to build."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.keys import ABSENT, KeyIndex
from supergram.arrays.ranges import bounds_of
from supergram.arrays.strings import hash_strings, python_strings, replace_strings, take_strings
from supergram.arrays.types import Counts, Indices, Keys, Mask
from supergram.counting.best_forms import choose_forms
from supergram.counting.counted import Spelled
from supergram.counting.lists import in_lists
from supergram.counting.tally import Tally
from supergram.language.data import grammar
from supergram.language.lexicon.ending_rules import rules
from supergram.language.tokens.vocabulary import normalise_all
from supergram.methods.headwords.building import Goal
from supergram.methods.headwords.declining import DecliningPhrases, declined
from supergram.methods.headwords.gender import gender_names, genders_by_articles, genders_of
from supergram.methods.headwords.phrases import Phrases
from supergram.methods.headwords.term_forms import Forms
from supergram.methods.headwords.words import has_gender

# A term is established if it is seen this often. A few plurals may well be a set phrase.
_FEWEST_TO_BUILD = 8
# A high rank is evidence too that it is a term of its own.
_THE_BEST, _FEWEST_AMONG_THE_BEST = 200, 1


def with_headwords(listing: pa.Table, spelled: Spelled, defined: pa.Table) -> pa.Table:
    """The rows of `Method.listing`, in no order, with their `term`, `variants` and `gender` set.

    `defined` has a `term` and its `list` for each definition. No row's key changes, so no two get one term.
    """
    language = spelled.lists.language
    if not len(listing) or spelled.form_counts is None or not grammar(language, "head_word"):
        return listing
    is_established = _are_established(listing, language)
    may_change = is_established | (pc.list_value_length(listing["variants"]).to_numpy() > 0)
    # Where words show only their number, most rows are done: they are rare, and have one form.
    may_change |= has_gender(language) or bool(
        rules(language, "adjective") or rules(language, "noun", "case")
    )
    if not may_change.any():
        return listing
    own = listing.select(["term", "variants", "row", "list"]).filter(may_change)
    columns = _headwords(_forms(own, spelled.form_counts, language), is_established[may_change], defined)
    places = np.where(may_change, np.cumsum(may_change) - 1 + len(listing), np.arange(len(listing)))
    listing = listing.append_column("gender", pa.nulls(len(listing), pa.string()))
    for name, new in columns.items():
        column = pa.concat_arrays([listing[name].combine_chunks(), new]).take(places)
        listing = listing.set_column(listing.column_names.index(name), name, column)
    return listing


def dictionary_forms(
    texts: pa.StringArray, phrases: Indices, counts: dict[str, Counts], language: str
) -> pa.StringArray:
    """For phrases that are no listed terms. Each text is a form of one, with counts as in `CountVariants`."""
    variants = Tally(np.arange(len(texts), dtype=np.uint64), counts, {"row": phrases})
    best, others, form_counts = choose_forms(texts, variants)
    if not len(best) or not grammar(language, "head_word"):
        return best
    lists = np.zeros(len(best), np.int32)
    listing = pa.table({"term": best, "variants": others, "row": np.arange(len(best)), "list": lists})
    is_established = np.ones(len(best), bool)
    return _headwords(_forms(listing, form_counts, language), is_established, listing[:0])["term"]


def _forms(listing: pa.Table, counts: pa.ListArray, language: str) -> Forms:
    return Forms(listing, counts, language, DecliningPhrases if grammar(language, "cases") else Phrases)


def _headwords(forms: Forms, is_established: Mask, defined: pa.Table) -> dict[str, pa.Array]:
    phrases = forms.phrases
    definitions = KeyIndex(_spellings(defined["term"].combine_chunks(), defined["list"].to_numpy()))
    is_defined = definitions.find(_spellings(phrases.texts, forms.lists)) != ABSENT
    genders = genders_of(phrases, genders_by_articles(phrases, forms.counts, forms.heads))
    if isinstance(phrases, DecliningPhrases):
        goal, chosen, is_built = declined(forms, is_defined, genders)
    else:
        goal = Goal(phrases, genders, phrases.is_plural & forms.live_in_plural(is_established)[forms.terms])
        chosen = _best(forms, is_defined, goal)
        is_built = (~is_defined & ~goal.is_met & goal.can_be_built)[chosen]
    # A lone adjective that is rare may be a noun that the lexicon lacks.
    is_built &= is_established | ~phrases.is_adjective[chosen]
    built = goal.build(chosen[is_built])
    terms = replace_strings(take_strings(phrases.texts, chosen), np.flatnonzero(is_built), built)
    if isinstance(phrases, DecliningPhrases):
        terms = _cased_as_usual(terms, forms)
    is_variant = _spellings(phrases.texts) != _spellings(terms)[forms.terms]
    variants = pa.ListArray.from_arrays(bounds_of(forms.sum(is_variant)), phrases.texts.filter(is_variant))
    return {"term": terms, "variants": variants, "gender": gender_names(goal.genders[chosen])}


def _cased_as_usual(terms: pa.StringArray, forms: Forms) -> pa.StringArray:
    """The text may have a nominative only in a heading, and the other cases with no capital."""

    def opens_in_lower_case(texts: pa.StringArray) -> Mask:
        return pc.utf8_is_lower(pc.utf8_slice_codeunits(texts, 0, 1)).to_numpy(zero_copy_only=False)

    rows = np.flatnonzero(forms.any(opens_in_lower_case(forms.phrases.texts)) & ~opens_in_lower_case(terms))
    written = python_strings(terms, rows)
    return replace_strings(
        terms, rows, [one[0].lower() + one[1:] if one[1:2].islower() else one for one in written]
    )


def _best(forms: Forms, is_defined: Mask, goal: Goal) -> Counts:
    """For each term, the form to show or to build from."""
    phrases, frequency = forms.phrases, forms.counts["frequency"]
    has_number = phrases.is_plural == forms.any(goal.stays_plural)[forms.terms]
    is_uniform = phrases.is_plural == phrases.of_head("plural")
    merit = is_defined * 8 + has_number * 4 + is_uniform * 2 + goal.is_met
    # Usage decides the number of a complement. Elsewhere the order stands, which favours short forms.
    usage = frequency * ~forms.any(phrases.is_single | ~phrases.is_plain)[forms.terms]
    return forms.best(merit, usage)


def _are_established(listing: pa.Table, language: str) -> Mask:
    lists, scores, frequency = (listing[name].to_numpy() for name in ("list", "score", "frequency"))
    is_among_best = np.zeros(len(listing), bool)
    for rows in np.split(np.argsort(lists, kind="stable"), np.cumsum(np.bincount(lists))[:-1]):
        if len(rows):
            last = max(len(rows) - _THE_BEST, 0)
            is_among_best[rows] = scores[rows] >= np.partition(scores[rows], last)[last]
    fewest = int(grammar(language, "fewest_to_build") or _FEWEST_AMONG_THE_BEST)
    return frequency >= np.where(is_among_best, fewest, _FEWEST_TO_BUILD)


def _spellings(texts: pa.StringArray, lists: Indices | None = None) -> Keys:
    return in_lists(hash_strings(normalise_all(texts)), lists)
