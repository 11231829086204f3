import gzip
import io
import json
import zipfile

import pytest
from docx import Document as WordDocument

import supergram
from supergram.errors import UnreadableError
from supergram.reading.formats import InputFile, docx

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def read(data):
    [document] = docx.read(InputFile(io.BytesIO(data), "act.docx", "acts/act.docx"))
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


def top_terms(source):
    return set(supergram.extract(source, method="cps2").terms.column("term").to_pylist()[:100])


def test_a_docx_gives_the_terms_of_its_text(data, tmp_path):
    with gzip.open(data / "canada/acts-en.jsonl.gz", "rt", encoding="utf-8") as records:
        act = next(text for line in records if 120_000 < len(text := json.loads(line)["text"]) < 200_000)
    document = WordDocument()
    for line in act.splitlines():
        document.add_paragraph(line)
    document.save(path := tmp_path / "act.docx")
    shared = len(top_terms(supergram.read(path)) & top_terms(act))
    print(f"{shared} of the top 100 terms are shared")
    assert shared >= 90
