"""PDFs that no writing library makes: odd fonts, and pages that unpack without bound."""

import os
import zlib
from pathlib import Path

import pytest

from supergram.model.errors import UnreadableError
from supergram.reading.formats import pdf
from supergram.reading.limits import Allowance
from supergram.reading.pages.isolation import run_isolated
from tests.test_pdf import lines, read

TIMES = b"/BaseFont/Times-Roman/Encoding/WinAnsiEncoding"


def stream(content, entries=b""):
    packed = zlib.compress(content, 1)
    return b"<<%b/Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (entries, len(packed), packed)


def built(content, font=TIMES, extra=(), forms=b""):
    """The `extra` objects are numbered from 6."""
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R"
        b"/Resources<</Font<</F 5 0 R>>/XObject<<%b>>>>>>" % forms,
        stream(b"BT /F 10 Tf 12 TL 72 760 Td %b ET" % content),
        b"<</Type/Font/Subtype/Type1%b>>" % font,
        *extra,
    ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def with_glyph(text, code, meaning=None):
    """Each ? is a glyph whose name means nothing."""
    widths = b"/FirstChar 0/LastChar 255/Widths[%b]" % (b"500 " * 256)
    font = b"/BaseFont/Times-Roman%b/Encoding<</Differences[%d/g7]>>" % (widths, code)
    content = b"(%b)Tj" % text.encode().replace(b"?", b"\\%03o" % code)
    if meaning is None:
        return built(content, font)
    table = b"begincmap 1 beginbfchar <%02x> <%04x> endbfchar endcmap" % (code, meaning)
    return built(content, font + b"/ToUnicode 6 0 R", [stream(table)])


def fixture(name):
    return (Path(__file__).parent / f"fixtures/office/pdf-{name}.pdf").read_bytes()


def test_separate_accents_join_their_letters():
    assert " ".join(lines(fixture("accents"))) == (
        "La sécurité alimentaire dépend de la qualité des récoltes. "
        "Le contrôle de la sécurité alimentaire est confié à la commune."
    )


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (rb"[(le cafe)388(\264)-55( noir)]TJ", "le café noir"),
        (rb"[(un gar)-55(\270)388(con)]TJ", "un garçon"),
        (rb"[(Gr)-83(\250)416(osse)]TJ", "Grösse"),
        (rb"(un )Tj 16.4 2.5 Td (\264)Tj -1.4 -2.5 Td (Etat membre)Tj", "un État membre"),
        (rb"[(securite)2666(\264)-1944(\264)-56( du lot)]TJ", "sécurité du lot"),
        (rb"[(confi)-55(\264)388(e)-305(\140)388(a)-250(la)]TJ", "confié à la"),
        (rb"(the farmer\264s `seed' x^n)Tj", "the farmer´s `seed' x^n"),
    ],
)
def test_an_accent_belongs_to_the_letter_that_it_is_drawn_on(content, text):
    assert lines(built(content)) == [text]


def test_ligatures_are_undone():
    assert lines(with_glyph("o?cial", 1, 0xFB03)) == ["official"]


def test_a_page_may_have_more_words_than_pdfium_is_asked_about_at_once():
    rows = [" ".join(f"w{'abcdefghij'[(row + at) % 10]}" for at in range(30)) for row in range(50)]
    assert " ".join(lines(built(b"".join(b"(%b)'" % row.encode() for row in rows)))) == " ".join(rows)


def test_ligatures_that_share_a_code_are_told_by_their_words():
    (document,) = read(fixture("ligature"))
    assert document.text.startswith("The filter bed treats the waste of the farm on the flood plain.")


@pytest.mark.parametrize(
    ("code", "meaning"),
    [(2, None), (12, None), (13, None), (28, None), (200, None), (1, 0xE001), (1, 0xFFFD)],
)
def test_a_ligature_is_told_whatever_its_code(code, meaning):
    assert lines(with_glyph("The ?rst bene?t of the ?eld", code, meaning)) == [
        "The first benefit of the field"
    ]


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        ("The ?rst bene?t of ?brinogen", "The first benefit of fibrinogen"),
        ("The informa?on on the na?on", "The information on the nation"),
        ("The o?er of the owner", "The offer of the owner"),
        ("The ?seed? of the ?farmer?", "The \ufffdseed\ufffd of the \ufffdfarmer\ufffd"),
        ("The copyright ?c of the owner", "The copyright \ufffdc of the owner"),
    ],
)
def test_a_glyph_is_what_most_of_its_words_say(drawn, text):
    (document,) = read(with_glyph(drawn, 1))
    assert document.text == text


def test_a_word_that_cannot_be_told_is_left_out_and_reported():
    document, rejection = read(with_glyph("La s?curit? des r?coltes de la commune", 1))
    assert document.text == "La \ufffd\ufffd\ufffd des \ufffd\ufffd\ufffd de la commune"
    assert rejection.reason == (
        "its fonts do not say which letters they draw in some words on page 1. "
        "The rest was read. Run OCR on it first."
    )


def forms(leaf, levels):
    """Each form draws the next ten times."""
    header = b"/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X %d 0 R>>>>"
    chain = [stream(b"/X Do " * 10, header % (7 + level)) for level in range(levels)]
    return built(b"/X Do", extra=[*chain, stream(leaf, b"/Subtype/Form/BBox[0 0 9 9]")], forms=b"/X 6 0 R")


@pytest.mark.parametrize(
    "make", [lambda: built(b"0 0 1 1 re f " * 10_000_000), lambda: forms(b"0 0 1 1 re f " * 100, 9)]
)
def test_pages_that_take_too_much_memory_are_rejected_and_the_next_file_is_read(make):
    with pytest.raises(UnreadableError, match=r"over the limit of 1,0\d\d MB of memory"):
        read(make())
    assert lines(built(b"(Fees are due.)Tj")) == ["Fees are due."]


def test_pages_that_take_too_long_are_rejected(monkeypatch):
    monkeypatch.setattr(pdf, "pdf_allowance", lambda size: Allowance(megabytes=500, seconds=1))
    with pytest.raises(UnreadableError, match="over the limit of 1 s of processor time"):
        read(forms(b"q Q " * 100_000, 9))


def end_with(status):
    os._exit(int(status))


@pytest.mark.parametrize(("status", "error"), [(b"134", UnreadableError), (b"1", OSError)])
def test_a_crash_is_blamed_on_the_file_but_other_failures_can_be_retried(status, error):
    with pytest.raises(error):
        run_isolated(end_with, status, Allowance(500, 60))
    assert run_isolated(len, b"abc", Allowance(500, 60)) == 3
