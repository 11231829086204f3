"""From the records of any collection to documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from supergram.language.naming import language_of_head
from supergram.model.errors import UnreadableError
from supergram.model.rejection import Rejection
from supergram.model.settings import Fields
from supergram.reading.citation import iso_date
from supergram.reading.document import Document
from supergram.reading.input_file import InputFile
from supergram.reading.memories.sides import Unit, documents_of

ROWS_ABOVE_HEADER = 50
_DETAILS = ("title", "celex", "eli", "date")

Row = Sequence[Any]


def plain_name(name: object) -> str:
    return str(name).strip().lstrip("\ufeff").casefold()


def text_field(fields: Fields) -> str:
    return plain_name(fields.text or "text")


def locate(names: Iterable[Any], fields: Fields) -> dict[str, Any]:
    """The name that holds each attribute of a Document. Letter case and stray spaces do not matter."""
    names = [name for name in names if name not in (None, "")]
    wanted = {"text": fields.text or "text", "id": fields.id or "id"} | {name: name for name in _DETAILS}
    found = {}
    for attribute, name in wanted.items():
        matches = [own for own in names if own == name] or [
            own for own in names if plain_name(own) == plain_name(name)
        ]
        is_needed = attribute == "text" or (attribute == "id" and fields.id)
        if len(matches) > 1 and attribute in ("text", "id"):
            raise UnreadableError(f'it has {len(matches)} fields named "{name}". Rename all but one.')
        if matches:
            found[attribute] = matches[0]
        elif is_needed:
            listed = ", ".join(f"{own!s:.40}" for own in names[:30]) or "none"
            raise UnreadableError(
                f'it has no field "{name}". Its fields are: {listed}. Pass --{attribute}-field.'
            )
    return found


def document_of(values: Mapping[str, Any], file: InputFile, unit: str, number: int) -> Document | Rejection:
    """`values` are by attribute, and `number` counts the `unit`, such as lines or rows, from 1."""
    text = values["text"]
    if isinstance(text, list) and all(isinstance(paragraph, str) for paragraph in text):
        text = "\n".join(text)
    if isinstance(text, list | dict | bytes):
        return Rejection(
            file.source, f"{unit} {number} holds {type(text).__name__} where its text should be."
        )
    text = text if isinstance(text, str) else _as_text(text) or ""
    name, title, celex, eli = (_as_text(values.get(key)) for key in ("id", "title", "celex", "eli"))
    date = iso_date(_as_text(values.get("date")))
    return Document(text, name or f"{file.name}:{number}", file.source, title, celex, eli, date)


def read_rows(rows: Iterator[tuple[int, Row] | Rejection], file: InputFile) -> Iterator[Document | Rejection]:
    """A table whose header may have a title and empty rows above it. Rows come with their numbers."""
    header = _find_header(rows, file.fields)
    body = _below(header, rows, file)
    if languages := language_columns(header, file.fields):
        units = (row if isinstance(row, Rejection) else unit_of(row[1], languages) for row in body)
        yield from documents_of(units, file)
        return
    columns = {attribute: header.index(name) for attribute, name in locate(header, file.fields).items()}
    for item in body:
        if isinstance(item, Rejection):
            yield item
        else:
            values = {attribute: item[1][at] for attribute, at in columns.items()}
            yield document_of(values, file, "row", item[0])


def is_header(row: Row, fields: Fields) -> bool:
    return text_field(fields) in map(plain_name, row) or bool(language_columns(row, fields))


def language_columns(header: Row, fields: Fields) -> dict[str, int]:
    """Of a table that has a column for each of several languages, and no field for the text."""
    if fields.text or text_field(fields) in map(plain_name, header):
        return {}
    columns: dict[str, int] = {}
    for at, head in enumerate(header):
        if language := language_of_head(str(head)):
            columns.setdefault(language, at)
    return columns if len(columns) > 1 else {}


def unit_of(row: Row, columns: dict[str, int]) -> Unit:
    """A table does not say which language is the source."""
    return Unit("", {language: _as_text(row[at]) or "" for language, at in columns.items()})


def _below(
    header: Row, rows: Iterator[tuple[int, Row] | Rejection], file: InputFile
) -> Iterator[tuple[int, Row] | Rejection]:
    """The rows that are filled, each at least as long as the header."""
    for item in rows:
        if isinstance(item, Rejection):
            yield item
            continue
        number, row = item
        if _is_blank(row) or row == header:
            continue
        if not _is_blank(row[len(header) :]):
            yield Rejection(
                file.source, f"row {number} has more cells than the header. Put its text in quotes."
            )
            continue
        yield number, [*row, *[None] * (len(header) - len(row))]


def _find_header(rows: Iterator[tuple[int, Row] | Rejection], fields: Fields) -> Row:
    """The first row that is one or, for the error message, the first of the widest."""
    widest: Row = []
    for item in islice(rows, ROWS_ABOVE_HEADER):
        row = [] if isinstance(item, Rejection) else item[1]
        if is_header(row, fields):
            return row
        widest = max(widest, [cell for cell in row if _as_text(cell)], key=len)
    if not widest:
        raise UnreadableError("it is empty.")
    return widest


def _is_blank(row: Row) -> bool:
    return not any(map(_as_text, row))


def _as_text(value: Any) -> str | None:
    if value is None or value != value:  # NaN is how pandas writes a missing value.
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip() or None
