"""The checks of a draft's own definitions: `unused` and `conflicting`."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from supergram.language.data import grammar
from supergram.language.tokens.normal_forms import wording
from supergram.legal.glossary.definition_reach import WHOLE_ACT
from supergram.legal.glossary.definition_wording import QUOTES, wording_of
from supergram.legal.structure import RECITAL
from supergram.model.finding import Finding
from supergram.termbase.checking.draft import Defined, Draft
from supergram.termbase.checking.house import House
from supergram.termbase.checking.loose_forms import core_of, loosely

_PROVISION = re.compile(r"(?:Article|Section) [^\s(]+(?:\(\w+\))*")
_QUOTED_LENGTH, _OPENING = 200, 60


def unused(draft: Draft, house: House) -> Iterator[Finding]:
    """A definition with several names is used if one of them is."""
    by_start = defaultdict(list)
    for one, group in zip(draft.definitions, draft.matcher.groups.tolist(), strict=True):
        by_start[one.start].append((one, group))
    is_used = {start: any(_is_used(draft, *name) for name in names) for start, names in by_start.items()}
    # Where no term of a list is used within its reach, that reach was misread.
    reaches = Counter(names[0][0].reach for names in by_start.values())
    misread = {reach for reach, count in reaches.items() if count > 1}
    misread -= {names[0][0].reach for start, names in by_start.items() if is_used[start]}
    for start, names in by_start.items():
        one = names[0][0]
        if (
            is_used[start]
            or not _is_for_this_act(draft, one)
            or (one.is_in_passing and _is_partial(draft, one))
        ):
            continue
        if one.reach not in misread or not _is_used(draft, one._replace(reach=None), names[0][1]):
            where = f"in {one.reach}" if _PROVISION.fullmatch(one.reach or "") else "anywhere else"
            yield draft.finding(
                "unused", one.term, one.span, f"“{one.term}” is defined, and not used {where}."
            )


def _is_used(draft: Draft, defined: Defined, group: int) -> bool:
    itself = range(*defined.span) if defined.is_in_passing else range(defined.start, defined.end)

    def counts(start: int) -> bool:
        return start not in itself and _reaches(draft, defined, start)

    if any(map(counts, draft.uses.starts[draft.uses.groups == group].tolist())):
        return True
    return any(
        counts(match.start())
        for match in loosely(core_of(defined.term, draft.language), draft.language).finditer(draft.text)
    )


def _reaches(draft: Draft, defined: Defined, offset: int) -> bool:
    """A reach of several provisions is taken as the whole act, and that of a paragraph as its article."""
    if not _PROVISION.fullmatch(defined.reach or "") or not (defined.provision or "").startswith(
        defined.reach or ""
    ):
        return True
    start, end = draft.citer.provisions.extent(defined.start) or (0, len(draft.text))
    return start <= offset < end


def _is_for_this_act(draft: Draft, defined: Defined) -> bool:
    """Wording that an amendment puts into another act opens with a quote of its own, or follows an order."""
    if (defined.provision or "").startswith(RECITAL) and not defined.is_in_passing:
        return False
    start, _ = draft.citer.provisions.extent(defined.start) or (draft.line(defined.start)[0], 0)
    before = draft.text[start : defined.start]
    is_quoted = bool(re.search(rf"(?:^|\n)\s*[{QUOTES}]\W*\w{{1,4}}\W+$", before))
    *lines, own_line = before.split("\n")
    orders = [line for line in lines if line.rstrip().endswith((":", "—", "–"))] + [own_line]
    return (
        draft.is_own(defined.start)
        and not is_quoted
        and not any(map(wording_of(draft.language).amends.search, orders))
    )


def conflicting(draft: Draft, house: House) -> Iterator[Finding]:
    own, terms = house.of(draft.language), [one.term for one in draft.definitions]
    listed, earlier = own.matcher.groups_of(terms).tolist(), defaultdict[int, list[Defined]](list)
    has_local_ones = any(one.reach not in (None, WHOLE_ACT) for one in draft.definitions)
    for one, key, group in zip(draft.definitions, draft.matcher.term_keys.tolist(), listed, strict=True):
        if one.is_in_passing or not _is_for_this_act(draft, one):
            continue
        rivals = [other for other in earlier[key] if _clash(draft, one, other, has_local_ones)]
        earlier[key].append(one)
        in_force = [other for other in map(Defined.of, own.in_force.get(key, ())) if _binds_others(other)]
        in_base = [
            (other.definition, os.path.basename(other.concept[0]))
            for other in own.group(group)
            if other.definition
        ]
        sources = [[(other.body, other.provision or "this text") for other in rivals]]
        if not one.refers_elsewhere:
            sources += [in_base, [(other.body, other.citation) for other in in_force]]
        for others in sources:
            if others and not any(_says_the_same(one, body, draft.language) for body, _ in others):
                more = f" It differs from {len(others) - 1} more." * (len(others) > 1)
                own_words, (its_words, source) = _quoted(one.body), others[0]
                message = f"is defined here as {own_words}, and in {source} as {_quoted(its_words)}.{more}"
                yield draft.finding("conflicting", one.term, one.span, f"“{one.term}” {message}")


def _clash(draft: Draft, one: Defined, other: Defined, has_local_ones: bool) -> bool:
    """Whether both hold in one place. A section may define a word anew, or add to its definition."""
    if (
        one.start < other.end
        or one.term.islower() != other.term.islower()
        or _is_partial(draft, one)
        or _is_partial(draft, other)
    ):
        return False
    places = [draft.citer.provisions.place(own.start) for own in (one, other)]
    is_attached = any(place and place.is_attached for place in places)
    lists = [place and place._replace(labels=place.labels[:-1]) for place in places]
    if one.reach and other.reach:
        return one.reach == other.reach and (
            one.reach != one.reach.lower() or not is_attached or lists[0] == lists[1]
        )
    is_local = {one.reach, other.reach} - {None, WHOLE_ACT}
    return not is_local and (lists[0] == lists[1] or not (has_local_ones or is_attached))


def _is_partial(draft: Draft, defined: Defined) -> bool:
    """As with "includes", "does not include" or "in relation to a ship"."""
    own = wording_of(draft.language)
    return bool(
        own.supplement.search(defined.definition, 0, defined.span[1] - defined.start + _OPENING)
        or own.verb.match(f" {defined.body}")
        or own.qualifier.match(f" {defined.body}")
        or own.qualifier.match(f", {defined.body}")
    )


def _binds_others(defined: Defined) -> bool:
    return not (
        defined.is_in_passing or defined.refers_elsewhere or _PROVISION.fullmatch(defined.reach or "")
    )


def _says_the_same(defined: Defined, other: str, language: str) -> bool:
    """But for case, punctuation, an opening article, and "‘X’ means"."""

    def bare(text: str) -> str:
        first, _, rest = text.partition(" ")
        return wording(rest if first.lower() in grammar(language, "determiners").split() else text)

    return bare(other) in (bare(defined.body), bare(defined.definition))


def _quoted(text: str) -> str:
    text = " ".join(text.split()).rstrip(".")
    return f"“{text[:_QUOTED_LENGTH]}{'…' * (len(text) > _QUOTED_LENGTH)}”"
