"""Sorts tokens by language. No verdict depends on the other texts of its batch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from supergram.arrays.kernel import kernel
from supergram.arrays.ranges import bounds_of
from supergram.arrays.strings import python_strings
from supergram.arrays.types import Bytes, Counts, Indices, Mask
from supergram.language.detection import LEAST_QUOTED_WORDS
from supergram.language.detection.cues import CLEAR_LINE, ENGLISH, NO_WORD, all_cues, cues_of
from supergram.language.detection.letter_model import name_of_foreign
from supergram.language.detection.line_language import label_tokens
from supergram.language.detection.main_language import main_languages
from supergram.language.detection.side_by_side import columns_of
from supergram.language.tokens.scanner import STARTS_LINE, STARTS_SENTENCE, Tokens, scan

UNDETERMINED = "und"

_LARGE_SHARE = 0.2  # of a text's words
_PASSAGE_WORDS = 20
_NAMING_TOKENS = 300


class Detection(NamedTuple):
    languages: list[str | None]  # each text's main language, or None if that is unsupported
    passages: dict[str, Tokens]
    is_own: dict[str, Mask]  # the texts that are written in a language, and do not just quote it
    unsupported_words: Counts  # of each text; 0 for a mere trace


def all_in(language: str, tokens: Tokens) -> Detection:
    """For texts whose language is given."""
    count = len(tokens.bounds) - 1
    return Detection(
        [language] * count, {language: tokens}, {language: np.ones(count, bool)}, np.zeros(count, np.int64)
    )


def prevailing(texts: Sequence[str]) -> str:
    """The supported language whose function words are commonest in some texts. In doubt it is English."""
    tokens, written = scan(pa.array(["\n".join(texts)], pa.string()))
    supported, points = all_cues().supported, all_cues().points
    scores = points[cues_of(written)[tokens.forms]].sum(axis=0, dtype=np.int64)
    is_clear = scores.argmax() < len(supported) and scores.max() - scores[ENGLISH] >= CLEAR_LINE
    return supported[scores.argmax() if is_clear else ENGLISH]


def foreign_name(tokens: Tokens, written: pa.StringArray, row: int) -> str:
    """That of the language of one text's unsupported tokens."""
    forms = tokens.forms[tokens.bounds[row] : tokens.bounds[row + 1]][:_NAMING_TOKENS]
    return name_of_foreign(python_strings(written, forms), all_cues().supported)


def detect(
    tokens: Tokens, written: pa.StringArray, expected: str = "", stated: dict[int, str] | None = None
) -> Detection:
    """Sort the scanner's tokens by language. What is unsupported, or only a trace, goes under "und".

    A text too short to tell leans to the `expected` language, or else to English. What is `stated`
    of a text, by its row, is believed.
    """
    supported = all_cues().supported
    names, unsupported = [*supported, UNDETERMINED], len(supported)
    cues, count = cues_of(written), len(tokens.bounds) - 1
    lean = supported.index(expected) if expected else ENGLISH
    presumed, is_judged = np.full(count, lean, np.uint8), np.ones(count, bool)
    for row, code in (stated or {}).items():
        presumed[row], is_judged[row] = supported.index(code) if code in supported else unsupported, False
    mains = main_languages(tokens, written, cues, presumed, is_judged)
    labels = label_tokens(tokens, cues, mains)
    _label_columns(labels, tokens, written, cues, mains)
    for row in stated or ():
        labels[tokens.bounds[row] : tokens.bounds[row + 1]] = mains[row]
    words = _words_by_language(tokens, cues, labels)
    is_own = _own_languages(words, mains)
    # In an unsupported text, a few lines that look like a supported neighbour are no passage.
    is_passage = is_own | ((words >= _PASSAGE_WORDS) & (mains != unsupported)[:, None])
    for row, trace in np.argwhere(~is_passage & (words > 0)).tolist():
        text = labels[tokens.bounds[row] : tokens.bounds[row + 1]]
        text[text == trace] = unsupported
    changes = np.flatnonzero(labels[1:] != labels[:-1]) + 1
    edges = np.concatenate(([0], changes, [len(labels)]))
    run_labels = labels[edges[:-1]] if len(labels) else np.zeros(1, np.uint8)
    present = sorted({*mains.tolist(), *run_labels.tolist()}) if count else []
    return Detection(
        [None if main == unsupported else names[main] for main in mains.tolist()],
        {names[label]: _select(tokens, edges, run_labels == label) for label in present},
        {names[label]: is_own[:, label] for label in present},
        np.maximum(words[:, unsupported] * is_passage[:, unsupported], mains == unsupported),
    )


def _label_columns(
    labels: Bytes, tokens: Tokens, written: pa.StringArray, cues: Indices, mains: Bytes
) -> None:
    """Label lines with tabs again, by the column. A small one, as of item numbers, follows its text."""
    if columns := columns_of(tokens):
        is_large = np.diff(columns.tokens.bounds) >= _LARGE_SHARE * np.diff(tokens.bounds)[columns.texts]
        column_mains = main_languages(columns.tokens, written, cues, mains[columns.texts], is_large)
        labels[columns.places] = label_tokens(columns.tokens, cues, column_mains)


def _words_by_language(tokens: Tokens, cues: Indices, labels: Bytes) -> Counts:
    """A row for each text, and a column for each language."""
    columns = len(all_cues().supported) + 1
    return _count_words(tokens.forms, tokens.bounds, cues, labels, columns).reshape(-1, columns)


def _own_languages(words: Counts, mains: Bytes) -> Mask:
    """Each text's main language, those with a large share of it, and long passages of an unsupported text."""
    is_own = (words > 0) & (words >= _LARGE_SHARE * words.sum(axis=1, keepdims=True))
    is_own |= (words >= LEAST_QUOTED_WORDS) & (mains == words.shape[1] - 1)[:, None]
    is_own[np.arange(len(mains)), mains] = True
    return is_own


def _select(tokens: Tokens, edges: Counts, kept: Mask) -> Tokens:
    """The tokens of the kept runs. Run i lies between `edges[i]` and `edges[i + 1]`."""
    if kept.all():
        return tokens
    runs = [slice(0, 0), *map(slice, edges[:-1][kept].tolist(), edges[1:][kept].tolist())]
    forms, starts = (np.concatenate([array[run] for run in runs]) for array in (tokens.forms, tokens.starts))
    flags = np.concatenate([tokens.flags[run] for run in runs])
    # No term may join what stood on either side of another language's cell or sentence.
    flags[bounds_of(np.diff(edges)[kept])[:-1]] |= STARTS_LINE | STARTS_SENTENCE
    run_of_bound = np.searchsorted(edges[:-1], tokens.bounds, side="right") - 1
    within = (tokens.bounds - edges[run_of_bound]) * kept[run_of_bound]
    bounds = bounds_of(np.diff(edges) * kept)[run_of_bound] + within
    return Tokens(forms, starts, flags, bounds.astype(np.int32))


@kernel
def _count_words(forms: Indices, bounds: Indices, cues: Indices, labels: Bytes, columns: int) -> Counts:
    words = np.zeros((len(bounds) - 1) * columns, np.int64)
    for row in range(len(bounds) - 1):
        for token in range(np.uint32(bounds[row]), np.uint32(bounds[row + 1])):
            words[np.uint32(row * columns + labels[token])] += cues[np.uint32(forms[token])] != NO_WORD
    return words
