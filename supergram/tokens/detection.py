"""Tells the language of each text, and of each line in it, from function words and letters."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from supergram.arrays.kernel import inlined, kernel
from supergram.arrays.ranges import bounds_of
from supergram.arrays.types import Bytes, Counts, Indices, Mask, WritableBytes
from supergram.tokens.cues import (
    CLEAR_LINE,
    FIRST_LETTER,
    FUNCTION_WORD,
    HINT,
    NO_WORD,
    SCRIPT_WORD,
    all_cues,
    cues_of,
)
from supergram.tokens.scanner import STARTS_LINE, Tokens

UNDETERMINED = "und"

_CLEAR_TEXT = 2 * FUNCTION_WORD  # the lead over English that a text needs
_LINE_ODDS = 3  # A line that quotes a foreign name still has some words of its own language.
_PLENTY = 20 * FUNCTION_WORD
_WORDS_PER_POINT = 8  # Thinner evidence than this is a few foreign names in a list.
_PASSAGE_WORDS = 20
# A language's column in the table of points. The other supported ones follow, then the unsupported.
_ENGLISH = 0


class Detection(NamedTuple):
    """Each text's main language, or None if it is unsupported, and the tokens of each language."""

    languages: list[str | None]
    passages: dict[str, Tokens]


def detect(tokens: Tokens, written: pa.StringArray) -> Detection:
    """Sort the scanner's tokens by language. What is unsupported, or only a trace, goes under "und"."""
    cues = all_cues()
    mains, labels = _label(
        tokens.forms,
        tokens.flags,
        tokens.bounds,
        cues_of(written),
        cues.points.ravel(),
        cues.points.shape[1],
        len(cues.supported),
        FIRST_LETTER + len(cues.of_letter),
    )
    changes = np.flatnonzero(labels[1:] != labels[:-1]) + 1
    edges = np.concatenate(([0], changes, [len(labels)]))
    run_labels = labels[edges[:-1]] if len(labels) else np.zeros(1, np.uint8)
    present = sorted({*mains.tolist(), *run_labels.tolist()}) if len(mains) else []
    names = [*cues.supported, None]
    return Detection(
        [names[main] for main in mains.tolist()],
        {names[label] or UNDETERMINED: _select(tokens, edges, run_labels == label) for label in present},
    )


def _select(tokens: Tokens, edges: Counts, kept: Mask) -> Tokens:
    """The tokens of the kept runs. Run i lies between `edges[i]` and `edges[i + 1]`."""
    if kept.all():
        return tokens
    runs = [slice(0, 0), *map(slice, edges[:-1][kept].tolist(), edges[1:][kept].tolist())]
    forms, starts = (np.concatenate([array[run] for run in runs]) for array in (tokens.forms, tokens.starts))
    flags = np.concatenate([tokens.flags[run] for run in runs])
    run_of_bound = np.searchsorted(edges[:-1], tokens.bounds, side="right") - 1
    within = (tokens.bounds - edges[run_of_bound]) * kept[run_of_bound]
    bounds = bounds_of(np.diff(edges) * kept)[run_of_bound] + within
    return Tokens(forms, starts, flags, bounds.astype(np.int32))


@inlined
def _tally(forms: Indices, cues: Indices, points: Bytes) -> tuple[Counts, Counts]:
    """Each language's points for the given tokens, and how often each cue occurs in them."""
    counts, scores = np.zeros(points.shape[0], np.int64), np.zeros(points.shape[1], np.int64)
    for token in range(len(forms)):
        counts[np.uint32(cues[np.uint32(forms[token])])] += 1
    for cue in range(len(counts)):
        if counts[cue]:
            for language in range(len(scores)):
                scores[language] += counts[cue] * points[cue, language]
    return scores, counts


@inlined
def _main_language(scores: Counts, words: int, has_telling_letters: bool) -> int:
    """English, unless another language has a clear lead, or its letters meet no English at all."""
    best = int(np.argmax(scores))
    lead = scores[best] - scores[_ENGLISH]
    if scores[best] * _WORDS_PER_POINT < words:
        return best if lead >= _PLENTY else _ENGLISH
    return best if lead >= _CLEAR_TEXT or (has_telling_letters and not scores[_ENGLISH]) else _ENGLISH


@inlined
def _line_language(forms: Indices, cues: Indices, points: Bytes, text_scores: Counts, main: int) -> int:
    """The main language, unless another has a clear lead. The rest of the text settles a tie."""
    scores, counts = _tally(forms, cues, points)
    best = main
    for language in range(len(scores)):
        if (scores[language], text_scores[language]) > (scores[best], text_scores[best]):
            best = language
    against = 0
    for cue in range(len(counts)):
        against += counts[cue] * points[cue, main] * (points[cue, best] == 0)
    return best if scores[best] - scores[main] >= max(CLEAR_LINE, _LINE_ODDS * against) else main


@inlined
def _line(forms: Indices, flags: Bytes, cues: Indices, leads: Bytes, start: int) -> tuple[int, int]:
    """Where the line at `start` ends, and the sum of `leads`, which has a value for each cue."""
    stop, lead = start + 1, int(leads[cues[forms[start]]])
    while stop < len(forms) and not flags[np.uint32(stop)] & STARTS_LINE:
        lead += leads[np.uint32(cues[np.uint32(forms[np.uint32(stop)])])]
        stop += 1
    return stop, lead


@inlined
def _any_line_prefers(forms: Indices, flags: Bytes, cues: Indices, one: Bytes, other: Bytes) -> bool:
    """Whether some line has more points in one column of the table than in the other."""
    lead = np.int64(0)
    for token in range(len(forms)):
        if flags[token] & STARTS_LINE:
            if lead > HINT:
                return True
            lead = np.int64(0)
        lead += np.int64(one[cues[forms[token]]]) - np.int64(other[cues[forms[token]]])
    return bool(lead > HINT)


@inlined
def _label_lines(
    forms: Indices, flags: Bytes, cues: Indices, points: Bytes, leads: Bytes, scores: Counts, main: int
) -> list[tuple[int, int, int]]:
    """The start, stop and language of each run of lines that leaves one text's main language.

    `leads` is the most that each cue can put another language ahead, which spares most lines a tally.
    """
    runs = [(0, 0, main)]
    stop = 0
    while stop < len(forms):
        start = stop
        stop, lead = _line(forms, flags, cues, leads, start)
        if lead < CLEAR_LINE:
            continue
        language = _line_language(forms[start:stop], cues, points, scores, main)
        if language == main:
            continue
        first, gap, previous = runs[-1]
        if language == previous and not _any_line_prefers(
            forms[gap:start], flags[gap:start], cues, points[:, main], points[:, language]
        ):
            runs[-1] = (first, stop, language)
        else:
            runs.append((start, stop, language))
    return runs[1:]


@inlined
def _mark(
    labels: WritableBytes, runs: list[tuple[int, int, int]], forms: Indices, cues: Indices, unsupported: int
) -> None:
    """Label one text's runs. A language with only a trace in the text counts as unsupported."""
    words = np.zeros(unsupported + 1, np.int64)
    for start, stop, language in runs:
        for form in forms[start:stop]:
            words[min(language, unsupported)] += cues[form] != NO_WORD
    for start, stop, language in runs:
        is_passage = language < unsupported and words[language] >= _PASSAGE_WORDS
        labels[start:stop] = language if is_passage else unsupported


@inlined
def _leads(points: Bytes) -> Bytes:
    """For each language and cue, how far the cue puts the best other language ahead."""
    leads = np.empty((points.shape[1], points.shape[0]), np.uint8)
    for cue in range(points.shape[0]):
        most = points[cue].max()
        for language in range(points.shape[1]):
            leads[language, cue] = most - points[cue, language]
    return leads


@kernel
def _label(
    forms: Indices,
    flags: Bytes,
    bounds: Indices,
    cues: Indices,
    flat_points: Bytes,
    columns: int,
    unsupported: int,
    first_word_cue: int,
) -> tuple[Bytes, Bytes]:
    """The language of each text and of each token. The label `unsupported` stands for all from there on."""
    points = flat_points.reshape(-1, columns)
    leads = _leads(points)
    mains, labels = np.empty(len(bounds) - 1, np.uint8), np.empty(len(forms), np.uint8)
    for row in range(len(mains)):
        start, stop = bounds[row], bounds[row + 1]
        text = forms[start:stop]
        scores, counts = _tally(text, cues, points)
        has_telling_letters = counts[SCRIPT_WORD:first_word_cue].sum() > 0
        main = _main_language(scores, len(text) - counts[NO_WORD], has_telling_letters)
        mains[row] = min(main, unsupported)
        labels[start:stop].fill(mains[row])
        if main < unsupported:
            # Words shared with the main language say nothing of which other ones the text holds.
            for cue in range(len(counts)):
                if counts[cue] and points[cue, main]:
                    for language in range(columns):
                        scores[language] -= counts[cue] * points[cue, language]
            runs = _label_lines(text, flags[start:stop], cues, points, leads[main], scores, main)
            _mark(labels[start:stop], runs, text, cues, unsupported)
    return mains, labels
