"""One document in one language, as the checks see it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from supergram.arrays.strings import python_strings
from supergram.corpus.segment import Parts, Segment
from supergram.language.lexicon.parts_of_speech import PartsOfSpeech, parts_of_speech
from supergram.language.tokens.scanner import STARTS_SENTENCE, Tokens
from supergram.language.tokens.vocabulary import Vocabulary
from supergram.legal.citing import Citer
from supergram.legal.glossary.definition_body import definition_body
from supergram.legal.glossary.definition_wording import QUOTES
from supergram.legal.glossary.landmarks import starts_of
from supergram.legal.structure import NOTE
from supergram.model.finding import Finding
from supergram.store.tables import Tables
from supergram.termbase.matching import Found, Matcher

_LONGEST_OPENING, _CLOSING_MARKS = 40, 3
_NOUN = 0.4
_OPENED = re.compile(rf"[{QUOTES}]\s?\Z")


class Defined(NamedTuple):
    """A row of `definitions`. `body` is the definition without its term and its "means"."""

    term: str
    definition: str
    provision: str | None
    start: int
    end: int
    refers_elsewhere: bool
    reach: str | None
    citation: str
    body: str

    @classmethod
    def of(cls, row: dict[str, Any]) -> "Defined":
        body = definition_body(row["definition"], row["term"], row["language"])
        return cls(**{name: row[name] for name in cls._fields[:-1]}, body=body)

    @property
    def is_in_passing(self) -> bool:
        """As in: Acme Ltd (the "Supplier"). The term does not open the definition."""
        start, end = self.span
        return start - self.start > _LONGEST_OPENING or self.end - end <= _CLOSING_MARKS

    @property
    def span(self) -> tuple[int, int]:
        """Of the term: in quotes, if it stands in them anywhere."""
        starts = list(starts_of(self.term, self.definition))
        quoted = (at for at in starts if _OPENED.search(self.definition, max(at - 2, 0), at))
        at = self.start + next(quoted, starts[0] if starts else 0)
        return at, at + len(self.term)


@dataclass(frozen=True)
class Draft:
    """`segment` has its tokens alone, and `abbreviations` each one that it introduces, with its expansion."""

    citer: Citer
    segment: Segment
    definitions: list[Defined]
    abbreviations: list[tuple[str, str]]

    @property
    def text(self) -> str:
        return self.citer.text

    @property
    def language(self) -> str:
        return self.segment.language

    @property
    def is_memory(self) -> bool:
        structure = self.citer.provisions.structure
        return bool(structure and structure.translation)

    @cached_property
    def is_contract(self) -> bool:
        """Whether it uses nearly all its defined terms with capitals, as contracts do."""
        uses, tokens = self.uses, self.segment.tokens
        has_capital = self.segment.vocabulary.capitalised()[tokens.forms[uses.lasts]]
        is_telling = (tokens.flags[uses.lasts] & STARTS_SENTENCE == 0) & ~np.isin(
            uses.starts, [one.span[0] for one in self.definitions]
        )
        capitals, totals = (np.bincount(uses.groups, own) for own in (is_telling & has_capital, is_telling))
        usual = int(np.count_nonzero((2 * capitals >= totals) & (totals > 0)))
        return usual > 1 and 4 * usual > 3 * int(np.count_nonzero(totals))

    @cached_property
    def parts_of_speech(self) -> PartsOfSpeech:
        """By form."""
        return parts_of_speech(self.segment.vocabulary.words, self.language)

    def is_before_noun(self, offset: int) -> bool:
        """Whether a space and a plain noun follow, so that what ends here only describes that."""
        forms, starts, *_ = self.segment.tokens
        token = min(int(np.searchsorted(starts, offset)), len(forms) - 1)
        is_next = starts[token] == offset + 1 and self.text[offset] == " "
        return bool(
            is_next and self.parts_of_speech.noun[forms[token]] > _NOUN and self.text[offset + 1].islower()
        )

    @cached_property
    def matcher(self) -> Matcher:
        """Of its defined terms."""
        return Matcher([one.term for one in self.definitions], self.language)

    @cached_property
    def uses(self) -> Found:
        return self.matcher.find(self.segment)

    @cached_property
    def expansion_keys(self) -> list[int]:
        """The key of what each of `abbreviations` stands for."""
        return Matcher([long for _, long in self.abbreviations], self.language).term_keys.tolist()

    @cached_property
    def written(self) -> list[str]:
        """By form."""
        return python_strings(self.segment.vocabulary.written)

    def span(self, first: int, last: int) -> tuple[int, int]:
        """Of some tokens."""
        forms, starts, *_ = self.segment.tokens
        return int(starts[first]), int(starts[last]) + len(self.written[forms[last]])

    def line(self, offset: int) -> tuple[int, int]:
        end = self.text.find("\n", offset)
        return self.text.rfind("\n", 0, offset) + 1, end if end >= 0 else len(self.text)

    def is_own(self, offset: int) -> bool:
        """Neither an editor's note, nor text that the draft quotes for another act."""
        is_note = any(start <= offset < end for start, end in self._notes)
        return not is_note and not self.citer.provisions.is_quoted(offset)

    def is_prose(self, offset: int) -> bool:
        """Its own text, and no heading."""
        start, end = self.line(offset)
        words = re.findall(r"[^\W\d]{4,}", line := self.text[start:end])
        is_closed = bool(re.search(r"[.,;:—–-]\W{0,3}(?:\w{2,3})?\s*$", line))
        is_plain = 2 * sum(map(str.islower, words)) > len(words)
        return not line.isupper() and (is_closed or (is_plain and len(words) > 8)) and self.is_own(offset)

    def finding(self, kind: str, term: str, span: tuple[int, int], message: str) -> Finding:
        provision = self.citer.provisions.at(span[0])
        return Finding(kind, term, self.citer.act.document, provision, int(span[0]), int(span[1]), message)

    @cached_property
    def _notes(self) -> list[tuple[int, int]]:
        structure = self.citer.provisions.structure
        return [(tag.start, tag.end) for tag in (structure.tags if structure else ()) if tag.kind == NOTE]


def drafts_of(tables: Tables, segments: Sequence[Segment]) -> Iterator[Draft]:
    definitions = defaultdict(list)
    for row in tables.definitions.to_pylist():
        definitions[row["document"], row["language"]].append(Defined.of(row))
    pieces, marks = defaultdict(list), defaultdict[tuple[str, str], list[tuple[str, str]]](list)
    for segment in segments:
        for part in np.flatnonzero(segment.parts.is_own).tolist():
            pieces[segment.parts.documents[part].as_py(), segment.language].append((segment, part))
        for name, short, long in zip(*map(python_strings, segment.marks[:3]), strict=True):
            marks[name, segment.language] += [(short, long)] * bool(long)
    citers = {citer.act.document: citer for citer in tables.texts([name for name, _ in pieces])}
    for key, own in sorted(pieces.items()):
        if key[0] in citers:
            yield Draft(citers[key[0]], _alone(own), definitions[key], marks[key])


def _alone(pieces: list[tuple[Segment, int]]) -> Segment:
    """One part, with only the forms that it has. A long text comes in several pieces."""
    tokens, vocabularies = [], list[list[Any]]()
    for segment, part in sorted(pieces, key=lambda piece: piece[0].parts.offsets[piece[1]]):
        own = slice(*segment.tokens.bounds[part : part + 2])
        used, forms = np.unique(segment.tokens.forms[own], return_inverse=True)
        starts = segment.tokens.starts[own] + segment.parts.offsets[part]
        tokens.append((forms + sum(len(one[2]) for one in vocabularies), starts, segment.tokens.flags[own]))
        vocabularies.append([column.take(used) for column in segment.vocabulary])
    forms, starts, flags = map(np.concatenate, zip(*tokens, strict=True))
    written, words, hashes, shapes = zip(*vocabularies, strict=True)
    vocabulary = Vocabulary(
        pa.concat_arrays(written), pa.concat_arrays(words), np.concatenate(hashes), np.concatenate(shapes)
    )
    parts = Parts(pa.array([""]), np.zeros(1, np.int64), np.array([len(forms)]), np.ones(1, np.uint8))
    joined = Tokens(
        forms.astype(np.int32), starts.astype(np.int32), flags, np.array([0, len(forms)], np.int32)
    )
    return Segment(0, pieces[0][0].language, 0, parts, joined, vocabulary)
