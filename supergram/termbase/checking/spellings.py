"""`inconsistent`: one term in several spellings, and near misses of a defined or approved one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from supergram.arrays.keys import ABSENT
from supergram.arrays.strings import python_strings, replace_strings
from supergram.language.data import grammar
from supergram.language.lexicon.ending_rules import rules
from supergram.language.lexicon.frequency import general_frequencies
from supergram.language.lexicon.word_table import lexicon_of
from supergram.language.tokens.normal_forms import comparable
from supergram.language.tokens.vocabulary import WORD
from supergram.methods.term_keys import singular_words
from supergram.model.finding import Finding
from supergram.termbase.checking.draft import Draft
from supergram.termbase.checking.house import House
from supergram.termbase.matching import Found, Matcher

_SHORTEST_WORD, _MOST_SLIPS = 5, 2  # A word that a text has more often than that is meant.
_NO_WORD = 3e-7  # Lists of general language have common slips too.
_ENDING, _CASE_ENDING = 2, 4
_MOST_REPEATS = 3


def inconsistent(draft: Draft, house: House) -> Iterator[Finding]:
    own = house.of(draft.language)

    @cache
    def defined(group: int) -> list[str]:
        return [draft.definitions[row].term for row in np.flatnonzero(draft.matcher.groups == group)]

    @cache
    def approved(group: int) -> list[str]:
        terms = own.group(group)
        return [] if any(one.is_deprecated for one in terms) else [one.term for one in terms]

    found: dict[int, Finding] = {}
    for matcher, names, word in ((own.matcher, approved, "approved"), (draft.matcher, defined, "defined")):
        for span, term in (
            *_respelled(draft, matcher, names, is_defined=word == "defined"),
            *_near_misses(draft, matcher, names),
        ):
            message = f"“{draft.text[span[0] : span[1]]}” is not spelled as the {word} term “{term}” is."
            found[span[0]] = draft.finding("inconsistent", term, span, message)
    spans = [(one.start, one.end) for one in found.values()]
    rarer = [
        one for one in _rarer_spellings(draft) if not any(start <= one.start < end for start, end in spans)
    ]
    alike = defaultdict(list)
    for one in sorted([*found.values(), *rarer], key=lambda one: one.start):
        written = draft.text[one.start : one.end].lower()
        alike[one.term, joints(written), written[: len(one.term) - 1]].append(one)
    for same in alike.values():
        more = f" The text has it so {len(same)} times." * (len(same) > _MOST_REPEATS)
        *firsts, last = same[:_MOST_REPEATS]
        yield from (*firsts, last._replace(message=last.message + more))


def joints(term: str) -> str:
    """What tells "e-mail" from "email" and "e mail", whatever the endings."""
    return re.sub(r"[^ -]+", "", comparable(term))


def _respelled(
    draft: Draft, matcher: Matcher, names: Callable[[int], list[str]], *, is_defined: bool
) -> Iterator[tuple[tuple[int, int], str]]:
    found = matcher.find(draft.segment).outermost()
    asks_capitals = is_defined and draft.is_contract and not grammar(draft.language, "capital_nouns")
    for group, start, end in found.spans():
        written, terms = draft.text[start:end], names(group)
        if not terms or written in terms:
            continue
        differs = joints(written) not in map(joints, terms) and _differs_only_in_joints(written, terms[0])
        # Before a noun, a phrase takes a hyphen: "third-party rights".
        if differs and "-" in joints(written) and " " in joints(terms[0]):
            differs = not draft.is_before_noun(end)
        if asks_capitals and " " in written and written.islower() and all(map(_has_capitals, terms)):
            differs |= not any(one.start <= start < one.end for one in draft.definitions)
        if differs and draft.is_prose(start):
            yield (start, end), terms[0]


def _differs_only_in_joints(written: str, term: str) -> bool:
    """And in its last word's ending. "Of data, the handling" is no spelling of "datahandling"."""
    words = [re.split("[ -]", comparable(one)) for one in (written, term)]
    return all("".join(other).startswith("".join(own[:-1])) for own, other in (words, words[::-1]))


def _has_capitals(term: str) -> bool:
    return term[0].isupper() and term.split()[-1][0].isupper()


def _near_misses(
    draft: Draft, matcher: Matcher, names: Callable[[int], list[str]]
) -> Iterator[tuple[tuple[int, int], str]]:
    """Reads each rare word as the word of a term that it nearly is, and looks for the terms again."""
    segment = draft.segment
    words, singulars = python_strings(segment.vocabulary.words), singular_words(segment)
    keys = python_strings(singulars)
    counts = Counter[str]()
    for key, count in zip(keys, np.bincount(segment.tokens.forms, minlength=len(keys)).tolist(), strict=True):
        counts[key] += count
    wanted = dict(
        zip(
            python_strings(matcher.phrases.vocabulary.words),
            python_strings(singular_words(matcher.phrases)),
            strict=True,
        )
    )
    own_keys = set(wanted.values())
    wanted |= {word: key for word, key in zip(words, keys, strict=True) if key in own_keys}
    by_edge = defaultdict(list)
    for word in wanted:
        if len(word) >= _SHORTEST_WORD:
            by_edge[word[:3], 0].append(word)
            by_edge[word[-2:], len(word)].append(word)
    slips, ending = {}, _CASE_ENDING if grammar(draft.language, "cases") else _ENDING
    for form in np.flatnonzero(segment.vocabulary.shapes == WORD).tolist():
        if counts[keys[form]] <= _MOST_SLIPS and keys[form] not in own_keys:
            word = words[form]
            near = (
                one
                for edge in ((word[:3], 0), *((word[-2:], len(word) + step) for step in (-1, 0, 1)))
                for one in by_edge.get(edge, ())
            )
            if meant := next((one for one in near if _is_slip(word, one, ending)), None):
                slips[form] = wanted[meant]
    if not slips:
        return
    is_slip = np.isin(np.arange(len(words)), list(slips))
    is_no_word = general_frequencies(segment.vocabulary.words, draft.language) < _NO_WORD
    if lexicon := lexicon_of(draft.language):
        is_no_word &= lexicon.rows(segment.vocabulary.words) == ABSENT
    found = matcher.find(segment, replace_strings(singulars, np.array(list(slips)), list(slips.values())))
    for group, first, last in zip(
        *(column.tolist() for column in _with_slips(found, is_slip[segment.tokens.forms])), strict=True
    ):
        own = segment.tokens.forms[first : last + 1]
        if (
            (last > first or is_no_word[own[0]])
            and names(group)
            and draft.is_own((span := draft.span(first, last))[0])
        ):
            yield span, names(group)[0]


def _with_slips(found: Found, is_slip: np.ndarray) -> tuple[np.ndarray, ...]:
    before = np.append(0, np.cumsum(is_slip))
    found = found.take(before[found.lasts + 1] > before[found.firsts]).outermost()
    return found.groups, found.firsts, found.lasts


def _is_slip(word: str, meant: str, ending: int) -> bool:
    """One letter is added, dropped, changed, or swapped with the next. Not so the first, or an ending."""
    if abs(len(word) - len(meant)) > 1 or word == meant or "-" in set(word) ^ set(meant):
        return False
    at = next((at for at, pair in enumerate(zip(word, meant, strict=False)) if pair[0] != pair[1]), len(word))
    rest, other = word[at:], meant[at:]
    is_one_edit = rest[1:] in (other, other[1:]) or rest == other[1:] or rest[1::-1] + rest[2:] == other
    return is_one_edit and at > 0 and max(len(rest), len(other)) >= ending and min(len(rest), len(other)) > 0


def _rarer_spellings(draft: Draft) -> Iterator[Finding]:
    """Of words that differ only in a hyphen, or as "-ise" and "-ize" do. A capital may be that of a name."""
    segment = draft.segment
    counts = np.bincount(segment.tokens.forms, minlength=len(draft.written)).tolist()
    spellings: dict[str, dict[tuple[int, bool], list[int]]] = defaultdict(lambda: defaultdict(list))
    is_plain = (segment.vocabulary.shapes == WORD) & (
        ~segment.vocabulary.capitalised() | bool(grammar(draft.language, "capital_nouns"))
    )
    words, respellings = python_strings(segment.vocabulary.words), rules(draft.language, "key", "spelling")
    for form, key in enumerate(python_strings(singular_words(segment))):
        if is_plain[form] and len(words[form].rpartition("-")[2]) > 1:
            bases = words[form], words[form][:-1]
            is_respelled = any(rule.apply(base) == key for rule in respellings for base in bases)
            spellings[key.replace("-", "")][words[form].count("-"), is_respelled].append(form)
    for own in (own for own in spellings.values() if len(own) > 1):
        usual, *others = sorted(own.values(), key=lambda forms: -sum(counts[form] for form in forms))
        term = min((draft.written[form] for form in usual), key=len)
        for token in np.flatnonzero(np.isin(segment.tokens.forms, np.concatenate(others))).tolist():
            start, end = draft.span(token, token)
            if draft.is_prose(start):
                message = f"“{draft.text[start:end]}” is spelled “{term}” elsewhere in this text."
                yield draft.finding("inconsistent", term, (start, end), message)
