import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

import supergram
from supergram.model.errors import UnreadableError
from supergram.reading.formats import xml
from tests.readers import input_file
from tests.tables import top_terms


def read(markup):
    (document,) = xml.read(input_file(markup))
    return document


FORMEX = """<ACT><BIB.INSTANCE><DATE ISO="20310503">20310503</DATE><LG.DOC>EN</LG.DOC></BIB.INSTANCE>
<TITLE><TI><P><HT TYPE="UC">Regulation</HT> (EU) 2031/12</P><P>on kites</P></TI></TITLE>
<CONSID><NP><NO.P>(1)</NO.P><TXT>Kites<NOTE><P>OJ C 1.</P></NOTE> fly<?PAGE NO="2"?>.</TXT></NP></CONSID>
<ARTICLE><TI.ART>Article 1</TI.ART><STI.ART>Terms</STI.ART><PARAG><NO.PARAG>1.</NO.PARAG><ALINEA><P>Here:</P>
<DLIST><DLIST.ITEM><PREFIX>(a)</PREFIX><TERM><QUOT.START CODE="2018"/>kite<QUOT.END CODE="2019"/></TERM
><DEFINITION>means a toy.</DEFINITION></DLIST.ITEM></DLIST></ALINEA></PARAG></ARTICLE></ACT>"""
AKOMA_NTOSO = """<a:akomaNtoso xmlns:a="urn:any-profile"><a:act><a:meta><a:identification><a:FRBRWork>
<a:FRBRuri value="eli/law/2031/7"/><a:FRBRdate date="2031-05-03"/></a:FRBRWork></a:identification>
<a:proprietary>internal</a:proprietary></a:meta>
<a:preface><a:longTitle><a:p><a:docType>Law</a:docType><a:docTitle>on kites</a:docTitle></a:p></a:longTitle>
</a:preface><a:body><a:article><a:num>Article 1</a:num><a:heading>Scope</a:heading>
<a:paragraph><a:num>1</a:num> <a:content><a:p>A <a:del>toy </a:del><a:term>kite</a:term><a:authorialNote>
<a:p>A note.</a:p></a:authorialNote> flies.</a:p></a:content></a:paragraph></a:article></a:body></a:act>
</a:akomaNtoso>"""


def test_formex():
    document = read(FORMEX)
    assert document.text.splitlines() == [
        "REGULATION (EU) 2031/12",
        "on kites",
        "(1) Kites fly.",
        "Article 1",
        "Terms",
        "1. Here:",
        "(a) ‘kite’ means a toy.",
        "OJ C 1.",
    ]
    assert document.title == "REGULATION (EU) 2031/12 on kites"
    assert (document.celex, document.date) == ("32031R0012", datetime.date(2031, 5, 3))


def test_consolidated_formex():
    document = read(
        '<CONS.ACT><INFO.CONSLEG CONSLEG.REF="2030L0004" START.DATE="20320209"/><CONS.DOC>'
        "<FAM.COMP><TITLE>Another act</TITLE></FAM.COMP><TITLE>On kites</TITLE></CONS.DOC></CONS.ACT>"
    )
    assert (document.text, document.title, document.celex) == ("On kites", "On kites", "02030L0004-20320209")


def test_akoma_ntoso():
    document = read(AKOMA_NTOSO)
    assert document.text == "Law on kites\nArticle 1\nScope\n1 A kite flies.\nA note."
    assert document.title == "Law on kites"
    assert (document.eli, document.date) == ("eli/law/2031/7", datetime.date(2031, 5, 3))


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<r><name>box</name><kind>kite</kind></r>", "box\nkite"),
        (
            "<r><s>A <gloss>box</gloss> k<x>it</x>e</s><p><b>red</b> <i>line</i></p></r>",
            "A box k it e\nred line",
        ),
        (
            "<r><s>Kites<footnote>A note.</footnote> fly.</s><note>Aside.</note></r>",
            "Kites fly.\nAside.\nA note.",
        ),
        ("<r><![CDATA[a < b]]></r>", "a < b"),
        ('<!DOCTYPE r [<!ENTITY copy "kite">]><r>a &copy;</r>', "a kite"),
        ('<!DOCTYPE r SYSTEM "absent.dtd"><r>caf&eacute;</r>', "café"),
        (
            '<html xmlns="http://www.w3.org/1999/xhtml"><head><title>T</title><script/></head>'
            "<body><nav>Home</nav><p>box&nbsp;<b>kite</b></p></body></html>",
            "box kite",
        ),
        pytest.param("<a>" * 1000 + "deep" + "</a>" * 1000, "deep", id="deep"),
    ],
)
def test_any_xml(markup, text):
    assert read(markup).text == text


@pytest.mark.parametrize(
    ("declared", "true"), [("UTF-8", "utf-16"), ("UTF-8", "cp1252"), ("UTF-16", "utf-8")]
)
def test_a_stale_declaration_is_ignored(declared, true):
    sentence = "L’autorité compétente délivre un agrément à la société."
    assert read(f'<?xml version="1.0" encoding="{declared}"?><r>{sentence}</r>'.encode(true)).text == sentence


@pytest.mark.parametrize(
    "doctype",
    ['[<!ENTITY outside SYSTEM "{text}">]', 'SYSTEM "{dtd}"', '[<!ENTITY % more SYSTEM "{dtd}"> %more;]'],
)
def test_other_files_are_never_opened(tmp_path, doctype):
    text, dtd = tmp_path / "other.txt", tmp_path / "other.dtd"
    text.write_text("kite")
    dtd.write_text('<!ENTITY outside "kite">')
    with pytest.raises(UnreadableError, match="not in the file"):
        read(f"<!DOCTYPE r {doctype.format(text=text.as_uri(), dtd=dtd.as_uri())}><r>a &outside;</r>")


ENTITIES = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        (f'<!DOCTYPE r [<!ENTITY e0 "kite">{ENTITIES}]><r>&e10;</r>', "entities expand"),
        ("<r><a>kite</b></r>", "not well-formed, at line 1"),
        ("<r><a b='c'/></r>", "no text"),
        ("<DOC><BIB.DOC>1</BIB.DOC></DOC>", "Formex index"),
        (bytes(range(256)) * 8, "binary"),
        ("<a>" * 1001 + "x" + "</a>" * 1001, "nested more than 1000"),
        ("<a>" * 200_000, "nested more than 1000"),
    ],
    ids=range(7),
)
def test_rejections(markup, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(markup)


@given(st.integers(1, len(FORMEX) - 1))
def test_a_file_cut_anywhere_is_rejected(length):
    with pytest.raises(UnreadableError, match="cut short"):
        read(FORMEX[:length])


def test_real_files(data):
    for path in [*(data / "formats/formex").iterdir(), *(data / "formats/akn").iterdir()]:
        document = read(path.read_bytes())
        assert document.title, path.name
        assert len(document.text) > 10_000, path.name


def test_one_act_gives_the_same_terms_in_every_layout(data):
    names = ["eurlex/32016R0679.en.xhtml", "eurlex/32016R0679-2016layout.en.html"]
    formex, *pages = (
        top_terms(supergram.read(data / name)) for name in ["formats/formex/32016R0679_gdpr.fmx.xml", *names]
    )
    assert all(len(formex & page) >= 90 for page in pages)


def consolidated(body):
    opens = '<?CLG.MDFO ID="O{0}" IDREF="C{0}" ACTION="{1}" LEVEL="STRUCTURE"?>'
    for mark, instruction in [
        ("[-", opens.format(1, "DELETED")),
        ("-]", '<?CLG.MDFC ID="C1" IDREF="O1"?>'),
        ("[+", opens.format(2, "INSERTED")),
        ("+]", '<?CLG.MDFC ID="C2" IDREF="O2"?>'),
    ]:
        body = body.replace(mark, instruction)
    return f"<CONS.ACT><CONS.DOC>{body}</CONS.DOC></CONS.ACT>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<P>Live.</P>[-<ARTICLE><TI.ART>Article 2</TI.ART><P>‘gadget’ means it.</P></ARTICLE>-]", "Live."),
        ('<P>box [-and <QUOT.START CODE="2018"/>delta<NOTE><P>OJ</P></NOTE> -]kites</P>', "box kites"),
        ("<P>Live. [-Gone.</P><P>Gone.</P><P>Gone.-]Also live.</P>", "Live.\nAlso live."),
        ("[-<P>Gone [+and+] gone.</P>-]<P>Live.</P>", "Live."),
        ('[+<P>New [-and gone -]<?PAGE NO="2"?>law.</P>+]', "New law."),
    ],
)
def test_what_is_repealed_is_left_out(body, text):
    assert read(consolidated(body)).text == text


def test_a_repeal_with_no_end_is_refused():
    with pytest.raises(UnreadableError, match="but not its end"):
        read(consolidated("<P>Live.</P>[-<P>Gone?</P>"))


@pytest.mark.parametrize(("stated", "celex"), [("", None), ("<NO.CELEX>32031R0012</NO.CELEX>", "32031R0012")])
def test_an_annex_is_not_the_act_that_its_title_names(stated, celex):
    title = "<TITLE><TI><P>Directive 95/46/EC of 24 October 1995: correlation table</P></TI></TITLE>"
    document = read(f"<ANNEX><BIB.INSTANCE>{stated}</BIB.INSTANCE>{title}</ANNEX>")
    assert (document.celex, document.date) == (celex, None)
