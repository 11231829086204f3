import datetime
import gzip
import io
import json
import textwrap
from concurrent.futures import ThreadPoolExecutor
from xml.sax.saxutils import escape

import pytest
from fpdf import FPDF
from PIL import Image
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph, SimpleDocTemplate, Table

import supergram
from supergram.model.errors import UnreadableError
from supergram.model.rejection import Rejection
from supergram.reading.formats import pdf
from supergram.reading.input_file import InputFile
from supergram.reading.pages.hyphens import join_lines

PROSE = (
    "The harbour master shall keep a register of every vessel that lies at a public berth and shall "
    "send a copy of that register to the port authority before the end of each month together with "
    "a statement of the mooring fees that remain unpaid and of the steps taken to recover them from "
    "the owner or the agent of the vessel in accordance with the published scale of harbour dues."
)


def read(data):
    return list(pdf.read(InputFile(io.BytesIO(data), "act.pdf", "acts/act.pdf")))


def lines(data):
    return read(data)[0].text.split("\n")


def drawn(*pages, title="", **options):
    """Each page is a list of (x, y from the top, text), or a function that draws."""
    canvas = Canvas(stream := io.BytesIO(), pagesize=A4, **options)
    canvas.setTitle(title)
    for page in pages:
        canvas.setFont("Courier", 10)
        for item in page:
            if callable(item):
                item(canvas)
            else:
                canvas.drawString(item[0], A4[1] - item[1], item[2])
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def column(texts, x=50, y=100):
    return [(x, y + 12 * row, text) for row, text in enumerate(texts)]


def picture(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (20, 20))), 0, 0, *A4)


def marked_up(*paragraphs):
    style = ParagraphStyle("body", fontSize=10, leading=12, spaceAfter=6)
    SimpleDocTemplate(stream := io.BytesIO()).build(
        [Paragraph(one, style) if isinstance(one, str) else one for one in paragraphs]
    )
    return stream.getvalue()


def test_lines_join_into_paragraphs_but_headings_and_labels_start_a_line():
    texts = ["Article 4", "Register of vessels", f"1. {PROSE}", "(a) the name; and", "(b) the flag."]
    assert lines(marked_up(*texts)) == texts


@pytest.mark.parametrize("order", ["columns", "rows", "backwards"])
@pytest.mark.parametrize("count", [2, 3])
def test_columns_are_read_in_turn_whatever_the_order_in_the_file(order, count):
    wrapped = textwrap.wrap(PROSE, 76 // count)
    length = -(-len(wrapped) // count)
    items = [
        item
        for at in range(count)
        for item in column(wrapped[at * length : (at + 1) * length], x=40 + at * 510 // count)
    ]
    keys = {"columns": lambda item: item[0], "rows": lambda item: item[1], "backwards": lambda item: -item[0]}
    heading = (150, 60, "Rules on the use of public berths in the harbour")
    assert lines(drawn([heading, *sorted(items, key=keys[order])])) == [heading[2], PROSE]


def test_a_hanging_label_stays_in_its_own_column():
    wrapped = textwrap.wrap(PROSE, 34)
    page = [(40, 100, "(1)"), *column(wrapped, x=70), (310, 100, "(2)"), *column(wrapped, x=340)]
    assert lines(drawn(page)) == [f"(1) {PROSE}", f"(2) {PROSE}"]


def test_a_paragraph_runs_on_past_headers_page_numbers_and_footnotes():
    def note(canvas):
        canvas.setFont("Courier", 7)
        canvas.drawString(50, 90, "(1) See the scale of dues.")

    wrapped = textwrap.wrap(PROSE, 60)
    first = [(50, 40, "Harbour Rules"), *column(wrapped[:3], y=700), (290, 810, "- 1 -"), note]
    second = [(450, 40, "Harbour Rules"), *column(wrapped[3:]), (290, 810, "- 2 -")]
    assert lines(drawn(first, second)) == [PROSE, "(1) See the scale of dues."]


def test_an_article_at_the_top_of_every_page_is_no_header():
    pages = [[(50, 60, f"Article {n}"), (50, 100, f"It costs {n} euros.")] for n in (1, 2)]
    assert lines(drawn(*pages)) == ["Article 1", "It costs 1 euros.", "Article 2", "It costs 2 euros."]


def test_table_cells_end_a_line():
    cell = Paragraph("a berth that any vessel may use for a fee", ParagraphStyle("cell"))
    table = Table([["public berth", cell], ["mooring fee", "daily charge"]], colWidths=[120, 110])
    assert lines(marked_up(table)) == [
        "public berth",
        "a berth that any vessel may use for a fee",
        "mooring fee",
        "daily charge",
    ]


def test_footnote_calls_are_left_out():
    data = marked_up("The port authority<super>12</super> and the pilot (<super>3</super>), at berth B2.")
    assert lines(data) == ["The port authority and the pilot, at berth B2."]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_page_that_is_printed_sideways(angle):
    def sideways(canvas):
        canvas.translate(300, 400)
        canvas.rotate(angle)
        for x, y, text in column(textwrap.wrap(PROSE, 50), x=-150, y=0):
            canvas.drawString(x, -y, text)

    assert lines(drawn([sideways])) == [PROSE]


def test_a_watermark_is_dropped():
    def watermark(canvas):
        canvas.rotate(45)
        canvas.drawString(400, 100, "DRAFT")

    pages = [(50, 100, "Fees are due."), watermark], [(50, 100, "Pilots are exempt."), watermark]
    assert lines(drawn(*pages)) == ["Fees are due.", "Pilots are exempt."]


def test_broken_words_are_mended_by_the_spellings_of_the_document():
    broken = ["Any off-balance item in the regis-", "ter is to be reported as an off-", "balance item."]
    assert lines(drawn(column(broken))) == [
        "Any off-balance item in the register is to be reported as an off-balance item."
    ]


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        (["the har-", "bour"], "the harbour"),
        (["the har\xad", "bour"], "the harbour"),
        (["short-", "and long-term"], "short- and long-term"),
        (["a non-", "EU flag"], "a non-EU flag"),
        (["a 12-", "month term"], "a 12-month term"),
        (["cooperate, co-", "operate"], "cooperate, cooperate"),
        (["co-operate, co-", "operate"], "co-operate, co-operate"),
        (["a risk, based on risk-", "based rules"], "a risk, based on risk-based rules"),
        (["No 12/", "95"], "No 12/95"),
    ],
)
def test_hyphens_at_a_line_end(broken, mended):
    assert join_lines([broken]) == mended


def test_an_act_is_cited_by_its_heading_and_its_footer():
    heading = ["COUNCIL REGULATION (EU) 2031/77", "of 2 May 2031", "on berths"]
    page = [(50, 100 + 30 * row, text) for row, text in enumerate(heading)]
    [act] = read(drawn([*page, (50, 810, "ELI: http://data.europa.eu/eli/reg/2031/77/oj")]))
    assert (act.title, act.celex, act.eli, act.date) == (
        "COUNCIL REGULATION (EU) 2031/77 of 2 May 2031 on berths",
        "32031R0077",
        "http://data.europa.eu/eli/reg/2031/77/oj",
        datetime.date(2031, 5, 2),
    )


@pytest.mark.parametrize(
    ("stored", "title"),
    [("Port Code", "Port Code"), ("Microsoft Word - x.doc", "Harbour Rules"), ("rules_v2", "Harbour Rules")],
)
def test_a_file_name_is_no_title(stored, title):
    assert read(drawn([(50, 100, "Harbour Rules")], title=stored))[0].title == title


def test_a_scan_is_rejected_even_with_page_numbers():
    with pytest.raises(UnreadableError, match=r"no text layer on any of its 2 pages\. Run OCR on it first\."):
        read(drawn([picture], [picture, (290, 810, "2")]))


def test_scanned_pages_among_others_are_named_and_blank_ones_are_not():
    document, rejection = read(drawn([(50, 100, "Fees are due.")], [picture], [picture], [], [picture]))
    assert document.text == "Fees are due."
    assert rejection == Rejection(
        "acts/act.pdf", "it has no text layer on pages 2-3, 5. The rest was read. Run OCR on it first."
    )


def test_an_encrypted_file_is_rejected():
    with pytest.raises(UnreadableError, match=r"it is encrypted\. Save a copy without a password\."):
        read(drawn([(50, 100, "Fees are due.")], encrypt="secret"))


@pytest.mark.parametrize("damage", [lambda data: data[:-40], lambda data: data[:20] + data[-6:]])
def test_a_damaged_file_is_rejected(damage):
    with pytest.raises(UnreadableError, match="it is cut short or damaged"):
        read(damage(marked_up(PROSE)))


def test_threads_read_side_by_side():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lines, [marked_up(PROSE)] * 40)) == [[PROSE]] * 40


@pytest.mark.parametrize(
    ("name", "passage", "absent"),
    [
        ("CELEX_31998R1377_EN_TXT", "sugar sector, as last amended by Regulation (EC)", "Official Journal"),
        ("CELEX_31992R1637_EN_TXT", "price established on the basis of prices recorded", "Official Journal"),
        ("CELEX_32019R1935_EN_TXT", "\nArticle 2\nEntry into force and date of application\n", "L 301/"),
        ("EBA_guidelines_ICT_risk_SREP", "\n10. Competent authorities should", "ASSESSMENT UNDER SREP"),
        ("2016-1477_mar_guidelines_-_market_soundings", "function or body entrusted within", "\n5\n"),
    ],
)
def test_real_files(data, name, passage, absent):
    [document] = read((data / f"formats/pdf/{name}.pdf").read_bytes())
    assert passage in document.text
    assert absent not in document.text


def by_reportlab(paragraphs, columns):
    def margins(canvas, document):
        canvas.setFont("Times-Roman", 9)
        canvas.drawString(50, 805, "Consolidated Statutes of the Realm")
        canvas.drawCentredString(297, 30, f"Page {document.page}")

    width = 500 / columns
    frames = [Frame(50 + at * width, 55, width, 725) for at in range(columns)]
    template = PageTemplate(frames=frames, onPage=margins)
    style = ParagraphStyle("body", fontName="Times-Roman", fontSize=10, leading=12, spaceAfter=5, alignment=4)
    BaseDocTemplate(stream := io.BytesIO(), pageTemplates=[template]).build(
        [Paragraph(escape(text), style) for text in paragraphs]
    )
    return stream.getvalue()


def by_fpdf(paragraphs, columns):
    """Ragged, and with no space between paragraphs."""

    class Act(FPDF):
        def header(self):
            self.cell(0, 5, f"Consolidated Statutes of the Realm, page {self.page_no()}", align="C")
            self.ln(12)

    act = Act()
    act.core_fonts_encoding = "cp1252"
    act.set_font("Helvetica", size=9)
    act.add_page()
    with act.text_columns(ncols=columns, gutter=6, line_height=1.2) as flow:
        flow.write("\n".join(paragraphs))
    return bytes(act.output())


def top_terms(source):
    return set(supergram.extract(source, method="cps2").terms.column("term").to_pylist()[:100])


@pytest.fixture(scope="module")
def act(data):
    with gzip.open(data / "canada/acts-en.jsonl.gz", "rt", encoding="utf-8") as records:
        text = next(text for line in records if 120_000 < len(text := json.loads(line)["text"]) < 200_000)
    return text.encode("cp1252", "replace").decode("cp1252")


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("producer", [by_reportlab, by_fpdf])
def test_a_pdf_gives_the_terms_of_its_text(act, tmp_path, producer, columns):
    (path := tmp_path / "act.pdf").write_bytes(producer(act.splitlines(), columns))
    assert "Statutes of the Realm" not in read(path.read_bytes())[0].text
    shared = len(top_terms(supergram.read(path)) & top_terms(act))
    print(f"{shared} of the top 100 terms are shared")
    assert shared >= 90
