import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from supergram.model.errors import UnreadableError, UsageError
from supergram.reading.decoding import decode
from supergram.reading.term_lists import read_term_list
from tests.readers import read_file

FRENCH = "La mise en œuvre du règlement coûte 5 € par bœuf, à la première échéance."
POLISH = "Państwa członkowskie są zobowiązane określić środki, które służą ochronie źródeł."
GERMAN = "Das „Maß“ gilt für größere Gefäße, Säcke und Körbe."
XML = '<?xml version="1.0" encoding="{}"?><doc><p>{}</p></doc>'
HTML = '<html><head><meta http-equiv="Content-Type"\ncontent="text/html; charset={}"></head>\n<p>{}'


def read(path, content):
    documents, reasons = read_file(path, content)
    return [document.text for document in documents], reasons


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.txt", b"%s"),
        ("a.md", b"%s"),
        ("a.html", b'<meta charset="iso-8859-1"><p>%s'),
        ("a.xml", b"<r>%s</r>"),
        ("a.json", b'[{"text": "%s"}]'),
        ("a.jsonl", b'{"text": "%s"}'),
        ("a.csv", b"id,text\n1,%s"),
    ],
)
def test_a_stray_byte_in_utf8_is_named(tmp_path, name, form):
    texts, (reason,) = read(tmp_path / name, form % ("les données de l".encode() + b"\x92agent"))
    assert not texts
    assert "has a byte, 0x92 after" in reason
    assert "les données de l”, that does not fit the encoding" in reason


@pytest.mark.parametrize(
    ("name", "header", "form", "place"),
    [("a.jsonl", b"", b'{"text": "%s"}\n', "line 2"), ("a.tsv", b"id\ttext\n", b"\t%s\n", "row 3")],
)
def test_a_stray_byte_costs_only_its_record(tmp_path, name, header, form, place):
    records = ["été".encode(), b"caf\xe9", "forêt".encode()]
    texts, (reason,) = read(tmp_path / name, header + b"".join(form % record for record in records))
    assert texts == ["été", "forêt"]
    assert reason.startswith(f"{place} has a byte, 0xE9")


def test_a_stray_byte_in_a_header_or_a_term_list_is_named(tmp_path):
    assert "its header has a byte" in read(tmp_path / "a.csv", b"text,n\xb0\n" + "été,1".encode())[1][0]
    (tmp_path / "terms.txt").write_bytes("données\n".encode() + b"caf\xe9\n")
    with pytest.raises(UsageError, match="0xE9 after “caf”"):
        read_term_list(tmp_path / "terms.txt")


@given(st.integers(0, len(FRENCH.encode())), st.integers(0x80, 0xFF))
def test_no_stray_byte_changes_the_rest_of_the_text(at, byte):
    data = FRENCH.encode()
    with pytest.raises(UnreadableError, match="has a byte"):
        decode(data[:at] + bytes([byte]) + data[at:])


@pytest.mark.parametrize(("name", "form"), [("a.xml", XML), ("a.html", HTML)])
@pytest.mark.parametrize(
    ("text", "declared", "true"),
    [
        (FRENCH, "iso-8859-15", "iso-8859-15"),
        (POLISH, "iso-8859-2", "iso-8859-2"),
        (GERMAN, "macintosh", "mac-roman"),
        ("種子銀行は種子を貸す。", "Shift_JIS", "shift_jis"),
        (FRENCH, "UNICODE-1-1-UTF-8", "utf-8"),
        (FRENCH, "iso-8859-1", "utf-8"),
        (FRENCH, "iso-8859-1", "cp1252"),
        (POLISH, "iso-8859-2", "cp1250"),
        (POLISH, "iso-8859-2", "utf-16"),
        (POLISH, "utf-8", "cp1250"),
    ],
)
def test_a_declaration_holds_unless_the_bytes_deny_it(tmp_path, name, form, text, declared, true):
    assert read(tmp_path / name, form.format(declared, text).encode(true)) == ([text], [])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (GERMAN, "cp1252"),
        (POLISH, "cp1250"),
        ("Valstybės narės užtikrina, kad sėklų bankas būtų prižiūrimas.", "cp1257"),
        ("Държавите членки определят мерките за защита.", "cp1251"),
        (POLISH, "utf-16-le"),
        (POLISH, "utf-32"),
    ],
)
def test_an_encoding_is_found_after_a_long_plain_start(text, encoding):
    text = "The act shall apply.\n" * 5000 + text
    assert decode(text.encode(encoding)) == text


def test_a_code_page_that_first_shows_after_a_megabyte_is_read(tmp_path):
    records = [json.dumps({"text": text}, ensure_ascii=False) for text in ("seed " * 300_000, "café", "tea")]
    texts, reasons = read(tmp_path / "a.jsonl", "\n".join(records).encode("cp1252"))
    assert (texts[1:], reasons) == (["café", "tea"], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_character_may_lie_across_two_blocks(encoding):
    text = "a" * (2**20 - 1) + "€ and é"
    assert decode(text.encode(encoding)) == text


def test_half_a_character_of_utf16_is_damage():
    with pytest.raises(UnreadableError, match="cut short"):
        decode(FRENCH.encode("utf-16")[:-1])


def test_lines_that_each_leave_a_quotation_open_are_rows(tmp_path):
    texts, reasons = read(tmp_path / "a.tsv", b"size\ttext\n" + b'5"\t"wide board\n' * 30_000)
    assert (texts, reasons) == (['"wide board'] * 30_000, [])


def test_a_null_does_not_hide_that_a_file_is_utf8():
    with pytest.raises(UnreadableError, match="0x92"):
        decode(FRENCH.encode() + b"\0 l\x92agent")
