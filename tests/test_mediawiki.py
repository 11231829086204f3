import bz2
import tracemalloc
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from supergram.model.errors import UnreadableError
from supergram.reading.formats import mediawiki
from supergram.reading.wikitext import plain_text
from tests.readers import input_file

SITE = (
    '<siteinfo><namespaces><namespace key="0"/><namespace key="1">Diskussion</namespace>'
    '<namespace key="6">Datei</namespace><namespace key="14">Kategorie</namespace></namespaces></siteinfo>'
)


def revision(text, year=2020):
    return f"<revision><id>99</id><timestamp>{year}</timestamp><text>{escape(text)}</text></revision>"


def page(number, title, content, namespace="<ns>0</ns>"):
    return f"<page><title>{title}</title>{namespace}<id>{number}</id>{content}</page>"


def dump(*pages):
    return f"<mediawiki>{SITE}{''.join(pages)}</mediawiki>".encode()


def read(content):
    return mediawiki.read(input_file(content, "dump", "dump.xml"))


def articles(*pages):
    return [(article.id, article.title, article.text) for article in read(dump(*pages))]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("'''Seed''' is ''alive'', said l''''Abbé'''", "Seed is alive, said l'Abbé"),
        ("[[seed bank]]s and [[Germination|sprouts]]", "seed banks and sprouts"),
        ("about {{convert|5|{{unit|{{{1}}}}}}} wide", "about\nwide"),
        ("cold{{snd}}storage", "cold\nstorage"),
        ('seed<ref name="a/b">{{cite|x}}</ref> lot<ref name=b/>, one<REF>x</REF>two', "seed lot, one two"),
        ("se<!-- {{ -->ed<!-- never closed", "seed"),
        ("if <math>x^{{2}</math> holds", "if\nholds"),
        ("a[[File:S.jpg|thumb|A [[seed]] [http://x.example pod]]]b", "a\nb"),
        ("Seed[[Category:Plants]][[de:Same]][[zh-min-nan:Chi]]", "Seed"),
        ("[[:Category:Oats|oats]], [[wikt:rye|rye]], [[Rye: A Life]]", "oats, rye, Rye: A Life"),
        ("[https://x.example/a?b the register] lists[http://x.example] it", "the register lists it"),
        ("== Uses ==\n* food\n#: feed\n; Oat : a grain\n----\n__NOTOC__", "Uses\nfood\nfeed\nOat\na grain"),
        (
            '{| class="t"\n|+ Crops\n! Name !! Use\n|- id=r\n| align=left | [[Oat|oats]] || feed\n|}',
            "Crops\nName\nUse\noats\nfeed",
        ),
        ('{|\n| colspan="2" {{yes}}\n| rye\n|}', "rye"),
        ("H<sub>2</sub>O<br/>salt &amp; 1 < 2&nbsp;kg &lt;b&gt;", "H2O\nsalt & 1 < 2\xa0kg <b>"),
        ("<nowiki>[[as {{typed}}]]</nowiki>", "[[as {{typed}}]]"),
        ("open {{ and [[ stay <ref> readable", "open\nand stay readable"),
    ],
)
def test_markup_is_stripped(markup, text):
    assert plain_text(markup) == text


@pytest.mark.parametrize(
    "unit",
    ["{{a", "[[a|", "<ref>", "<ref ", "<!--", "[http://a ", "{|\n", "<nowiki>", "'", "\n ", "_A_", "&a", " "],
)
@pytest.mark.parametrize("closer", ["", "}}", "]]"])
def test_unbalanced_and_deep_markup_is_read_and_adds_nothing(unit, closer):
    assert set(plain_text(unit * 5000 + closer * 5000)) <= set(unit + closer + "\n")


@given(st.lists(st.sampled_from([*"{}[]|<>=!*:'\n a", "{{", "}}", "[[", "]]", "<ref>", "</ref>", "{|"])))
def test_any_markup_gives_trimmed_lines(pieces):
    for line in plain_text("".join(pieces)).splitlines():
        assert line == line.strip() != ""
        assert line.isprintable()


def test_only_articles_are_read():
    assert articles(
        page(1, "Hafer", revision("Hafer ist ein [[Getreide]].")),
        page(2, "Haber", '<redirect title="Hafer"/>' + revision("#WEITERLEITUNG [[Hafer]]")),
        page(3, "Diskussion:Hafer", revision("Quelle?"), "<ns>1</ns>"),
        page(4, "Leer", revision("{{Baustelle}}")),
    ) == [("1", "Hafer", "Hafer ist ein Getreide.")]


def test_old_dumps_mark_namespaces_and_redirects_in_the_text():
    assert articles(
        page(1, "Diskussion:Hafer", revision("Quelle?"), ""),
        page(2, "Haber", revision("#redirect [[Hafer]]"), ""),
        page(3, "Hafer: Anbau", revision("Im März."), ""),
    ) == [("3", "Hafer: Anbau", "Im März.")]


def test_the_latest_revision_is_read():
    history = revision("old", 2001) + revision("new", 2003) + revision("between", 2002)
    assert articles(page(1, "Oat", history)) == [("1", "Oat", "new")]


def test_files_and_categories_go_by_their_local_names():
    text = "[[Datei:Halm|mini|Ein [[Halm]]]]Hafer[[Bild:Korn.JPG|Korn]][[kategorie:Getreide|H]]"
    assert articles(page(1, "Hafer", revision(text))) == [("1", "Hafer", "Hafer")]


def test_a_dump_that_is_cut_short_keeps_its_whole_pages():
    found = read(dump(page(1, "Oat", revision("one")), page(2, "Rye", revision("two")))[:-30])
    assert next(found).text == "one"
    with pytest.raises(UnreadableError, match="cut short"):
        next(found)


def test_entities_are_never_resolved(tmp_path):
    (tmp_path / "other.txt").write_text("outside")
    doctype = f'<!DOCTYPE mediawiki [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    with pytest.raises(UnreadableError, match="entities"):
        list(read(doctype.encode() + dump(page(1, "Oat", "<revision><text>&e;</text></revision>"))))


def test_a_dump_without_text_is_refused():
    with pytest.raises(UnreadableError, match="no article"):
        articles(page(1, "Oat", '<revision><text bytes="9"/></revision>'))


def test_a_long_history_is_not_held():
    content = dump(page(1, "Oat", revision("oats " * 2000) * 2000))
    tracemalloc.start()
    try:
        assert len(list(read(content))) == 1
        assert tracemalloc.get_traced_memory()[1] < len(content) / 10
    finally:
        tracemalloc.stop()


def test_real_dumps_leave_no_markup(data):
    paths = (data / "formats/wiki").iterdir()
    texts = [article.text for path in paths for article in read(bz2.decompress(path.read_bytes()))]
    assert len(texts) == 111
    for markup in ("{{", "[[", "<ref", "&nbsp;", "colspan=", "thumb|"):
        assert not any(markup in text for text in texts), markup
