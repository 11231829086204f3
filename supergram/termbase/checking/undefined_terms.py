"""`undefined`: what is written as a defined term is, with capitals or in quotes, and has no definition."""

import re
from collections.abc import Iterator

import numpy as np

from supergram.arrays.types import Indices, Mask
from supergram.counting.roles import CONTENT, roles_of
from supergram.counting.word_values import in_word_class
from supergram.language.data import grammar
from supergram.language.lexicon.frequency import general_frequencies
from supergram.language.tokens.scanner import STARTS_SENTENCE
from supergram.language.tokens.vocabulary import WORD
from supergram.legal.glossary.definition_wording import QUOTED_TERM, wording_of
from supergram.legal.structure import RECITAL
from supergram.model.finding import Finding
from supergram.model.settings import Settings
from supergram.termbase.checking.draft import Draft
from supergram.termbase.checking.house import House
from supergram.termbase.matching import Matcher

_MOST_WORDS = 4
_NAME, _NOUN, _SURE_NOUN = 0.5, 0.2, 0.4
_PARTY = 10  # A word with so many capitals stands for itself: "pay Provider Fees".
_AROUND, _LONGEST_COPULA = 80, 4

Span = tuple[int, int]


def undefined(draft: Draft, house: House) -> Iterator[Finding]:
    """Each at its first use. A text that defines nothing has no way of writing a defined term."""
    if not draft.definitions:
        return
    spans = sorted(
        [
            *((span, "capitalised") for span in _capitalised(draft)),
            *((span, "quoted") for span in _quoted(draft)),
        ]
    )
    terms = [draft.text[start:end] for (start, end), _ in spans]
    own, matcher = house.of(draft.language), Matcher(terms, draft.language)
    explained = {*draft.expansion_keys, *own.in_force, *draft.matcher.term_keys.tolist()}
    for (span, how), term, key, group in zip(
        spans, terms, matcher.term_keys.tolist(), own.matcher.groups_of(terms), strict=True
    ):
        if key not in explained and group < 0:
            explained.add(key)
            yield draft.finding(
                "undefined", term, span, f"“{term}” is {how} like a defined term, and has no definition."
            )


def _capitalised(draft: Draft) -> Iterator[Span]:
    """In a contract any word with a capital may be a term. In an act most are names, so it takes two."""
    segment, wording, is_contract = draft.segment, wording_of(draft.language), draft.is_contract
    if grammar(draft.language, "capital_nouns") or not (is_contract or wording.knows_names):
        return
    vocabulary, forms = segment.vocabulary, segment.tokens.forms
    is_word = (roles_of(vocabulary, draft.language, Settings()) == CONTENT) & (vocabulary.shapes == WORD)
    is_capital = vocabulary.capitalised() & ~in_word_class(vocabulary, draft.language, "determiners")
    edges = np.flatnonzero(np.diff(is_capital[forms], prepend=False, append=False)).tolist()
    is_common, is_noun = _common_words(draft)
    is_covered = np.zeros(len(forms), bool)
    for first, last in zip(draft.uses.firsts.tolist(), draft.uses.lasts.tolist(), strict=True):
        is_covered[first : last + 1] = True
    counts = np.bincount(forms)
    is_determiner = in_word_class(vocabulary, draft.language, "determiners")[forms]
    for first, stop in zip(edges[::2], edges[1::2], strict=True):
        own, (start, end) = forms[first:stop], draft.span(first, stop - 1)
        if (
            (1 if is_contract else 2) <= len(own) <= _MOST_WORDS
            and (is_word[own] & is_common[own]).all()
            and is_noun[own].any()
            and (is_contract or _is_plain_title(draft, own, end))
            and not is_covered[first:stop].all()
            and not (segment.tokens.flags[first:stop] & STARTS_SENTENCE).any()
            and (is_determiner[first - 1] or (is_contract and _follows_a_word(draft, start)))
            and not wording.name_word.search(draft.text, start, end)
            and (is_contract or not wording.title_word.search(draft.text, start, end))
            and not (is_covered[stop - 1] and counts[own[0]] >= _PARTY)
            and (is_determiner[first - 1] or not _is_in_a_heading(draft, start, end))
            and not _is_in_a_name(draft, start, end)
            and draft.is_prose(start)
        ):
            yield start, end


def _is_plain_title(draft: Draft, forms: Indices, end: int) -> bool:
    """Such as "Harvest Officer". A longer one that is more than nouns is mostly a name."""
    is_noun = draft.parts_of_speech.noun[forms] > _SURE_NOUN
    return (len(forms) == 2 or (len(forms) == 3 and bool(is_noun.all()))) and not draft.is_before_noun(end)


def _common_words(draft: Draft) -> tuple[Mask, Mask]:
    """Which forms are ordinary words with one capital, and which may be nouns."""
    vocabulary = draft.segment.vocabulary
    parts = draft.parts_of_speech
    is_plain = np.array([not word[:2].isupper() for word in draft.written], bool)
    is_structure = in_word_class(vocabulary, draft.language, "structure_words")
    is_known = general_frequencies(vocabulary.words, draft.language) > 0
    return is_plain & is_known & ~is_structure & (parts.name < _NAME), parts.noun > _NOUN


def _follows_a_word(draft: Draft, start: int) -> bool:
    return bool(re.search(r"[^\W\d]\s$", draft.text[max(start - 2, 0) : start]))


def _is_in_a_heading(draft: Draft, start: int, end: int) -> bool:
    """One that runs into its paragraph: "12.2 Changes and Waiver. Any change must…"."""
    opening, closing = (
        draft.text[draft.line(start)[0] : start],
        draft.text[end : end + _AROUND].partition(".")[0],
    )
    return not any(map(str.islower, re.findall(r"[^\W\d]{4,}", f"{opening} {closing}")))


def _is_in_a_name(draft: Draft, start: int, end: int) -> bool:
    """Whether a link, a comma or a number ties it to more of a name, or the text says that it is one."""
    before, after = draft.text[max(start - _AROUND, 0) : start], draft.text[end : end + _AROUND]
    wording = wording_of(draft.language)
    return bool(
        re.match(rf"(?:{wording.name_link}|,? \(?|/)[\dA-ZÀ-Þ]", after)
        or re.search(rf"\b[A-ZÀ-Þ]\w+{wording.name_link}$", before)
        or wording.about_words.search(before.rpartition("\n")[2])
    )


def _quoted(draft: Draft) -> Iterator[Span]:
    """After an article, as a thing is. Other quotes hold words to be changed, printed or explained."""
    marks = {draft.text[one.span[0] - 1] for one in draft.definitions if one.span[0]}
    determiners, wording = grammar(draft.language, "determiners").split(), wording_of(draft.language)
    for match in QUOTED_TERM.finditer(draft.text):
        start, line = match.start(1), draft.line(match.start())
        before = re.search(r"(\w+['’]?)\s?$", draft.text[max(match.start() - 12, line[0]) : match.start()])
        term = match[1].strip()
        opening, closing = draft.text.rfind(". ", line[0], start), draft.text.find(". ", start, line[1])
        sentence = max(opening, line[0]), line[1] if closing < 0 else closing
        if (
            draft.text[start - 1] in marks | {"«"}
            and before
            and before[1].lower().replace("’", "'") in determiners
            and re.fullmatch(rf"(?:[^\W\d][\w'’-]*\s?){{1,{_MOST_WORDS + 1}}}", term)
            and not wording.about_words.search(draft.text, *sentence)
            and not wording.amends.search(draft.text, *line)
            and not draft.text.startswith(")", match.end())
            and not draft.is_before_noun(match.end())
            and not _is_explained(draft, match.end())
            and not (draft.citer.provisions.at(start) or "").startswith(RECITAL)
            and draft.is_prose(start)
        ):
            yield (start := draft.text.index(term, start)), start + len(term)


def _is_explained(draft: Draft, end: int) -> bool:
    """By a short verb and an article, as in: an “excepted activity” is an activity that…"""
    words = draft.text[end : end + _AROUND].split()[:2]
    links = grammar(draft.language, "prepositions").split() + grammar(draft.language, "conjunctions").split()
    is_verb = (
        len(words) == 2 and words[0].isalpha() and len(words[0]) <= _LONGEST_COPULA and words[0] not in links
    )
    return is_verb and words[1] in grammar(draft.language, "determiners").split()
