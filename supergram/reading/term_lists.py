"""A user's list of terms, as text, CSV, TSV, XLSX or TBX. docs/evaluation.md describes each form."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from io import BufferedReader
from itertools import chain, islice, repeat
from typing import Any, NamedTuple

from supergram.language.naming import language_of_head
from supergram.model.decision import ACCEPTED, DEPRECATED, UNDECIDED, Decision
from supergram.model.errors import UnreadableError, UsageError, reading_option
from supergram.model.rejection import Rejection
from supergram.model.user_terms import primary_language
from supergram.reading.containers import OLE_SIGNATURE, ZIP_SIGNATURE
from supergram.reading.decision_cells import decision_in, is_deprecated, unguarded
from supergram.reading.decoding import decode_lines
from supergram.reading.rows import NumberedRow, delimited_rows, sheets

_HEAD_ROWS = 30
_WORKBOOK_SIGNATURES = (ZIP_SIGNATURE, OLE_SIGNATURE)
_XML_START = re.compile(rb"[\xef\xbb\xbf\xfe\xff\s]*<(\?xml|!|martif|tbx)")
_TERM_HEADS = {"term", "terms", "t_term"}
_LANGUAGE_HEADS = {"language", "lang", "l_code"}
_OTHER_HEADS = re.compile("(.* )?terms?( .*)?|id|name|label|definition|notes?|decision|frequency|score")

_FLAGS = ("yes", "no", "true", "false", "y", "n", "x", "0", "1")

_Row = tuple[int, list[str]]


class ListedTerm(NamedTuple):
    term: str
    language: str | None
    verdict: bool | None


def read_term_list(path: str | os.PathLike[str], language: str | None = None) -> list[ListedTerm]:
    """The distinct terms, in the file's order. `language` keeps those in that language or in none."""
    rows = (row for row in read_list_rows(path) if row.decision != UNDECIDED)
    terms = dict.fromkeys(
        ListedTerm(row.term, row.language, row.decision == ACCEPTED if row.decision else None) for row in rows
    )
    return [term for term in terms if not language or term.language in (None, primary_language(language))]


def read_list_rows(path: str | os.PathLike[str]) -> list[Decision]:
    with reading_option(path) as stream:
        rows = [row for row in _rows(stream, os.fspath(path)) if row.term]
    if not any(row.decision != UNDECIDED or row.time for row in rows):
        raise UsageError(f"{path}: it holds no terms. Give one a line, or a table with a `term` column.")
    return rows


def _rows(stream: BufferedReader, path: str) -> Iterator[Decision]:
    start, extension = stream.peek(200)[:200], os.path.splitext(path)[1].lower()
    if start.startswith(_WORKBOOK_SIGNATURES):
        return _workbook_terms(stream)
    if start and extension == ".xlsx":
        raise UnreadableError("it is not an XLSX workbook. Give it its true extension.")
    if _XML_START.match(start.replace(b"\0", b"")):
        from supergram.reading.tbx_terms import tbx_terms

        return (_tbx_term(*found) for found in tbx_terms(stream))
    if extension in (".csv", ".tsv", ".tab"):
        return _table_terms(delimited_rows(stream, path, lambda row: _is_header(_cells(row))))
    # In plain text a comma is part of the term.
    return _table_terms(enumerate((line.split("\t") for line in decode_lines(stream)), 1))


def _tbx_term(term: str, code: str, status: str, definition: str, concept: int) -> Decision:
    if not is_language_code(code):
        raise UnreadableError(f"`{term}` has the language `{code}`. Export it with codes, such as `en`.")
    decision = DEPRECATED if is_deprecated(status) else None
    return Decision(term, primary_language(code), decision, definition=definition, concept=concept)


def _workbook_terms(stream: BufferedReader) -> Iterator[Decision]:
    """Every sheet with a header, or else the first that is filled: the others are likely to be notes."""
    try:
        tables = [list(rows) for _, rows in sheets(stream)]
    except (zipfile.BadZipFile, zlib.error, KeyError, SyntaxError, ValueError) as error:
        raise UnreadableError("it is damaged, or not an XLSX workbook. Save it again as XLSX.") from error
    heads = [(table, head) for table in tables if (head := list(islice(_filled(table), _HEAD_ROWS)))]
    above = 0  # Concepts are numbered through all sheets.
    for table, _ in [pair for pair in heads if _header_place(pair[1]) is not None] or heads[:1]:
        yield from (row._replace(concept=row.concept and row.concept + above) for row in _table_terms(table))
        above += len(table)


def _table_terms(table: Iterable[NumberedRow | Rejection]) -> Iterator[Decision]:
    rows = _filled(table)
    head = list(islice(rows, _HEAD_ROWS))
    if (place := _header_place(head)) is not None:
        yield from _headed_terms(head[place][1], chain(head[place + 1 :], rows))
    elif head:
        head = _below_titles(head)
        _check_first_column(head)
        first = min(next(at for at, cell in enumerate(cells) if cell) for _, cells in head)
        yield from (Decision(" ".join(_at(cells, first).split())) for _, cells in chain(head, rows))


def _headed_terms(header: list[str], rows: Iterable[_Row]) -> Iterator[Decision]:
    names = [cell.lower() for cell in header]
    columns: dict[int, str | None] = {at: None for at, name in enumerate(names) if name in _TERM_HEADS}
    if len(columns) > 1:
        raise UnreadableError("several columns are headed `term`. Head each with its language, such as `en`.")
    by_language = {at: code for at, name in enumerate(names) if (code := language_of_head(name))}
    columns = dict(by_language) if len(by_language) > 1 or not columns else columns
    language = next((at for at, name in enumerate(names) if name in _LANGUAGE_HEADS), None)
    for number, cells in rows:
        if "decision" in names and "decision" in (lower := [c.lower() for c in cells]) and _is_header(cells):
            # Files that were joined end to end need not have the same columns.
            yield from _headed_terms(lower, rows) if lower != names else ()
        elif cells != header or _width(header) == 1:
            own = primary_language(_at(cells, language))
            if own and not is_language_code(own):
                raise UnreadableError(f"row {number} has the language `{own}`. Write a code, such as `en`.")
            by_name = dict(zip(names, chain(cells, repeat("")), strict=False))
            said = decision_in(by_name, number)._replace(concept=0 if "decision" in names else number)
            for place, (at, code) in enumerate(columns.items()):
                term = said._replace(term=unguarded(_at(cells, at)), language=code or own)
                # The plain columns of a row are about its own language, or else its first.
                is_own = code in (None, own) if own else not place
                if term.term and "decision" not in names:
                    yield from _with_companions(term, by_name, "" if is_own else f" ({code})")
                else:
                    yield term


def _with_companions(term: Decision, cells: dict[str, str], suffix: str) -> Iterator[Decision]:
    """What `export` wrote has each term's definition, and the forms that are deprecated for it."""
    yield term._replace(definition=unguarded(cells.get(f"definition{suffix}", "")))
    for form in filter(None, map(unguarded, cells.get(f"deprecated{suffix}", "").split(";"))):
        if form.lower() not in _FLAGS:
            yield term._replace(term=form, decision=DEPRECATED, use_instead=term.term, definition="")


def _header_place(head: list[_Row]) -> int | None:
    """A list may hold the word "term", so a header must come first or be set off from its titles."""
    for place, (number, cells) in enumerate(head):
        if _is_header(cells) and not _repeats_labels(cells, head[place + 1 :]):
            if all(_width(above) < _width(cells) for _, above in head[:place]):
                return place
            if head[place - 1][0] < number - 1 and (place <= 3 or _width(cells) > 1):
                return place
    return None


def _is_header(cells: list[str]) -> bool:
    names = [cell.lower() for cell in cells]
    codes = sum(bool(language_of_head(name)) for name in names)
    return not _TERM_HEADS.isdisjoint(names) or codes > 1 or (codes == 1 and bool(_heads_among(names)))


def _heads_among(cells: list[str]) -> list[str]:
    return [cell for cell in cells if _OTHER_HEADS.fullmatch(cell.lower())]


def _repeats_labels(cells: list[str], below: list[_Row]) -> bool:
    """Whether what looks like a heading is a value of its column, as in `levy,term` above `duty,term`."""
    return any(
        cells[at] == _at(other, at)
        for at in range(1, len(cells))
        if _heads_among([cells[at]])
        for _, other in below
        if other != cells and _at(other, 0).lower() != cells[0].lower()
    )


def _below_titles(head: list[_Row]) -> list[_Row]:
    """Drops the lone cells above a table of several columns."""
    wide = [place for place, (_, cells) in enumerate(head) if _width(cells) > 1]
    return head[wide[0] :] if wide and len(wide) == len(head) - wide[0] > wide[0] else head


def _check_first_column(head: list[_Row]) -> None:
    number, cells = head[0]
    is_headed = _heads_among(cells) or any(map(language_of_head, cells))
    has_header = is_headed and not _repeats_labels(cells, head[1:])
    is_numbered = len(head) > 1 and not any(
        re.search(r"[^\W\d]", row[0]) or not row[0] for _, row in head[1:]
    )
    firsts, seconds = ({_at(row, column) for _, row in head} for column in (0, 1))
    is_label = "" not in firsts and 3 * len(firsts) <= len(seconds)
    if _width(cells) > 1 and (has_header or is_numbered or is_label):
        raise UnreadableError(
            f"row {number} ({', '.join(cells)[:80]}) does not say which column holds the terms. "
            "Head that column `term`."
        )


def _filled(table: Iterable[NumberedRow | Rejection]) -> Iterator[_Row]:
    for row in table:
        if isinstance(row, Rejection):
            raise UnreadableError(row.reason)
        if any(cells := _cells(row[1])):
            yield row[0], cells


def _cells(row: list[Any]) -> list[str]:
    """A file that was joined to another has its byte order mark in mid-file."""
    texts = (("" if cell is None else str(cell)).replace("\ufeff", "").strip() for cell in row)
    return [text if _is_tidy(text) else "\n".join(map(_spaced, text.splitlines())) for text in texts]


def _is_tidy(text: str) -> bool:
    return text.isprintable() and "  " not in text


def _spaced(line: str) -> str:
    return " ".join(line.split())


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _at(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def is_language_code(code: str) -> bool:
    return bool(re.fullmatch("[a-z]{2,3}", primary_language(code) or "und"))
