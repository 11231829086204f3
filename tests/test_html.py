import datetime
import html as html_escaping

import pytest
from hypothesis import given
from hypothesis import strategies as st

from supergram.model.errors import UnreadableError
from supergram.reading.formats import html
from supergram.reading.markup import parsing
from tests.readers import input_file


def read(page):
    (document,) = html.read(input_file(page))
    return document


def citation(document):
    return document.title, document.celex, document.eli, document.date


JOURNAL = """<html><head><title>L_2031007EN.01000101.xml</title></head><body>
<table><tr><td><p class="oj-hd-ti">Official Journal</p></td></tr></table><hr/>
<p class="oj-doc-ti">REGULATION (EU) 2031/12 OF THE COUNCIL</p><p class="oj-doc-ti">of 3&nbsp;May 2031</p>
<p class="oj-doc-ti">on kites</p><p class="oj-doc-ti">(Text with EEA relevance)</p>
<table><tr><td><p>(1)</p></td><td><p>Kites
    fly <a href="#ntr1-L">(<span class="oj-super">1</span>)</a>, mostly.</p></td></tr></table>
<p>Article&nbsp;1</p><p>Scope</p><p>1.&nbsp;&nbsp;&nbsp;It applies.</p>
<p class="oj-note"><a href="#ntc1-L">(<span class="oj-super">1</span>)</a> OJ C 1.</p>
<p>ELI: http://data.europa.eu/eli/reg/2031/12/oj</p><p>ISSN 0000-0000</p></body></html>"""
COVER = """<p>2030L0004 — EN — 09.02.2032 — 001.001</p><hr/><p>This text has no legal effect.</p>
<table><tr><td><p>►B</p></td><td><p>DIRECTIVE 2030/4/EU</p><p>on kites</p><p>(OJ L 1)</p></td></tr></table>
<p>Amended by:</p><table><tr><td><p>►M1</p></td><td><p>Another act</p></td></tr></table>"""
CONSOLIDATED = f"""{COVER}<hr/><p>▼B</p><p>Article 1</p>
<div><span>1. </span><div>A <a>►M1</a> box kite ◄ (<a href="#E0001"> <span>1</span> </a>);</div></div>
<p>2.</p><p>▼M1 —————</p><p>Article 2</p>"""
PORTAL = """<html><head><title>EUR-Lex - 02030L0004-20320209 - EN - EUR-Lex</title>
<link rel="canonical" href="https://eur-lex.europa.eu/eli/dir/2030/4/2032-02-09/eng"></head>
<body><p>Sign in</p><div id="MainContent">{}</div><p>Site map</p></body></html>"""


def test_official_journal():
    document = read(JOURNAL)
    assert document.text.splitlines()[4:] == [
        "(1) Kites fly, mostly.",
        "Article 1",
        "Scope",
        "1. It applies.",
        "OJ C 1.",
    ]
    assert citation(document) == (
        "REGULATION (EU) 2031/12 OF THE COUNCIL of 3 May 2031 on kites",
        "32031R0012",
        "http://data.europa.eu/eli/reg/2031/12/oj",
        datetime.date(2031, 5, 3),
    )


def test_consolidated_text_loses_its_cover_and_its_marks():
    document = read(CONSOLIDATED)
    assert document.text == "Article 1\n1. A box kite;\n2.\nArticle 2"
    assert citation(document) == (
        "DIRECTIVE 2030/4/EU on kites",
        "02030L0004-20320209",
        None,
        datetime.date(2032, 2, 9),
    )


def test_portal_gives_only_the_act():
    top = '<a class="linkToTop" href="#document1">Top</a>'
    document = read(
        PORTAL.format(f'<div id="textTabContent"><div><div>{CONSOLIDATED}{top}</div></div></div>')
    )
    assert document.text == "Article 1\n1. A box kite;\n2.\nArticle 2"
    assert document.eli == "http://data.europa.eu/eli/dir/2030/4/2032-02-09"


def test_old_plain_layout_loses_its_calls_but_not_its_references():
    document = read(
        '<meta http-equiv="Content-Type" content="text/html; charset=UNICODE-1-1-UTF-8"><p>Avis juridique</p>'
        "<h1>31971L0999</h1><p><strong>Directive du 1er août 1971</strong></p><div id=TexteOnly>"
        "<p>vu l'avis (1), la directive 70/1/CEE(2),<p>(1) See Article 4(1) and (2), or paragraph (3).</div>"
    )
    assert (
        document.text == "vu l'avis, la directive 70/1/CEE,\n(1) See Article 4(1) and (2), or paragraph (3)."
    )
    assert citation(document) == ("Directive du 1er août 1971", "31971L0999", None, datetime.date(1971, 8, 1))


@pytest.mark.parametrize(
    ("title", "celex"),
    [
        ("COMMISSION DELEGATED REGULATION (EU) No 2015/2014", "32014R2015"),
        ("Verordnung (EWG) Nr. 12/71", "31971R0012"),
        ("Council Directive 93/7/EEC", "31993L0007"),
        ("Corrigendum to Regulation (EU) 2031/12", None),
        ("COUNCIL DECISION amending Directive 93/7/EEC", None),
    ],
)
def test_celex_comes_only_from_the_acts_own_number(title, celex):
    assert read(f'<p class="doc-ti">{title}</p>').celex == celex


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<p>box <b>k</b>ite <i>line</i>\n<i>reel</i>", "box kite line reel"),
        ("<table><tr><td>a<td>b</table>c<br>d<ul><li>e<li>f</ul>", "a\nb\nc\nd\ne\nf"),
        ("<nav>Home</nav><script>x()</script><p hidden>no</p><p>yes<!-- no --></p><footer>©</footer>", "yes"),
        (
            '<p>Kites<sup><a href="#n1">[1]</a></sup> fly, see <a href="#fnord">below</a>.',
            "Kites fly, see below.",
        ),
        ("<p>5 m<sup>2</sup> and 10<sup>25</sup>", "5 m2 and 10^25"),
        ('<p><span class="num">a)</span><span>kites</span>', "a) kites"),
        ("<pre>one\n  two</pre>", "one\ntwo"),
        ("<title>T</title><main>no body tag</main>", "no body tag"),
        ("<html><body>before</body></html><p>after", "before\nafter"),
        pytest.param("<p><font size=2>x" * 3000, "\n".join("x" * 3000), id="unclosed tags"),
        pytest.param("<div>" * 990 + "deep", "deep", id="deep"),
    ],
)
def test_ordinary_pages(page, text):
    assert read(page).text == text


def test_labels_keep_their_text_throughout_a_long_page():
    page = "<p>(a)<p>a kite and its string;" * 100_000
    assert set(read(page).text.splitlines()) == {"(a) a kite and its string;"}


def test_a_huge_paragraph_is_read_to_its_end():
    assert len(read("<p>" + "kite " * 2_200_000 + "<p>end").text) == 11_000_003


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_stale_declaration_is_ignored(encoding):
    sentence = "L’autorité compétente délivre un agrément à la société."
    document = read(f'<meta charset="utf-8"><title>Été</title><p>{sentence}'.encode(encoding))
    assert (document.title, document.text) == ("Été", sentence)


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        (COVER, "only the cover"),
        (PORTAL.format("<p>Not available</p>"), "without the text of an act"),
        (PORTAL[:-20], "without the text of an act|cut short"),
        ('<?xml version="1.0"?>' + JOURNAL[:400], "cut short"),
        ("<script>x()</script>", "no text"),
        (" ", "no text"),
        (bytes(range(256)) * 8, "binary"),
        ("<div>" * 1001 + "x", "nested more than 1000"),
        ("<div>" * 200_000 + "x", "nested more than 1000"),
    ],
    ids=range(9),
)
def test_rejections(page, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(page)


def test_too_many_tags_are_refused():
    with pytest.raises(UnreadableError, match="4 million tags"):
        read("<br>" * (parsing.MARKUP_NODES + 1))


WORDS = st.lists(st.text("abé<&", min_size=1, max_size=6), min_size=1, max_size=5)


@given(st.lists(WORDS, min_size=1, max_size=4), st.sampled_from([" ", "\r\n  ", "&nbsp;", "<b> </b>"]))
def test_inline_tags_and_source_layout_change_nothing(blocks, space):
    def marked(word):
        return f"<i>{html_escaping.escape(word[0])}</i>{html_escaping.escape(word[1:])}"

    page = "".join(f"<p>{space.join(map(marked, words))}</p>\n" for words in blocks)
    assert read(page.encode("utf-8-sig")).text == "\n".join(map(" ".join, blocks))


def test_real_pages(data):
    for path in (data / "eurlex").iterdir():
        if "stub" in path.name:
            with pytest.raises(UnreadableError, match=r"without the text|only the cover"):
                read(path.read_bytes())
            continue
        document = read(path.read_bytes())
        assert document.title, path.name
        assert document.date, path.name
        assert not [junk for junk in ("▼", "►", "◄", "\n\n", "  ", "\nTop\n") if junk in document.text], (
            path.name
        )
        with pytest.raises(UnreadableError, match="cut short"):
            read(path.read_bytes()[: path.stat().st_size * 2 // 3])


@pytest.mark.parametrize(
    "page",
    [
        '<h3><button aria-controls="p1">Why?</button></h3><div id="p1" hidden>So.</div>',
        '<div><a href="#p1">Why?</a></div><div id="p1" style="display: none"><p>So.</div>',
        '<button class="accordion">Why?</button><div style="display:none">So.</div>',
        '<dl><dt><button>Why?</button></dt><dd hidden="">So.</dd></dl>',
        '<p>Why?</p><section role="tabpanel" hidden="hidden">So.</section>',
        "<details><summary>Why?</summary>So.</details>",
    ],
)
def test_a_folded_answer_is_read_with_its_question(page):
    assert read(page).text == "Why?\nSo."


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<p>A <button>buffer strip</button> is a <button>margin</button>.", "A buffer strip is a margin."),
        ("<p>Grass<button>Copy</button>", "Grass Copy"),
        ("<p>Grass.</p> <button>Send</button> <button>Cancel</button>", "Grass."),
        (
            '<p>Grass.</p><button aria-haspopup="true" aria-controls=m>More</button><p id=m hidden>Print',
            "Grass.",
        ),
        ('<h2>Grass.</h2><div class="cookie-notice" hidden>We use cookies</div>', "Grass."),
    ],
)
def test_buttons_are_text_only_where_they_are_wording(page, text):
    assert read(page).text == text
