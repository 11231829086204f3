"""The text of each page and its places, from PDFium."""

import math
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from supergram.model.errors import DAMAGED, UnreadableError
from supergram.reading.limits import check_size
from supergram.reading.pages.geometry import Page, rows_of
from supergram.reading.pages.glyphs import is_garbled, join_accents, mark_unmapped, raw_text
from supergram.reading.pages.placed_words import Words, words_of
from supergram.reading.pages.runs import runs_of
from supergram.reading.pages.unmapped import UnmappedGlyphs

_ENCRYPTED = "it is encrypted. Save a copy without a password."
_STAMP_CHARACTERS = 300
_PAGES_AHEAD = 32


class TextLayer(NamedTuple):
    pages: list[Page]
    title: str
    lost_words: list[int]  # the numbers of the pages that have any


class _PageOfWords(NamedTuple):
    layers: list[Words]
    is_picture: bool


def read_text_layer(data: bytes) -> TextLayer:
    """To be called through `isolation`, since PDFium is neither thread-safe nor bounded."""
    # PDFium would rebuild what it can of a cut file, and say nothing of the rest.
    end = data.rfind(b"%%EOF")
    if end < 0 or data.find(b"endobj", end) >= 0:
        raise UnreadableError(DAMAGED)
    glyphs = UnmappedGlyphs()
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            pages = list(_in_rows(_pages(document, glyphs)))
            return TextLayer(pages, _title(document), glyphs.spell_out(pages))
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise UnreadableError(_ENCRYPTED if is_locked else DAMAGED) from None


def _title(document: pdfium.PdfDocument) -> str:
    try:
        return document.get_metadata_value("Title")
    except UnicodeError:
        return ""


def _pages(document: pdfium.PdfDocument, glyphs: UnmappedGlyphs) -> Iterator[_PageOfWords]:
    size = 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as text_page:
            text = raw_text(text_page)
            check_size(size := size + len(text))
            if is_garbled(text):
                yield _PageOfWords([], is_picture=True)  # Its fonts do not say which letters they draw.
                continue
            characters = join_accents(text_page, mark_unmapped(text_page, text, glyphs))
            layers = list(words_of(text_page, characters))
            yield _PageOfWords(layers, len(text) < _STAMP_CHARACTERS and _is_picture(page, bool(layers)))


def _in_rows(pages: Iterator[_PageOfWords]) -> Iterator[Page]:
    """PDFium and NumPy push each other out of the processor's cache, so each takes many pages in a turn."""
    while ahead := list(islice(pages, _PAGES_AHEAD)):
        for layers, is_picture in ahead:
            yield Page([rows_of(runs_of(words)) for words in layers], is_picture)


def _is_picture(page: pdfium.PdfPage, has_text: bool) -> bool:
    """A scan may bear a stamp or a page number as text, but a logo does not fill half a page."""
    boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > math.prod(page.get_size()) / 2 if has_text else bool(boxes)
