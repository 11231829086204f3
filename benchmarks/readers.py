"""Time each reader on the files of the given folders, and PDF and wiki markup beside their peers."""

import argparse
import bz2
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import supergram
from benchmarks import markdown
from benchmarks.bare_pdfium import extract_text
from benchmarks.commands import SAMPLE, module_command
from benchmarks.measure import measure
from benchmarks.stopwatch import cpu_seconds
from supergram.reading.formats import FORMATS

_PDF_SECONDS, _PDF_STARTS = 4, 3
_READ = "import sys, supergram; list(supergram.read(*sys.argv[1:]))"


def best_cpu_seconds(work: Callable[[], object], runs: int = 3) -> float:
    return min(cpu_seconds(work) for _ in range(runs))


def read_all(paths: Sequence[Path]) -> list[str]:
    return [document.text for document in supergram.read(*paths)]


def reader_rows(paths: Sequence[Path]) -> list[list[str]]:
    by_format = defaultdict(list)
    for path in paths:
        by_format["mediawiki" if is_dump(path) else FORMATS.get(path.suffix.lower())].append(path)
    by_format.pop(None, None)
    rows = []
    for name, files in sorted(by_format.items(), key=str):
        megabytes = sum(path.stat().st_size for path in files) / 1e6
        words = sum(len(text.split()) for text in read_all(files))
        seconds = best_cpu_seconds(partial(read_all, files))
        rows.append(
            [
                str(name),
                f"{len(files)}",
                f"{megabytes:.1f}",
                f"{megabytes / seconds:.1f}",
                f"{words / seconds:,.0f}",
            ]
        )
    return rows


def pdf_rows(paths: Sequence[Path]) -> list[list[str]]:
    """Supergram and PDFium take turns. Supergram's time includes its reading process's."""
    works = partial(read_all, paths), partial(extract_text, paths)
    for work in works:
        work()
    warm: list[list[float]] = []
    while sum(map(sum, warm)) < _PDF_SECONDS:
        warm.append([cpu_seconds(work) for work in works])
    names = [str(path.resolve()) for path in paths]
    commands = [sys.executable, "-c", _READ, *names], module_command("benchmarks.bare_pdfium", *names)
    cold = [[measure(command).cpu_seconds for command in commands] for _ in range(_PDF_STARTS)]
    rows = []
    for label, rounds in {"After a warm-up": warm, "In a new process, with imports": cold}.items():
        ours, bare = map(fmean, zip(*rounds, strict=True))
        rows.append([label, f"{ours:.3f}", f"{bare:.3f}", f"{ours / bare:.2f}"])
    return rows


def is_dump(path: Path) -> bool:
    return "wiki" in path.name and path.suffix == ".bz2"


def wiki_rows(dumps: Sequence[Path]) -> list[list[str]]:
    import mwparserfromhell
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki

    from supergram.reading.wikitext import plain_text

    pages = []
    for path in dumps:
        with bz2.open(path) as dump:
            pages += [text for _, text, _ in extract_pages(dump, ("0",)) if text]
    strippers: dict[str, Callable[[str], str]] = {
        "Supergram": plain_text,
        "gensim filter_wiki": filter_wiki,
        "mwparserfromhell strip_code": lambda text: mwparserfromhell.parse(text).strip_code(),
    }
    megabytes = sum(len(page.encode()) for page in pages) / 1e6
    return [
        [name, f"{megabytes / best_cpu_seconds(partial(lambda strip: list(map(strip, pages)), strip)):.1f}"]
        for name, strip in strippers.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.readers", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    paths = [
        path for folder in parser.parse_args().folders for path in sorted(folder.rglob("*")) if path.is_file()
    ]
    rows = reader_rows([SAMPLE, *paths])
    print(markdown.table(["Reader", "Files", "MB", "MB per CPU second", "Words per CPU second"], rows))
    if pdfs := [path for path in paths if path.suffix.lower() == ".pdf"]:
        print(
            "\n" + markdown.table(["PDF", "Supergram, CPU s", "Bare PDFium, CPU s", "Ratio"], pdf_rows(pdfs))
        )
    if dumps := list(filter(is_dump, paths)):
        print("\n" + markdown.table(["Wiki markup", "MB per CPU second"], wiki_rows(dumps)))


if __name__ == "__main__":
    main()
