"""CSV and XLSX: one row for each concept, with its equivalents to the right."""

import csv
import io
from collections.abc import Iterator
from typing import BinaryIO

from supergram.model.errors import SupergramError
from supergram.termbase.exports.entries import Entry
from supergram.termbase.exports.glossary import Glossary, date_of, status_of, writable

Cell = str | int | float
# Each column, and its width in XLSX.
_COLUMNS = {"term": 36, "language": 10, "status": 21, "variants": 26, "abbreviation": 14, "stands for": 22}
_COLUMNS |= {"definition": 70, "definition source": 36, "context": 70, "context source": 36}
_COLUMNS |= {"frequency": 11, "documents": 12, "score": 8, "list": 16}
_COLUMNS |= {"id": 20, "part of speech": 14, "date": 12, "subject field": 20, "client": 16}
_COLUMNS |= {"synonyms": 26, "deprecated": 26, "note": 36, "reviewer": 16, "gender": 11}
_FOR_EQUIVALENTS: tuple[str, ...] = (
    "variants",
    "abbreviation",
    "definition",
    "definition source",
    "context",
    "context source",
)
_FOR_EQUIVALENTS += ("part of speech", "synonyms", "deprecated", "note", "gender")
_MOST_ROWS, _LONGEST_CELL = 1_048_575, 32_000  # Excel's limits.
_CUT = " […cut at Excel's limit. The TBX export has it all.]"


def write_csv(glossary: Glossary, stream: BinaryIO) -> None:
    """With the byte order mark by which Excel knows UTF-8."""
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
    header, rows = _table(glossary)
    csv.writer(text).writerows([header, *([_inert(cell) for cell in row] for row in rows)])
    text.detach()


def write_xlsx(glossary: Glossary, stream: BinaryIO) -> None:
    import xlsxwriter

    if len(glossary.concepts) > _MOST_ROWS:
        raise SupergramError(
            f"{len(glossary.concepts):,} entries are more than a sheet holds. Use --top, or TBX."
        )
    header, rows = _table(glossary)
    # XlsxWriter would hide a failed write behind an error of its own, and leave its zip file open.
    with xlsxwriter.Workbook(packed := io.BytesIO(), {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Terms")
        sheet.write_row(0, 0, header, workbook.add_format({"bold": True, "bottom": 1}))
        for column, name in enumerate(header):
            sheet.set_column(column, column, _COLUMNS.get(name, 36))
        for number, row in enumerate(rows, 1):
            for column, cell in enumerate(row):
                if cell != "":  # `write` would take "=…" for a formula.
                    (sheet.write_string if isinstance(cell, str) else sheet.write_number)(
                        number, column, cell
                    )
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(glossary.concepts), len(header) - 1)
    stream.write(packed.getvalue())


def _table(glossary: Glossary) -> tuple[list[str], Iterator[list[Cell]]]:
    own = [
        name
        for name in _COLUMNS
        if name != "list" or any(concept[0].document for concept in glossary.concepts)
    ]
    languages = list(dict.fromkeys(entry.language for concept in glossary.concepts for entry in concept))
    paired = sorted({entry.language for concept in glossary.concepts for entry in concept[1:]})
    # Term bases know a column of terms by its heading, a bare language code.
    beside = {code: (code, "term") for code in languages if len(languages) > 1}
    beside |= {f"{name} ({code})": (code, name) for code in paired for name in _FOR_EQUIVALENTS}

    def rows() -> Iterator[list[Cell]]:
        for name, concept in zip(glossary.ids, glossary.concepts, strict=True):
            cells = {entry.language: _cells(glossary, entry) | {"id": name} for entry in concept}
            first = cells[concept[0].language]
            yield [
                *(first[column] for column in own),
                *(cells.get(code, {}).get(column, "") for code, column in beside.values()),
            ]

    return [*own, *beside], rows()


def _cells(glossary: Glossary, entry: Entry) -> dict[str, Cell]:
    context, source = glossary.example(entry) or ("", "")
    texts = {
        "term": entry.term,
        "language": entry.language,
        "status": status_of(entry),
        "variants": "; ".join(entry.variants),
        "abbreviation": "; ".join(entry.abbreviations),
        "stands for": "; ".join(entry.expansions),
        "definition": "\n".join(definition.text for definition in entry.definitions),
        "definition source": "\n".join(map(glossary.cite, entry.definitions)),
        "context": context,
        "context source": source,
        "list": entry.document or "",
        "part of speech": entry.part_of_speech,
        "gender": entry.gender or "",
        "date": date_of(entry).isoformat(),
        "subject field": glossary.subject,
        "client": glossary.client,
        "synonyms": "; ".join(entry.synonyms),
        "deprecated": "; ".join(entry.deprecated),
        "note": entry.decision.note if entry.decision else "",
        "reviewer": entry.decision.reviewer if entry.decision else "",
    }
    cells = {
        name: writable(text[:_LONGEST_CELL]) + _CUT * (len(text) > _LONGEST_CELL)
        for name, text in texts.items()
    }
    return {
        **cells,
        "frequency": entry.frequency,
        "documents": entry.documents,
        "score": round(entry.score, 4),
    }


def _inert(cell: Cell) -> Cell:
    """A spreadsheet would run what starts with one of these as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
