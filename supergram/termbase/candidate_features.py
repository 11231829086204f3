"""What rules are learned from."""

from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from supergram.methods.rules import Rules, features_of
from supergram.model.errors import SupergramError
from supergram.reading.document import Document
from supergram.termbase.extraction import evidence_of


def candidate_features(texts: Iterable[str | Document], **options: Any) -> pa.Table:
    """The `term` and the features of each candidate, in the corpus's main language, by term."""
    _, languages = evidence_of(texts, Rules, Rules.gather, **options)
    if not languages:
        raise SupergramError("No readable document to learn from.")
    candidates = max(languages, key=lambda found: found.lists.words.sum())
    return pa.table({"term": candidates.spelled.texts} | features_of(candidates)).sort_by("term")
