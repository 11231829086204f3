"""PDFium's own text of the given files, with no layout: the least that reading a PDF can cost."""

import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium


def extract_text(paths: Iterable[Path]) -> None:
    for path in paths:
        with closing(pdfium.PdfDocument(path.read_bytes())) as document:
            for number in range(len(document)):
                with closing(document[number]) as page, closing(page.get_textpage()) as text_page:
                    text_page.get_text_range()


if __name__ == "__main__":
    extract_text(map(Path, sys.argv[1:]))
