"""A page's characters, with accents put on their letters, and glyphs of unknown meaning marked."""

import ctypes
import re
import string
import unicodedata
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from supergram.reading.pages.unmapped import UnmappedGlyphs
from supergram.reading.symbol_font import SYMBOL_FONT

_MEANINGLESS = "\x00\x01\x03-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd"
_UNMAPPED = re.compile(f"[{_MEANINGLESS}]")
_GARBLED_SHARE = 0.3
# For a glyph that its font does not explain, PDFium gives the glyph's code, which may be any character.
_SUSPECT = re.compile(
    "[^ -~\xa0‐-…](?<!\r(?=\n))(?<!\r\n)"  # not ASCII or punctuation, nor a line's end
    "(?:(?<=[A-Za-zÀ-ÿ].)|(?=[a-zß-ÿ])|(?<=[\uf020-\uf0ff]))",  # in a word, or from a font of symbols
    re.DOTALL,
)
HYPHEN_MARKS = "\x02\ufffe"  # PDFium's, for a hyphen that ends a line
_LONGEST_FONT_NAME = 256
_USUAL = f"{string.ascii_letters}{string.digits} .,\r\n".encode()

_COMBINING = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_COMBINING))}\u0300-\u036f]")
_DOTTED = {"ı": "i", "ȷ": "j"}
# In characters. PDFium may put an accent that is drawn by itself after the rest of its line.
_NEAR, _FAR = 3, 120
_TYPED = "^~"  # These are seldom accents, and may fill a page.
# As shares of the text's height. An accent on a capital may stand above it, and a cedilla below.
_TOUCHING, _RAISED, _SUNK = 0.1, 0.2, 0.02


class Characters(NamedTuple):
    """`indexes` has PDFium's index of each character of `text`."""

    text: str
    indexes: NDArray[np.intp]


def raw_text(text_page: pdfium.PdfTextPage) -> str:
    """The page's text, such that an offset in it is PDFium's index of that character."""
    count = text_page.count_chars()
    if len(text := text_page.get_text_range() if count else "") == count:
        return text
    codes = (raw.FPDFText_GetUnicode(text_page.raw, index) for index in range(count))
    return "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)


def _unusual(text: str) -> str:
    """The few characters that are worth a search. Bytes are deleted far faster than text is searched."""
    return text.encode(errors="surrogatepass").translate(None, _USUAL).decode(errors="surrogatepass")


def is_garbled(text: str) -> bool:
    return len(_UNMAPPED.findall(_unusual(text))) > _GARBLED_SHARE * len(text)


def mark_unmapped(text_page: pdfium.PdfTextPage, text: str, glyphs: UnmappedGlyphs) -> str:
    def marked(suspect: re.Match[str]) -> str:
        index, character = suspect.start(), suspect[0]
        if character in HYPHEN_MARKS:
            if raw.FPDFText_IsHyphen(text_page.raw, index):
                return character
            character = chr(raw.FPDFText_GetUnicode(text_page.raw, index))
        elif not (_UNMAPPED.match(character) or raw.FPDFText_HasUnicodeMapError(text_page.raw, index)):
            return character
        font = ctypes.create_string_buffer(_LONGEST_FONT_NAME)
        raw.FPDFText_GetFontInfo(text_page.raw, index, font, len(font), None)
        if "\uf020" <= character <= "\uf0ff":
            if b"Symbol" in font.value:
                return character.translate(SYMBOL_FONT)
            if b"dings" in font.value or not (
                text[index - 1 : index].isalpha() or text[index + 1 : index + 2].islower()
            ):
                return character  # a bullet or a picture
        return glyphs.mark(font.value, character)

    return _SUSPECT.sub(marked, text)


def join_accents(text_page: pdfium.PdfTextPage, text: str) -> Characters:
    """TeX and old typesetters draw "é" as two glyphs, one over the other and in either order."""
    if not _ACCENT.search(_unusual(text)):
        return Characters(text, np.arange(len(text)))
    characters = list(text)
    for accent in _ACCENT.finditer(text):
        at = accent.start()
        if (base := _letter_under(text_page, text, at)) is not None:
            letter = _DOTTED.get(characters[base], characters[base]) + _COMBINING.get(accent[0], accent[0])
            characters[base], characters[at] = unicodedata.normalize("NFC", letter), ""
            before, after = _drawn(text_page, characters, at, -1), _drawn(text_page, characters, at, 1)
            # PDFium takes the step to the accent, or back from it, for a space or a line's end.
            if before is not None and after is not None and _touch(text_page, before, after):
                characters[before + 1 : after] = [""] * (after - before - 1)
    return Characters("".join(characters), np.arange(len(text)).repeat(list(map(len, characters))))


def _drawn(text_page: pdfium.PdfTextPage, characters: list[str], start: int, step: int) -> int | None:
    """The nearest character on one side that the page draws, and PDFium did not add."""
    side = range(start + step, len(characters) if step > 0 else -1, step)
    return next(
        (at for at in side if characters[at] and not raw.FPDFText_IsGenerated(text_page.raw, at)), None
    )


def _touch(text_page: pdfium.PdfTextPage, before: int, after: int) -> bool:
    _, bottom, right, top = text_page.get_charbox(before, loose=True)
    left, lower, _, upper = text_page.get_charbox(after, loose=True)
    return bottom < (lower + upper) / 2 < top and -(top - bottom) < left - right < _TOUCHING * (top - bottom)


def _letter_under(text_page: pdfium.PdfTextPage, text: str, accent: int) -> int | None:
    left, bottom, right, top = text_page.get_charbox(accent)
    x, y = (left + right) / 2, (bottom + top) / 2
    distances = range(1, _NEAR if text[accent] in _TYPED else _FAR)
    for index in (accent + side * distance for distance in distances for side in (-1, 1)):
        if 0 <= index < len(text) and text[index].isalpha() and text[index] not in _COMBINING:
            left, bottom, right, top = text_page.get_charbox(index, loose=True)
            if left < x < right and bottom - _SUNK * (top - bottom) < y < top + _RAISED * (top - bottom):
                return index
    return None
