"""Strings a page's words into runs, and leaves footnote calls out."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from statistics import median_low

from supergram.reading.label_styles import LABEL
from supergram.reading.pages.geometry import SAME_ROW, Run

# Text, left, right, baseline, height, and whether a space comes before. A plain tuple, for speed.
Word = tuple[str, float, float, float, float, bool]

# All as shares of the text's height.
_SPACE = 0.15
_WIDE_GAP = 0.8
_WIDEST_HANG = 4
_RAISED = 0.15
_SMALLER = 0.9

_CALL = "\uffff"
_CALLS = re.compile(rf" ?[(\[] ?{_CALL} ?[)\]]| ?{_CALL}(?:,{_CALL})*(?![^\W_])|{_CALL}")
_CALL_TEXT = re.compile(r"\d{1,3}|[*†‡]+")
_TYPED_CALL = re.compile(r"(?:(?<=[^\W\d_]{3})|(?<=[(.,;:’”)]))[⁰¹²³⁴-⁹]+")
_ODD = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ue000-\uf8ff\ufb00-\ufb06]")
_TIGHT_LABEL = re.compile(r"^\d{1,3}\.(?=[A-Z][a-z ])")
_SYMBOL_BULLET = re.compile("^[\ue000-\uf8ff](?= |$)")


def runs_of(words: list[Word]) -> list[Run]:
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


def _spans(words: list[Word]) -> Iterator[Run]:
    for order, group in enumerate(_groups(words)):
        *_, baseline, _, _ = max(group, key=lambda word: len(word[0]))
        height = median_low([word[4] for word in group if word[3] > baseline - _RAISED * word[4]])
        pieces: list[str] = []
        end = first_word_end = group[0][2]
        in_first_word = True
        for text, left, right, y, size, after_space in group:
            if pieces and (after_space or left - end > _SPACE * height):
                pieces.append(" ")
                in_first_word = False
            elif in_first_word:
                first_word_end = right
            is_raised = y < baseline - _RAISED * height and size < _SMALLER * height
            pieces.append(_CALL if is_raised and _CALL_TEXT.fullmatch(text) else text)
            end = right
        marked = _TYPED_CALL.sub(_CALL, "".join(pieces))
        text, start = _plain(marked), group[0][1]
        opens_note = _CALL in marked[:3] and bool(_CALLS.match(marked))
        if opens_note:
            number = next((word[0] for word in group[:2] if word[0].isdecimal()), "*")
            text = f"({number}) {text}".strip()
        if text:
            yield Run(
                text, start, max(start, end), baseline, height, order, first_word_end - start, opens_note
            )


def _groups(words: list[Word]) -> Iterator[list[Word]]:
    start, end, level, last_height = 0, 0.0, 0.0, 0.0
    for index, (_, left, right, baseline, height, _) in enumerate(words):
        size = height if height > last_height else last_height
        if index and not (-size < left - end < _WIDE_GAP * size and abs(baseline - level) < SAME_ROW * size):
            yield words[start:index]
            start = index
        end, level, last_height = right, baseline, height
    if words:
        yield words[start:]


def _plain(text: str) -> str:
    if _CALL in text:
        text = _CALLS.sub(lambda call: " " * (call[0] == _CALL), text)
    if _ODD.search(text):
        text = _SYMBOL_BULLET.sub("•", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
        text = _ODD.sub(lambda odd: unicodedata.normalize("NFKC", odd[0]) if odd[0] >= "ﬀ" else "", text)
    return " ".join(_TIGHT_LABEL.sub(r"\g<0> ", text).split())
