"""Writes the same texts in each format that Supergram reads."""

import csv
import json
from collections.abc import Callable
from html import escape
from pathlib import Path

_PAGE_LINES, _LINE_CHARACTERS = 60, 100
_CELL_CHARACTERS = 30_000  # Excel holds little more.

Writer = Callable[[Path, list[str]], object]


def _lines(texts: list[str]) -> list[str]:
    return [line for text in texts for line in text.splitlines() if line.strip()]


def _records(texts: list[str]) -> list[dict[str, str]]:
    return [{"id": str(number), "text": text} for number, text in enumerate(texts)]


def _text(render: Callable[[list[str]], str]) -> Writer:
    return lambda path, texts: path.write_text(render(texts), encoding="utf-8")


def _paragraphs(root: str) -> Writer:
    return _text(
        lambda texts: f"<{root}>{''.join(f'<p>{escape(line)}</p>' for line in _lines(texts))}</{root}>"
    )


def _dump(texts: list[str]) -> str:
    page = "<page><title>{id}</title><ns>0</ns><id>{id}</id><revision><text>{}</text></revision></page>"
    pages = (page.format(escape(record["text"]), id=record["id"]) for record in _records(texts))
    return f"<mediawiki>{''.join(pages)}</mediawiki>"


def _csv(path: Path, texts: list[str]) -> None:
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])


def _parquet(path: Path, texts: list[str]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.Table.from_pylist(_records(texts)), path)


def _xlsx(path: Path, texts: list[str]) -> None:
    import xlsxwriter

    whole = "\n".join(texts)
    with xlsxwriter.Workbook(path) as workbook:
        cells = (whole[at : at + _CELL_CHARACTERS] for at in range(0, len(whole), _CELL_CHARACTERS))
        workbook.add_worksheet().write_column(0, 0, ["text", *cells])


def _docx(path: Path, texts: list[str]) -> None:
    import docx

    document = docx.Document()
    last = document.add_paragraph()  # Appending would search the whole body each time.
    for line in _lines(texts):
        last.insert_paragraph_before(line)
    document.save(str(path))


def _pdf(path: Path, texts: list[str]) -> None:
    from textwrap import wrap

    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(str(path))
    lines = [piece for line in _lines(texts) for piece in wrap(" ".join(line.split()), _LINE_CHARACTERS)]
    for start in range(0, len(lines), _PAGE_LINES):
        page = canvas.beginText(50, 790)
        page.setFont("Helvetica", 10)
        page.textLines(lines[start : start + _PAGE_LINES])
        canvas.drawText(page)
        canvas.showPage()
    canvas.save()


# By extension.
WRITERS: dict[str, Writer] = {
    "txt": _text("\n".join),
    "md": _text(lambda texts: "\n\n".join(_lines(texts))),
    "html": _paragraphs("html"),
    "xml": _paragraphs("act"),
    "wiki.xml": _text(_dump),
    "json": _text(lambda texts: json.dumps(_records(texts))),
    "jsonl": _text(lambda texts: "\n".join(map(json.dumps, _records(texts)))),
    "csv": _csv,
    "parquet": _parquet,
    "xlsx": _xlsx,
    "docx": _docx,
    "pdf": _pdf,
}
