"""The words of each page and their places, from PDFium. Python works once a word, not once a character."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from supergram.model.errors import DAMAGED, UnreadableError
from supergram.reading.limits import check_size
from supergram.reading.pages.geometry import Page, rows_of
from supergram.reading.pages.glyphs import Characters, is_garbled, join_accents, mark_unmapped, raw_text
from supergram.reading.pages.runs import Word, runs_of
from supergram.reading.pages.unmapped import UnmappedGlyphs

_ENCRYPTED = "it is encrypted. Save a copy without a password."
_BREAKING_HYPHEN = re.compile("[\x02\ufffe]")  # PDFium's marks for a hyphen that ends a line
_LINE = re.compile(r"\S[^\r\n\x02\ufffe]*[\x02\ufffe]?")
# Digits stand apart, because they may be a footnote call.
_WORD = re.compile(r"\d+|[^\s\d]+")
_DIRECTIONS = 8
_STAMP_CHARACTERS = 300


class TextLayer(NamedTuple):
    pages: list[Page]
    title: str
    lost_words: list[int]  # the numbers of the pages that have any


def read_text_layer(data: bytes) -> TextLayer:
    """To be called through `isolation`, since PDFium is neither thread-safe nor bounded."""
    # PDFium would rebuild what it can of a cut file, and say nothing of the rest.
    end = data.rfind(b"%%EOF")
    if end < 0 or data.find(b"endobj", end) >= 0:
        raise UnreadableError(DAMAGED)
    glyphs = UnmappedGlyphs()
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            pages = list(_pages(document, glyphs))
            return TextLayer(pages, _title(document), glyphs.spell_out(pages))
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise UnreadableError(_ENCRYPTED if is_locked else DAMAGED) from None


def _title(document: pdfium.PdfDocument) -> str:
    try:
        return document.get_metadata_value("Title")
    except UnicodeError:
        return ""


def _pages(document: pdfium.PdfDocument, glyphs: UnmappedGlyphs) -> Iterator[Page]:
    size = 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as text_page:
            text = raw_text(text_page)
            check_size(size := size + len(text))
            if is_garbled(text):
                yield Page([], is_picture=True)  # Its fonts do not say which letters they draw.
                continue
            characters = join_accents(text_page, mark_unmapped(text_page, text, glyphs))
            directions = sorted(_words(text_page.raw, characters).values(), key=len, reverse=True)
            layers = [rows_of(runs_of(words)) for words in directions]
            yield Page(layers, len(text) < _STAMP_CHARACTERS and _is_picture(page, bool(layers)))


def _is_picture(page: pdfium.PdfPage, has_text: bool) -> bool:
    """A scan may bear a stamp or a page number as text, but a logo does not fill half a page."""
    boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > math.prod(page.get_size()) / 2 if has_text else bool(boxes)


def _words(handle: object, characters: Characters) -> dict[int, list[Word]]:
    """By direction of writing, each turned so that it reads from left to right."""
    directions: dict[int, list[Word]] = defaultdict(list)
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    text, indexes = characters
    spelled = _BREAKING_HYPHEN.sub("-", text)
    for line in _LINE.finditer(text):
        angle = raw.FPDFText_GetCharAngle(handle, indexes[line.start()])
        direction = round(max(angle, 0) / math.tau * _DIRECTIONS) % _DIRECTIONS
        cos, sin = math.cos(direction * math.tau / _DIRECTIONS), math.sin(direction * math.tau / _DIRECTIONS)
        words = directions[direction]
        for word in _WORD.finditer(spelled, *line.span()):
            start, stop = word.span()
            raw.FPDFText_GetCharOrigin(handle, indexes[start], x, y)
            raw.FPDFText_GetLooseCharBox(handle, indexes[stop - 1], box)
            left, baseline = x.value * cos - y.value * sin, -x.value * sin - y.value * cos
            if direction:
                right = max(box.left * cos, box.right * cos) + max(-box.top * sin, -box.bottom * sin)
                height = abs((box.top - box.bottom) * cos) + abs((box.right - box.left) * sin)
            else:
                right, height = box.right, box.top - box.bottom
            words.append((word[0], left, right, baseline, height or 1.0, text[start - 1] == " "))
    return directions
