"""Strings a page's words into runs, and leaves footnote calls out."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from supergram.reading.label_styles import LABEL
from supergram.reading.pages.geometry import SAME_ROW, Run
from supergram.reading.pages.placed_words import Lengths, Offsets, Words, code_points

Flags = NDArray[np.bool_]

# All as shares of the text's height.
_SPACE = 0.15
_WIDE_GAP = 0.8
_WIDEST_HANG = 4
_RAISED = 0.15
_SMALLER = 0.9

_CALL = "\uffff"
_CALLS = re.compile(rf" ?[(\[] ?{_CALL} ?[)\]]| ?{_CALL}(?:,{_CALL})*(?![^\W_])|{_CALL}")
_CALL_TEXT = re.compile(r"\d{1,3}|[*†‡]+")
_RAISED_DIGIT = "[⁰¹²³⁴-⁹]"
# It looks behind only after a digit, since a pattern that opens with one is searched for far faster.
_TYPED_CALL = re.compile(rf"{_RAISED_DIGIT}(?:(?<=[^\W\d_]{{3}}.)|(?<=[(.,;:’”)].)){_RAISED_DIGIT}*")
_ODD = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ue000-\uf8ff\ufb00-\ufb06]")
_TIGHT_LABEL = re.compile(r"^\d{1,3}\.(?=[A-Z][a-z ])")
_SYMBOL_BULLET = re.compile("^[\ue000-\uf8ff](?= |$)")


def runs_of(words: Words) -> list[Run]:
    """A label that hangs in the margin joins its text, or it would pass for a column of its own."""
    runs: list[Run] = []
    for run in _spans(words):
        label = runs[-1] if runs else run
        is_beside = 0 < run.left - label.right < _WIDEST_HANG * run.height and run.is_level_with(label)
        if is_beside and LABEL.fullmatch(label.text) and not (len(runs) > 1 and _follows(label, runs[-2])):
            text = f"{label.text} {run.text}"
            runs[-1] = replace(
                run, text=text, left=label.left, opens_note=label.opens_note, has_hanging_label=True
            )
        else:
            runs.append(run)
    return runs


def _follows(run: Run, before: Run) -> bool:
    """As a word of a justified line does."""
    return run.is_level_with(before) and 0 < run.left - before.right < 2 * _WIDE_GAP * run.height


def _spans(words: Words) -> Iterator[Run]:
    """A span is a stretch of words that no wide gap parts. `first` has the first word of each."""
    gaps = words.left - np.concatenate((words.left[:1], words.right[:-1]))
    opens_span = _opens_span(words, gaps)
    first, span = opens_span.nonzero()[0], opens_span.cumsum() - 1
    stop = np.concatenate((first[1:], [len(span)]))
    baseline, height = _levels(words, first, span)
    codes, span_height = code_points(words.text), height[span]
    is_apart = opens_span | (codes[words.start - 1] == ord(" ")) | (gaps > _SPACE * span_height)
    texts = _texts(words, codes, opens_span, is_apart, _calls(words, baseline[span], span_height))
    left = words.left[first]
    right = np.maximum(left, words.right[stop - 1])
    first_word_width = words.right[_next_apart(is_apart, first) - 1] - left
    places = left.tolist(), right.tolist(), baseline.tolist(), height.tolist()
    for run in map(Run, texts, *places, range(len(first)), first_word_width.tolist()):
        marked, run.text = run.text, _plain(run.text)
        if _CALL in marked and _CALL in marked[:3] and _CALLS.match(marked):
            opening = (words.word(at) for at in range(first[run.order], stop[run.order])[:2])
            run.text = f"({next(filter(str.isdecimal, opening), '*')}) {run.text}".strip()
            run.opens_note = True
        if run.text:
            yield run


def _opens_span(words: Words, gaps: Lengths) -> Flags:
    size, gap = np.maximum(words.height[1:], words.height[:-1]), gaps[1:]
    is_level = abs(words.baseline[1:] - words.baseline[:-1]) < SAME_ROW * size
    return np.concatenate(([True], ~(is_level & (-size < gap) & (gap < _WIDE_GAP * size))))


def _levels(words: Words, first: Offsets, span: Offsets) -> tuple[Lengths, Lengths]:
    """The baseline of each span's longest word, and the median height of its words that are not raised."""
    count = len(span)
    # Of words that are equally long, the first ranks highest.
    ranks = (words.stop - words.start) * count - np.arange(count)
    baseline = words.baseline[-np.maximum.reduceat(ranks, first) % count]
    is_low = words.baseline > baseline[span] - _RAISED * words.height
    by_height = np.lexsort((np.where(is_low, words.height, np.inf), span))
    middle = np.maximum(np.add.reduceat(is_low, first) - 1, 0) // 2
    return baseline, words.height[by_height[first + middle]]


def _calls(words: Words, baseline: Lengths, height: Lengths) -> list[int]:
    """The words that are footnote calls, given the baseline and height of the text around each."""
    is_raised = (words.baseline < baseline - _RAISED * height) & (words.height < _SMALLER * height)
    return [at for at in is_raised.nonzero()[0].tolist() if _CALL_TEXT.fullmatch(words.word(at))]


def _next_apart(is_apart: Flags, after: Offsets) -> Offsets:
    apart = np.concatenate((is_apart, [True])).nonzero()[0]
    return apart[apart.searchsorted(after, "right")]


def _texts(
    words: Words, codes: NDArray[np.uint32], opens_span: Flags, is_apart: Flags, calls: list[int]
) -> list[str]:
    """Of each span, with a mark for each call. A word that stands apart is copied with room for a space."""
    sizes = words.stop - words.start
    if calls:
        sizes[calls] = 1
    sizes += is_apart
    ends = sizes.cumsum()
    starts = ends - sizes
    joined = codes[(words.start - is_apart - starts).repeat(sizes) + np.arange(ends[-1])]
    joined[starts[is_apart]] = ord(" ")
    joined[starts[opens_span]] = ord("\n")
    if calls:
        joined[ends[calls] - 1] = ord(_CALL)
    text = joined.tobytes().decode("utf-32-le", "surrogatepass")
    return (text if text.isascii() else _TYPED_CALL.sub(_CALL, text)).split("\n")[1:]


def _plain(text: str) -> str:
    if text.isascii() and text.isprintable() and not text[0].isdecimal():
        return text  # as most are
    if _CALL in text:
        text = _CALLS.sub(lambda call: " " * (call[0] == _CALL), text)
    if _ODD.search(text):
        text = _SYMBOL_BULLET.sub("•", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
        text = _ODD.sub(lambda odd: unicodedata.normalize("NFKC", odd[0]) if odd[0] >= "ﬀ" else "", text)
    return " ".join(_TIGHT_LABEL.sub(r"\g<0> ", text).split())
