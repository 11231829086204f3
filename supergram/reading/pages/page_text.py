"""The steps from a PDF to its text. They run in a process of their own, so they import little."""

from typing import NamedTuple

from supergram.reading.pages.columns import columns_of
from supergram.reading.pages.geometry import Page, Run, usual_height
from supergram.reading.pages.hyphens import join_lines
from supergram.reading.pages.lines import lines_of, split_notes
from supergram.reading.pages.margins import strip_margins
from supergram.reading.pages.paragraphs import paragraphs_of
from supergram.reading.pages.text_layer import read_text_layer


class Content(NamedTuple):
    text: str
    margins: str
    title: str
    page_count: int
    scanned_pages: list[int]
    pages_with_lost_words: list[int]


def content_of(data: bytes) -> Content:
    pages, title, lost_words = read_text_layer(data)
    margins = "\n".join(strip_margins(pages))
    scanned = [number for number, page in enumerate(pages, 1) if page.is_picture and not any(page.layers)]
    return Content(_text_of(pages), margins, title, len(pages), scanned, lost_words)


def _text_of(pages: list[Page]) -> str:
    """One paragraph a line. Footnotes and sideways text come last, so that they cut no paragraph in two."""
    height = usual_height(run for page in pages for rows in page.layers for row in rows for run in row)
    body: list[list[Run]] = []
    asides: list[list[Run]] = []
    for page in pages:
        for rows in page.layers[:1]:
            for column in columns_of(rows):
                text, notes = split_notes(column, height)
                body.append(list(lines_of(text)))
                asides.append(list(lines_of(notes)))
        asides += (list(lines_of(rows)) for rows in page.layers[1:])
    return join_lines([*paragraphs_of(body), *paragraphs_of(asides)])
