"""The steps from pages to text."""

from supergram.reading.pages.columns import columns_of
from supergram.reading.pages.geometry import Page, Run, usual_height
from supergram.reading.pages.hyphens import join_lines
from supergram.reading.pages.lines import lines_of, split_notes
from supergram.reading.pages.paragraphs import paragraphs_of


def text_of_pages(pages: list[Page]) -> str:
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
