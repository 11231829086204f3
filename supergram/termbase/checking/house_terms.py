"""The checks that hold a draft to the term base: `deprecated` and `translation`."""

from collections.abc import Iterator, Sequence

import numpy as np

from supergram.corpus.segment import Segment
from supergram.model.finding import Finding
from supergram.model.settings import Settings
from supergram.termbase.checking.draft import Draft
from supergram.termbase.checking.house import House, Language, Listed
from supergram.termbase.checking.loose_forms import loosely
from supergram.termbase.checking.spellings import joints
from supergram.termbase.matching import Found


def deprecated(draft: Draft, house: House) -> Iterator[Finding]:
    """Not inside a longer term, nor where another entry approves the same word."""
    own = house.of(draft.language)
    if not any(one.is_deprecated for one in own.terms):
        return
    for group, start, end in own.matcher.find(draft.segment).outermost().spans():
        terms = own.group(group)
        if any(one.is_deprecated for one in terms):
            written = draft.text[start:end]
            terms = [one for one in terms if joints(one.term) == joints(written)] or terms
            terms = [one for one in terms if one.term.lower() == written.lower()] or terms
            if (
                all(one.is_deprecated for one in terms)
                and draft.is_own(start)
                and _has_its_case(terms[0].term, written)
            ):
                better = (
                    [terms[0].use_instead] if terms[0].use_instead else own.approved.get(terms[0].concept, [])
                )
                advice = f" Use “{better[0]}”." if better else ""
                yield draft.finding(
                    "deprecated", terms[0].term, (start, end), f"“{written}” is deprecated.{advice}"
                )


def _has_its_case(term: str, written: str) -> bool:
    """The word "aid" is not the abbreviation "AID"."""
    return not term.isupper() or written.startswith(term)


def translations(
    drafts: Sequence[Draft], segments: Sequence[Segment], house: House, settings: Settings
) -> Iterator[Finding]:
    """Each is placed at the term in the source."""
    languages = sorted({draft.language for draft in drafts})
    if len(languages) < 2 or not house.terms:
        return
    from supergram.alignment.documents import align
    from supergram.alignment.pairing import pairs_with

    by_name = {(draft.citer.act.document, draft.language): draft for draft in drafts}
    for language in languages:
        for source, pairs in pairs_with(language, segments, settings.source_language).items():
            ours, theirs = ([one for one in segments if one.language == code] for code in (source, language))
            passages, side, other = align(ours, theirs, pairs, settings)
            spans = np.array(
                passages.table(side, other).select(["start", "end", "other_start", "other_end"]).columns
            )
            for number, (name, other_name, _) in enumerate(pairs):
                own = spans[:, passages.pairs == number]
                yield from _untranslated(by_name[name, source], by_name[other_name, language], own, house)


def _untranslated(draft: Draft, other: Draft, passages: np.ndarray, house: House) -> Iterator[Finding]:
    """`passages` has four rows: their starts and ends in the draft, in order, and in the other."""
    ours, theirs = house.of(draft.language), house.of(other.language)
    found, others = ours.matcher.find(draft.segment).outermost(), theirs.matcher.find(other.segment)
    owners, seen = np.searchsorted(passages[0], found.starts, "right") - 1, set()
    for (group, start, end), owner in zip(found.spans(), owners.tolist(), strict=True):
        terms = [
            one
            for one in ours.group(group)
            if not one.is_deprecated and _has_its_case(one.term, draft.text[start:end])
        ]
        wanted = [term for one in terms for term in theirs.approved.get(one.concept, ())]
        if not wanted or owner < 0 or end > passages[1, owner] or (group, owner) in seen:
            continue
        seen.add((group, owner))
        low, high = passages[2:, owner].tolist()
        is_there = _holds(others, low, high, theirs, terms)
        if not is_there and not any(
            loosely(term, other.language).search(other.text, low, high) for term in wanted
        ):
            passage = " ".join(other.text[low:high].split())
            message = f"“{terms[0].term}” should be “{wanted[0]}” in {other.citer.act.document}"
            message += f", which has: {passage:.300}"
            yield draft.finding("translation", terms[0].term, (start, end), message)


def _holds(found: Found, start: int, end: int, language: Language, terms: list[Listed]) -> bool:
    """Whether a passage has an approved term of one of their concepts."""
    groups, concepts = (
        found.groups[slice(*np.searchsorted(found.starts, (start, end)))],
        {one.concept for one in terms},
    )
    return any(
        one.concept in concepts and not one.is_deprecated
        for group in groups.tolist()
        for one in language.group(group)
    )
