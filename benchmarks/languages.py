"""How often a short record gets its language: `python -m benchmarks.languages DATA`."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
from lxml import etree

import supergram
from supergram.language.data import supported_languages
from supergram.language.detection.passages import detect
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


def _row(texts: Texts) -> list[str]:
    """Each distinct sentence of 2 to 12 words is a record."""
    records: dict[str | None, set[str]] = defaultdict(set)
    for code, text in texts:
        for sentence in re.split(r"\n|(?<=[.;:?!])\s", text):
            if 2 <= len(re.findall(r"[^\W\d]{2}\S*", sentence)) <= 12:
                records[code if code in supported_languages() else None].add(sentence.strip())
    shares = {
        code: f"{detect(*scan(pa.array(list(own)))).languages.count(code) / len(own):.2f}"
        for code, own in records.items()
    }
    return [shares.get(code, "") for code in (*supported_languages(), None)]


if __name__ == "__main__":
    print("Texts", *supported_languages(), "Others", sep=" | ")
    for name, read in (("DGT", _memory), ("ACTER", _acter), ("GDPR", _gdpr)):
        print(name, *_row(read(Path(sys.argv[1]))), sep=" | ")
