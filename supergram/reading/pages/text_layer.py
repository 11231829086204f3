"""The words of each page and their places, from PDFium. Python works once a word, not once a character."""

import ctypes
import math
import re
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from supergram.errors import DAMAGED, UnreadableError
from supergram.reading.limits import check_size
from supergram.reading.pages.geometry import Page, rows_of
from supergram.reading.pages.runs import Word, runs_of

# PDFium is not thread-safe, even across documents. Its objects are opened and closed under this lock.
_LOCK = threading.Lock()

_ENCRYPTED = "it is encrypted. Save a copy without a password."
_BREAKING_HYPHEN = re.compile("[\x02\ufffe]")  # PDFium's marks for a hyphen that ends a line
_LINE = re.compile(r"\S[^\r\n\x02\ufffe]*[\x02\ufffe]?")
# Digits stand apart, because they may be a footnote call.
_WORD = re.compile(r"\d+|[^\s\d]+")
_UNMAPPED = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_GARBLED_SHARE = 0.3
_DIRECTIONS = 8
_STAMP_CHARACTERS = 300


class TextLayer(NamedTuple):
    pages: list[Page]
    title: str


def read_text_layer(data: bytes) -> TextLayer:
    # PDFium would rebuild what it can of a cut file, and say nothing of the rest.
    end = data.rfind(b"%%EOF")
    if end < 0 or data.find(b"endobj", end) >= 0:
        raise UnreadableError(DAMAGED)
    with _LOCK:
        try:
            with closing(pdfium.PdfDocument(data)) as document:
                return TextLayer(list(_pages(document)), _title(document))
        except pdfium.PdfiumError as error:
            is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            raise UnreadableError(_ENCRYPTED if is_locked else DAMAGED) from None


def _title(document: pdfium.PdfDocument) -> str:
    try:
        return document.get_metadata_value("Title")
    except UnicodeError:
        return ""


def _pages(document: pdfium.PdfDocument) -> Iterator[Page]:
    size = 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as text_page:
            text = _characters(text_page)
            check_size(size := size + len(text))
            if len(_UNMAPPED.findall(text)) > _GARBLED_SHARE * len(text):
                yield Page([], is_picture=True)  # Its fonts do not say which letters they draw.
                continue
            directions = sorted(_words(text_page.raw, text).values(), key=len, reverse=True)
            layers = [rows_of(runs_of(words)) for words in directions]
            yield Page(layers, len(text) < _STAMP_CHARACTERS and _is_picture(page, bool(layers)))


def _is_picture(page: pdfium.PdfPage, has_text: bool) -> bool:
    """A scan may bear a stamp or a page number as text, but a logo does not fill half a page."""
    boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > math.prod(page.get_size()) / 2 if has_text else bool(boxes)


def _characters(text_page: pdfium.PdfTextPage) -> str:
    """The page's text, such that an offset in it is PDFium's index of that character."""
    count = text_page.count_chars()
    if len(text := text_page.get_text_range() if count else "") == count:
        return text
    codes = (raw.FPDFText_GetUnicode(text_page.raw, index) for index in range(count))
    return "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)


def _words(handle: object, text: str) -> dict[int, list[Word]]:
    """By direction of writing, each turned so that it reads from left to right."""
    directions: dict[int, list[Word]] = defaultdict(list)
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    spelled = _BREAKING_HYPHEN.sub("-", text)
    for line in _LINE.finditer(text):
        angle = raw.FPDFText_GetCharAngle(handle, line.start())
        direction = round(max(angle, 0) / math.tau * _DIRECTIONS) % _DIRECTIONS
        cos, sin = math.cos(direction * math.tau / _DIRECTIONS), math.sin(direction * math.tau / _DIRECTIONS)
        words = directions[direction]
        for word in _WORD.finditer(spelled, *line.span()):
            start, stop = word.span()
            raw.FPDFText_GetCharOrigin(handle, start, x, y)
            raw.FPDFText_GetLooseCharBox(handle, stop - 1, box)
            left, baseline = x.value * cos - y.value * sin, -x.value * sin - y.value * cos
            if direction:
                right = max(box.left * cos, box.right * cos) + max(-box.top * sin, -box.bottom * sin)
                height = abs((box.top - box.bottom) * cos) + abs((box.right - box.left) * sin)
            else:
                right, height = box.right, box.top - box.bottom
            words.append((word[0], left, right, baseline, height or 1.0, text[start - 1] == " "))
    return directions
