"""Finds the terms of a result in a new text."""

from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.corpus.parts import pieces_of
from supergram.corpus.segment import segment_of
from supergram.counting.finders import LiteralFinder, PhraseFinder, whole_keys
from supergram.counting.occurrences import TermFinder
from supergram.language.detection.passages import detect
from supergram.language.tokens.scanner import scan
from supergram.methods import method_for
from supergram.methods.method import Method
from supergram.model.arguments import wrong_type
from supergram.model.errors import UsageError
from supergram.model.rejection import well_formed
from supergram.plan.options import described_settings
from supergram.store.manifest import Manifest
from supergram.store.ordering import every_form

_SCHEMA = pa.schema({"term": pa.string(), "language": pa.string(), "start": pa.int64(), "end": pa.int64()})
_NAMELESS = pa.array([""])


class Annotator:
    """Matches as the result's method did, so variants are found too."""

    def __init__(self, terms: pa.Table, run: Manifest) -> None:
        self._terms = terms.filter(pc.or_(terms["accepted"], terms["known"])).select(
            ["term", "language", "variants"]
        )
        self._languages = self._terms["language"].unique().to_pylist()
        self._method = method_for(described_settings(**run["settings"]))
        self._finders: dict[str, TermFinder] = {}

    def annotate(self, text: str, language: str | None) -> pa.Table:
        if not isinstance(text, str):
            raise wrong_type("The text to annotate", "a string", text)
        if not isinstance(language, str | None):
            raise wrong_type("language", "a string", language)
        if language and language not in self._languages:
            raise UsageError(
                f"The result has no terms in {language!r}, only in {', '.join(self._languages)}."
            )
        pieces = pieces_of([well_formed(text)])
        first = pa.array([next(pieces)], pa.string())
        if not language:
            language = self._languages[0] if len(self._languages) == 1 else detect(*scan(first)).languages[0]
        if language is None or language not in self._languages:
            return _SCHEMA.empty_table()
        finder, offset, found = self._finder(language), 0, []
        for texts in chain([first], (pa.array([piece], pa.string()) for piece in pieces)):
            segment = segment_of(*scan(texts), language, _NAMELESS, np.array([offset]))
            found.append(
                finder.occurrences(self._method.content(segment)).select(_SCHEMA.names).cast(_SCHEMA)
            )
            offset += pc.utf8_length(texts)[0].as_py()
        return pa.concat_tables(found)

    def _finder(self, language: str) -> TermFinder:
        if language not in self._finders:
            terms = self._terms.filter(pc.equal(self._terms["language"], language))
            self._finders[language] = _finder_of(terms.combine_chunks(), self._method, language)
        return self._finders[language]


def _finder_of(table: pa.Table, method: Method, language: str) -> TermFinder:
    """Finds each `term` and its `variants`. A term that is no window is matched token by token."""
    terms, (forms, rows) = table["term"].chunk(0), every_form(table)
    phrases = method.phrases(forms, language)
    finder = PhraseFinder.of(phrases, rows.astype(np.int32))
    is_literal = ~whole_keys(phrases)[1][: len(terms)]
    if not is_literal.any():
        return TermFinder(terms, finder)
    literal = method.phrases(terms.filter(is_literal), language)
    return TermFinder(terms, finder, LiteralFinder.of(literal, np.flatnonzero(is_literal).astype(np.int32)))
