"""Finds the terms of a result in a new text."""

import pyarrow as pa
import pyarrow.compute as pc

from supergram.corpus.parts import well_formed
from supergram.counting.matches import whole_keys
from supergram.counting.occurrences import TermFinder
from supergram.errors import UsageError
from supergram.methods import method_for
from supergram.results.manifest import Manifest
from supergram.settings import Settings
from supergram.tokens.detection import detect
from supergram.tokens.scanner import scan
from supergram.tokens.segment import tokenize

_SCHEMA = pa.schema({"term": pa.string(), "language": pa.string(), "start": pa.int64(), "end": pa.int64()})


class Annotator:
    """Matches as the result's method did, so variants are found too."""

    def __init__(self, terms: pa.Table, run: Manifest) -> None:
        self._terms = terms.filter(pc.or_(terms["accepted"], terms["known"])).select(
            ["term", "language", "variants"]
        )
        self._languages = self._terms["language"].unique().to_pylist()
        self._method = method_for(Settings.from_options(**run["settings"]))
        self._finders: dict[str, TermFinder] = {}

    def annotate(self, text: str, language: str | None) -> pa.Table:
        if language and language not in self._languages:
            raise UsageError(
                f"The result has no terms in {language!r}, only in {', '.join(self._languages)}."
            )
        texts = pa.array([well_formed(text)], pa.string())
        if not language:
            language = self._languages[0] if len(self._languages) == 1 else detect(*scan(texts)).languages[0]
        if language is None or language not in self._languages:
            return _SCHEMA.empty_table()
        found = self._finder(language).occurrences(self._method.content(tokenize(texts, language)))
        return found.select(_SCHEMA.names).cast(_SCHEMA)

    def _finder(self, language: str) -> TermFinder:
        if language not in self._finders:
            terms = self._terms.filter(pc.equal(self._terms["language"], language))
            _, is_window = whole_keys(self._method.phrases(terms["term"].combine_chunks(), language))
            self._finders[language] = self._method.finder(
                terms.append_column("is_literal", [~is_window]), language
            )
        return self._finders[language]
