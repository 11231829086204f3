import datetime

import pytest

from supergram.model.errors import UnreadableError
from supergram.reading.formats import markdown
from tests.readers import input_file


def read(source, encoding="utf-8"):
    [document] = markdown.read(input_file(source.encode(encoding), "act.md", "acts/act.md"))
    return document


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("## Article 4 {#a4}\nThe *public* **ber**th\nis `free`.", "Article 4\nThe public berth is free."),
        ("one  \ntwo<br>three", "one\ntwo\nthree"),
        ("[port dues](dues.md), [fees][f] ![logo](l.png)\n\n[f]: fees.md", "port dues, fees"),
        ("| Fee | Rate |\n|---|---|\n| mooring fee | 5 |", "Fee\nRate\nmooring fee\n5"),
        ("3. fees\n5. dues\n   - daily\n\n> quoted\n> words", "3. fees\n5. dues\ndaily\nquoted words"),
        ("1. fees\n1. dues", "1. fees\n2. dues"),
        (
            "It covers:\n(a) fees; and\n(b) dues in point\n(a) above.",
            "It covers:\n(a) fees; and\n(b) dues in point (a) above.",
        ),
        ("Fees\n\n    (i) *daily* dues", "Fees\n(i) daily dues"),
        ("```python\nfee = 5\n```", "fee = 5"),
        ("a <b>ber</b>th &amp; 5 \\* 2 <!-- note -->", "a berth & 5 * 2"),
        ("<div><p>port\ndues</p><p>fees</p><script>x()</script></div>", "port dues\nfees"),
        ("pilot[^1] and master<sup>2</sup>\n\n[^1]: Licensed.", "pilot and master\nLicensed."),
        ("---\nFees are due.\n\n---\nDues too.", "Fees are due.\nDues too."),
        ('+++\ntitle = "Rules"\n+++\nFees', "Fees"),
    ],
)
def test_markup_is_left_out(source, text):
    assert read(source).text == text


def test_front_matter_cites_the_document():
    act = read("---\ntitle: 'Harbour Rules'\ndate: 2031-05-02\ncelex: 32031R0077\n---\n# Part 1\n")
    assert (act.text, act.title, act.celex) == ("Part 1", "Harbour Rules", "32031R0077")
    assert act.date == datetime.date(2031, 5, 2)


def test_the_first_heading_is_the_title():
    assert read("Draft\n\n# Harbour *Rules*\n").title == "Harbour Rules"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_as_windows_saves_it(encoding):
    assert read("# Règles\r\n\r\nLe capitaine\r\ndu port a été nommé.", encoding).text == (
        "Règles\nLe capitaine du port a été nommé."
    )


@pytest.mark.parametrize(
    ("source", "reason"), [(">" * 500 + " fees", "nested more than"), ("***", "no text")]
)
def test_bad_files_are_rejected(source, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(source)
