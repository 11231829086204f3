"""Finds the lines that leave their text's main language, from function words and letters."""

import numpy as np

from supergram.arrays.kernel import inlined, kernel
from supergram.arrays.types import Bytes, Counts, Indices
from supergram.language.detection.cues import CLEAR_LINE, HINT, all_cues
from supergram.language.tokens.scanner import STARTS_LINE, STARTS_SENTENCE, Tokens

_LINE_ODDS = 3  # A line that quotes a foreign name still has some words of its own language.


def label_tokens(tokens: Tokens, cues: Indices, mains: Bytes) -> Bytes:
    """The language of each token, given the cue of each form and the main language of each text."""
    points, unsupported = all_cues().points, len(all_cues().supported)
    forms, _, flags, bounds = tokens
    return _label(forms, flags, bounds, cues, mains, points.ravel(), points.shape[1], unsupported)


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
def _line_language(
    forms: Indices, cues: Indices, points: Bytes, text_scores: Counts, main: int
) -> tuple[int, bool]:
    """The main language, unless another has a clear lead, and whether the line may hold both.

    The rest of the text settles a tie.
    """
    scores, counts = _tally(forms, cues, points)
    rival = int(main == 0)
    for language in range(len(scores)):
        is_ahead = (scores[language], text_scores[language]) > (scores[rival], text_scores[rival])
        if language != main and is_ahead:
            rival = language
    against = 0
    for cue in range(len(counts)):
        against += counts[cue] * points[cue, main] * (points[cue, rival] == 0)
    if scores[rival] - scores[main] < max(CLEAR_LINE, _LINE_ODDS * against):
        return main, True
    return rival, against >= CLEAR_LINE


@inlined
def _line(
    forms: Indices, flags: Bytes, cues: Indices, leads: Bytes, start: int, ending: int
) -> tuple[int, int]:
    """The next token after `start` with the flag `ending`, and the sum of each cue's `leads` up to there."""
    stop, lead = start + 1, int(leads[cues[forms[start]]])
    while stop < len(forms) and not flags[np.uint32(stop)] & ending:
        lead += leads[np.uint32(cues[np.uint32(forms[np.uint32(stop)])])]
        stop += 1
    return stop, lead


@inlined
def _any_sentence_prefers(forms: Indices, flags: Bytes, cues: Indices, one: Bytes, other: Bytes) -> bool:
    """Whether some sentence has more points in one column of the table than in the other."""
    lead = np.int64(0)
    for token in range(len(forms)):
        if flags[token] & STARTS_SENTENCE:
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
    A line that may hold two languages is read again, a sentence at a time.
    """
    runs = [(0, 0, main)]
    stop = mixed_until = 0
    while stop < len(forms):
        start = stop
        ending = STARTS_SENTENCE if start < mixed_until else STARTS_LINE
        stop, lead = _line(forms, flags, cues, leads, start, ending)
        if lead < CLEAR_LINE:
            continue
        language, is_mixed = _line_language(forms[start:stop], cues, points, scores, main)
        if is_mixed and ending == STARTS_LINE:
            stop, mixed_until = start, stop
            continue
        if language == main:
            continue
        first, gap, previous = runs[-1]
        if language == previous and not _any_sentence_prefers(
            forms[gap:start], flags[gap:start], cues, points[:, main], points[:, language]
        ):
            runs[-1] = (first, stop, language)
        else:
            runs.append((start, stop, language))
    return runs[1:]


@inlined
def _leads(points: Bytes) -> Bytes:
    """For each language and cue, how far the cue puts the best other language ahead."""
    leads = np.empty((points.shape[1], points.shape[0]), np.uint8)
    for cue in range(points.shape[0]):
        most = 0
        for language in range(points.shape[1]):
            most = max(most, points[cue, language])
        for language in range(points.shape[1]):
            leads[language, cue] = most - points[cue, language]
    return leads


@kernel
def _label(
    forms: Indices,
    flags: Bytes,
    bounds: Indices,
    cues: Indices,
    mains: Bytes,
    flat_points: Bytes,
    columns: int,
    unsupported: int,
) -> Bytes:
    """The label `unsupported` stands for all of the table's columns from there on."""
    points = flat_points.reshape(-1, columns)
    leads = _leads(points)
    labels = np.empty(len(forms), np.uint8)
    for row in range(len(mains)):
        text = slice(bounds[row], bounds[row + 1])
        scores, counts = _tally(forms[text], cues, points)
        main = np.int64(mains[row]).item()
        if main == unsupported:
            main += int(np.argmax(scores[unsupported:]))
        # Words shared with the main language say nothing of which other ones the text holds.
        for cue in range(len(counts)):
            if counts[cue] and points[cue, main]:
                for language in range(columns):
                    scores[language] -= counts[cue] * points[cue, language]
        labels[text].fill(mains[row])
        runs = _label_lines(forms[text], flags[text], cues, points, leads[main], scores, main)
        for start, stop, language in runs:
            labels[text][start:stop] = min(language, unsupported)
    return labels
