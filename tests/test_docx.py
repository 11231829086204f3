import base64
import io
import zipfile
from pathlib import Path

import pytest
from docx import Document as WordDocument

import supergram
from supergram.model.errors import UnreadableError
from supergram.model.rejection import Rejection
from supergram.reading.formats import docx
from tests.readers import input_file
from tests.tables import top_terms

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def read(data):
    [document] = docx.read(input_file(data, "act.docx", "acts/act.docx"))
    return document


def packed(body, prolog="", **parts):
    links = "".join(f'<Relationship Type="types/{name}" Target="{name}.xml"/>' for name in parts)
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/_rels/document.xml.rels", f"<Relationships>{links}</Relationships>")
        for name, content in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f"{prolog}<w:{name} {NAMESPACES}>{content}</w:{name}>")
    return stream.getvalue()


def saved(document):
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def test_body_and_tables_without_headers():
    document = WordDocument()
    document.core_properties.title = "Microsoft Word - rules.doc"
    document.sections[0].header.paragraphs[0].text = "Running header"
    document.add_paragraph("Draft")
    document.add_heading("Harbour Rules", 0)
    document.add_paragraph("(a)\tthe public ber").add_run("th").bold = True
    document.add_paragraph("Fees are due.", "List Number")
    left, right = document.add_table(1, 2).rows[0].cells
    left.text, right.text = "mooring fee", "daily charge"
    act = read(saved(document))
    assert (
        act.text == "Draft\nHarbour Rules\n(a) the public berth\n1. Fees are due.\nmooring fee\ndaily charge"
    )
    assert act.title == "Harbour Rules"


def test_tracked_changes_are_accepted():
    changes = "".join(f"<w:{tag}>{run(f'{tag} ')}</w:{tag}>" for tag in ("ins", "del", "moveFrom", "moveTo"))
    body = paragraph(changes, properties="<w:rPr><w:del/></w:rPr>") + paragraph(run("end"))
    assert read(packed(body)).text == "ins moveTo end"


def test_field_codes_and_hidden_text_are_left_out():
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    code = "<w:r><w:instrText>REF _Ref1</w:instrText></w:r>"
    nested = begin + code + separate + run("inner") + end
    body = paragraph(
        run("See "), begin, code, nested, separate, run("Article 4"), end, run("x", "<w:vanish/>")
    )
    assert read(packed(body)).text == "See Article 4"


def test_a_text_box_is_read_once_after_its_paragraph():
    box = f"<w:txbxContent>{paragraph(run('In the box'))}</w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    body = paragraph(
        run("The public "), f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>", run("berth")
    )
    assert read(packed(body)).text == "The public berth\nIn the box"


def test_notes_follow_the_body_and_calls_are_left_out():
    call = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    typed = run("3", '<w:vertAlign w:val="superscript"/>')
    data = packed(
        paragraph(run("The pilot ("), call, run(") and the master"), typed, run(".")),
        footnotes=f"<w:footnote>{paragraph(run('A footnote.'))}</w:footnote>",
        endnotes=f"<w:endnote>{paragraph(run('An endnote.'))}</w:endnote>",
    )
    assert read(data).text == "The pilot and the master.\nA footnote.\nAn endnote."


def test_automatic_numbers_are_written_out():
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for at, (form, text) in enumerate(
            [("decimal", "Article %1"), ("lowerLetter", "(%2)"), ("lowerRoman", "(%3)")]
        )
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    body = "".join(
        paragraph(run(text), properties=f'<w:numPr><w:ilvl w:val="{at}"/><w:numId w:val="1"/></w:numPr>')
        for at, text in [(0, ""), (1, "fees"), (1, "dues"), (2, "daily"), (0, "Scope"), (1, "berths")]
    )
    text = "Article 1\n(a) fees\n(b) dues\n(i) daily\nArticle 2\nScope\n(a) berths"
    assert read(packed(body, numbering=numbering)).text == text


def test_external_entities_are_not_resolved(tmp_path):
    (other := tmp_path / "other.txt").write_text("outside")
    prolog = f'<!DOCTYPE d [<!ENTITY other SYSTEM "{other.as_uri()}">]>'
    assert read(packed(paragraph(run("Fees&other;")), prolog)).text == "Fees"


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "protected by a password"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(500), "an old Word file"),
        (lambda: packed(paragraph(run("Fees")))[:-30], "cut short or damaged"),
        (lambda: packed("<w:p>"), "cut short or damaged"),
        (lambda: b"Fees are due.", "not a Word document"),
        (lambda: packed(" " * 129_000_000), "over the limit of 128 MB"),
        (lambda: packed("<w:sdt>" * 5000 + "</w:sdt>" * 5000), "nested more than 1000 levels"),
        (lambda: packed(paragraph()), "has no text"),
    ],
)
def test_bad_files_are_rejected(make, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(make())


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("notes", "Test endnote.\nMy note.\nThis is an endnote at the end of the document."),
        ("tables", "In each\nCell."),
        ("table_header_rowspan", "7\n8"),
        ("track_changes_deletion", "text with a deletion."),
        ("track_changes_insertion", "two exciting insertions."),
        ("track_changes_move", "to be moved.\nHere is some more text."),
    ],
)
def test_real_files(data, name, ending):
    assert read((data / f"formats/docx/{name}.docx").read_bytes()).text.endswith(ending)


def test_a_docx_gives_the_terms_of_its_text(real_act, tmp_path):
    document = WordDocument()
    for line in real_act.splitlines():
        document.add_paragraph(line)
    document.save(path := tmp_path / "act.docx")
    shared = len(top_terms(supergram.read(path)) & top_terms(real_act))
    print(f"{shared} of the top 100 terms are shared")
    assert shared >= 90


@pytest.mark.parametrize(
    ("name", "passage"),
    [
        ("altchunk", "water\n“Drip line” means a pipe that waters the roots."),
        ("symbol", "The β-glucan content of the oats is 5 μg."),
        ("numbering", "Chapter II\nDuties\nArticle 3\nReporting"),
    ],
)
def test_text_that_word_works_out_is_read(name, passage):
    assert passage in fixture(name).text


def fixture(name):
    return read((Path(__file__).parent / f"fixtures/office/docx-{name}.docx").read_bytes())


def test_placeholders_and_hidden_styles_are_left_out():
    assert (fixture("placeholder").text, fixture("hidden").text) == ("Real", "Visible")


def test_only_a_control_that_shows_its_prompt_is_left_out():
    def control(content, switch=""):
        return f"<w:sdt><w:sdtPr>{switch}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"

    prompt = control(run("Choose an item."), "<w:showingPlcHdr/>")
    filled = control(run("are "), '<w:showingPlcHdr w:val="0"/>')
    assert read(packed(control(paragraph(run("Fees "), prompt, filled, run("due"))))).text == "Fees are due"


STYLES = "".join(
    f'<w:style w:styleId="{name}"><w:basedOn w:val="{base}"/><w:rPr>{properties}</w:rPr></w:style>'
    for name, base, properties in [
        ("Hidden", "", "<w:vanish/>"),
        ("Heir", "Hidden", ""),
        ("Again", "Hidden", "<w:vanish/>"),
        ("Shown", "Hidden", '<w:vanish w:val="0"/>'),
        ("Loop", "Loop", ""),
        ("Greek", "", '<w:rFonts w:ascii="Symbol"/>'),
    ]
)


@pytest.mark.parametrize(
    ("table", "of_paragraph", "of_run", "direct", "text"),
    [
        ("", "Heir", "", "", "Fees"),
        ("", "", "Again", "", "Fees"),
        ("Hidden", "", "", "", "Fees"),
        ("Hidden", "Hidden", "Hidden", "", "Fees"),
        ("", "Hidden", "Hidden", "<w:vanish/>", "Fees"),
        ("", "Shown", "Loop", "", "note\nFees"),
        ("", "Hidden", "Heir", "", "note\nFees"),
        ("", "Hidden", "", '<w:vanish w:val="false"/>', "note\nFees"),
    ],
)
def test_hiding_is_inherited_and_toggled(table, of_paragraph, of_run, direct, text):
    note = run("note", f'<w:rStyle w:val="{of_run}"/>{direct}')
    cell = paragraph(note, properties=f'<w:pStyle w:val="{of_paragraph}"/>')
    body = f'<w:tbl><w:tblPr><w:tblStyle w:val="{table}"/></w:tblPr><w:tr><w:tc>{cell}</w:tc></w:tr></w:tbl>'
    assert read(packed(body + paragraph(run("Fees")), styles=STYLES)).text == text


@pytest.mark.parametrize(
    "styles",
    [
        '<w:style w:type="paragraph" w:default="1" w:styleId="N"><w:rPr><w:vanish/></w:rPr></w:style>',
        "<w:docDefaults><w:rPrDefault><w:rPr><w:vanish/></w:rPr></w:rPrDefault></w:docDefaults>",
    ],
)
def test_defaults_hide_text_too(styles):
    body = paragraph(run("note"), run("Fees", '<w:vanish w:val="0"/>'))
    assert read(packed(body, styles=styles)).text == "Fees"


@pytest.mark.parametrize(
    ("symbol", "text"),
    [
        ('<w:r><w:sym w:font="Symbol" w:char="00B3"/></w:r>', "≥"),
        ('<w:r><w:sym w:font="Arial" w:char="00A7"/></w:r>', "§"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F06F"/></w:r>', "•"),
        ('<w:r><w:sym w:font="Other" w:char="F06F"/></w:r>', "\ufffd"),
        ('<w:r><w:sym w:font="Symbol" w:char="no"/></w:r>', "\ufffd"),
        (run("m\uf057", '<w:rFonts w:ascii="Symbol"/>'), "μΩ"),
        (run("a", '<w:rStyle w:val="Greek"/>'), "α"),
    ],
)
def test_symbols_are_what_their_font_draws(symbol, text):
    assert read(packed(paragraph(run("5 "), symbol, run("g")), styles=STYLES)).text == f"5 {text}g"


@pytest.mark.parametrize(("restart", "numbers"), [(0, "1 2 3"), (1, "1 2 1"), (2, "1 1 1"), (7, "1 1 1")])
def test_a_level_restarts_after_the_level_that_it_names(restart, numbers):
    numbering = (
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"/><w:lvl w:ilvl="1"/><w:lvl w:ilvl="2">'
        f'<w:start w:val="1"/><w:lvlRestart w:val="{restart}"/><w:lvlText w:val="%3"/></w:lvl>'
        '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    body = "".join(
        paragraph(properties=f'<w:numPr><w:ilvl w:val="{at}"/><w:numId w:val="1"/></w:numPr>')
        for at in (2, 1, 2, 0, 2)
    )
    assert read(packed(body, numbering=numbering)).text.split() == numbers.split()


def embedding(name, content, content_type="", times=1):
    chunk = '<w:altChunk xmlns:r="links" r:id="c"/>' * times
    body = paragraph(run("Before")) + chunk + paragraph(run("After"))
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", f"<w:document {NAMESPACES}>{body}</w:document>")
        link = f'<Relationship Id="c" Type="types/aFChunk" Target="/word/{name}"/>'
        archive.writestr("word/_rels/document.xml.rels", f"<Relationships>{link}</Relationships>")
        override = f'<Override PartName="/word/{name}" ContentType="{content_type}"/>'
        archive.writestr("[Content_Types].xml", f"<Types>{override}</Types>")
        if content is not None:
            archive.writestr(f"word/{name}", content)
    return stream.getvalue()


def web_archive(encoding, page):
    return (
        b'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n--b\r\n'
        b'Content-Type: text/html; charset="iso-8859-15"\r\n'
        b"Content-Transfer-Encoding: %b\r\n\r\n%b\r\n--b--\r\n" % (encoding, page)
    )


@pytest.mark.parametrize(
    ("name", "content", "content_type"),
    [
        ("a.dat", "<p>Main <b>œuvre</b></p>".encode(), "text/html"),
        ("a.txt", "Main œuvre\r\n".encode("utf-16"), ""),
        ("a.mht", web_archive(b"quoted-printable", b"<p>Main =BDu=\r\nvre</p>"), "message/rfc822"),
        ("a.mht", web_archive(b"base64", base64.b64encode(b"<p>Main \xbduvre</p>")), ""),
        ("a.docx", packed(paragraph(run("Main œuvre"))), ""),
    ],
    ids=["html", "text", "quoted", "base64", "docx"],
)
def test_an_embedded_file_is_read_in_its_place(name, content, content_type):
    assert read(embedding(name, content, content_type)).text == "Before\nMain œuvre\nAfter"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.rtf", rb"{\rtf1 Fees}", "it is RTF"),
        ("a.html", None, "it is not in the file"),
        ("a.docx", b"PK\x03\x04", "it is cut short or damaged"),
        ("a.mht", b"Fees", "it is a web archive with no page"),
    ],
)
def test_an_embedded_file_that_cannot_be_read_is_reported(name, content, cause):
    document, rejection = docx.read(input_file(embedding(name, content), "a.docx", "a.docx"))
    assert document.text == "Before\nAfter"
    assert rejection == Rejection(
        "a.docx",
        f"some embedded text cannot be read: word/{name} ({cause}). The rest was read. "
        "Open it in Word and save it again.",
    )


def test_embedded_files_share_the_limits():
    with pytest.raises(UnreadableError, match="over the limit of 128 MB"):
        read(embedding("a.docx", embedding("a.bin", bytes(10**7), times=4), times=4))
    data = packed(paragraph(run("Fees")))
    for _ in range(5):
        data = embedding("a.docx", data)
    _, rejection = docx.read(input_file(data, "a.docx", "a.docx"))
    assert "embedded more than 4 levels deep" in rejection.reason
