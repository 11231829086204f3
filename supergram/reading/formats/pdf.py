"""PDF with a text layer."""

import re
from collections.abc import Iterator
from itertools import groupby

from supergram.model.errors import UnreadableError
from supergram.model.rejection import Rejection
from supergram.reading.citation import Citation
from supergram.reading.document import Document
from supergram.reading.input_file import InputFile
from supergram.reading.limits import pdf_allowance, read_whole
from supergram.reading.pages.isolation import run_isolated
from supergram.reading.pages.page_text import Content, content_of
from supergram.reading.title_page import cite

_ELI = re.compile(r"ELI: ?(https?://\S+/eli/\S+)")
_CONSOLIDATED = re.compile(r"\b0?(\d{4}[A-Z]\d{4}) [—–-] [A-Z]{2} [—–-] (\d\d)\.(\d\d)\.(\d{4})")


def read(file: InputFile) -> Iterator[Document | Rejection]:
    data = read_whole(file.stream)
    content = run_isolated(content_of, data, pdf_allowance(len(data)))
    if not content.text:
        where = "its one page" if content.page_count == 1 else f"any of its {content.page_count} pages"
        raise UnreadableError(f"it has no text layer on {where}. Run OCR on it first.")
    citation = _cite_margins(content.margins).completed_by(cite(content.text, content.title))
    yield citation.document(content.text, file)
    if losses := _losses(content):
        yield Rejection(file.source, f"{', and '.join(losses)}. The rest was read. Run OCR on it first.")


def _losses(content: Content) -> list[str]:
    causes = {
        "it has no text layer": content.scanned_pages,
        "its fonts do not say which letters they draw in some words": content.pages_with_lost_words,
    }
    return [f"{cause} on page{'s' * (len(at) > 1)} {_ranges(at)}" for cause, at in causes.items() if at]


def _cite_margins(margins: str) -> Citation:
    """The Official Journal prints the ELI on every page, and a consolidated text its number."""
    eli, version = _ELI.search(margins), _CONSOLIDATED.search(margins)
    return Citation(celex=version.expand(r"0\1-\4\3\2") if version else None, eli=eli[1] if eli else None)


def _ranges(numbers: list[int]) -> str:
    groups = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    ranges = ([number for _, number in group] for _, group in groups)
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in ranges)
