"""How often a short record gets its language: `python -m benchmarks.languages DATA`."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
from lxml import etree

import supergram
from benchmarks import markdown
from supergram.language.data import supported_languages
from supergram.language.detection.passages import detect, prevailing
from supergram.language.tokens.scanner import scan

Texts = Iterable[tuple[str, str]]  # a language and a text


def _memory(data: Path) -> Texts:
    for variant in etree.parse(data / "memories/dgt-22019D1035.tmx").iter("tuv"):
        code = next(value for name, value in variant.items() if name.endswith("lang"))
        yield code[:2].lower(), "".join(variant.itertext())


def _acter(data: Path) -> Texts:
    for domain in ("equi", "wind"):
        for folder in data.glob(f"acter/*/{domain}/texts"):
            yield from ((folder.parts[-3], document.text) for document in supergram.read(folder))


def _gdpr(data: Path) -> Texts:
    for path in data.glob("eu24/*.xml"):
        yield from ((path.suffixes[-2][1:], document.text) for document in supergram.read(path))


def _shares(texts: Texts) -> dict[str, str]:
    """Each distinct sentence of 2 to 12 words is a record: alone, and in a corpus of its language."""
    records: dict[str, set[str]] = defaultdict(set)
    for code, text in texts:
        for sentence in re.split(r"\n|(?<=[.;:?!])\s", text):
            if 2 <= len(re.findall(r"[^\W\d]{2}\S*", sentence)) <= 12:
                records[code].add(sentence.strip())
    shares = {}
    for code, own in records.items():
        scanned = scan(pa.array(sorted(own)))
        right = (detect(*scanned, lean).languages.count(code) for lean in ("", prevailing(sorted(own))))
        shares[code] = " / ".join(f"{count / len(own):.2f}" for count in right)
    return shares


if __name__ == "__main__":
    columns = [_shares(read(Path(sys.argv[1]))) for read in (_memory, _acter, _gdpr)]
    rows = [[code, *(one.get(code, "") for one in columns)] for code in sorted(supported_languages())]
    print(markdown.table(["Language", "DGT", "ACTER", "GDPR"], rows))
