"""PDF with a text layer."""

import re
from collections.abc import Iterator
from itertools import groupby

from supergram.errors import UnreadableError
from supergram.reading.citation import Citation
from supergram.reading.document import Document, Rejection
from supergram.reading.formats import InputFile
from supergram.reading.limits import read_whole
from supergram.reading.pages.layout import text_of_pages
from supergram.reading.pages.margins import strip_margins
from supergram.reading.pages.text_layer import read_text_layer
from supergram.reading.title_page import cite

_ELI = re.compile(r"ELI: ?(https?://\S+/eli/\S+)")
_CONSOLIDATED = re.compile(r"\b0?(\d{4}[A-Z]\d{4}) [—–-] [A-Z]{2} [—–-] (\d\d)\.(\d\d)\.(\d{4})")


def read(file: InputFile) -> Iterator[Document | Rejection]:
    pages, title = read_text_layer(read_whole(file.stream))
    margins = "\n".join(strip_margins(pages))
    scanned = [number for number, page in enumerate(pages, 1) if page.is_picture and not any(page.layers)]
    if not (text := text_of_pages(pages)):
        where = "its one page" if len(pages) == 1 else f"any of its {len(pages)} pages"
        raise UnreadableError(f"it has no text layer on {where}. Run OCR on it first.")
    yield _cite_margins(margins).completed_by(cite(text, title)).document(text, file)
    if scanned:
        where = f"page{'s' * (len(scanned) > 1)} {_ranges(scanned)}"
        yield Rejection(
            file.source, f"it has no text layer on {where}. The rest was read. Run OCR on it first."
        )


def _cite_margins(margins: str) -> Citation:
    """The Official Journal prints the ELI on every page, and a consolidated text its number."""
    eli, version = _ELI.search(margins), _CONSOLIDATED.search(margins)
    return Citation(celex=version.expand(r"0\1-\4\3\2") if version else None, eli=eli[1] if eli else None)


def _ranges(numbers: list[int]) -> str:
    groups = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    ranges = ([number for _, number in group] for _, group in groups)
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in ranges)
