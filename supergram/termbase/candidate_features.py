"""What rules are learned from."""

from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from supergram.methods.rules import Rules, features_of
from supergram.model.errors import SupergramError
from supergram.reading.document import Document
from supergram.termbase.extraction import findings_of


def candidate_features(texts: Iterable[str | Document], **options: Any) -> pa.Table:
    """The `term` and the features of each candidate, in the corpus's main language, by term."""
    lists = findings_of(texts, Rules, **options)
    if not lists:
        raise SupergramError("No readable document to learn from.")
    method, findings = max(lists, key=lambda found: found[1].size.words)
    return pa.table({"term": findings.texts} | features_of(method.candidates(findings))).sort_by("term")
