"""Defined terms against those that the drafters of Canada's acts and regulations marked."""

import gzip
import json
import re
import sys
from pathlib import Path

from supergram.legal.glossary.definitions import find_definitions

_SPACE = re.compile(r"[^\S\n ]")


def score(folder: Path, *, language: str = "en", plain_spaces: bool = False) -> tuple[float, float]:
    """Precision and recall of (document, term) pairs, ignoring case and the kind of space."""
    found, gold = set(), set()
    for path in sorted(folder.glob(f"*-{language}.jsonl.gz")):
        marked = path.with_name(path.name.replace(".jsonl.gz", "-defined.tsv"))
        gold |= {_pair(*row.split("\t")) for row in marked.read_text(encoding="utf-8").splitlines()[1:]}
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for document in map(json.loads, lines):
                text = _SPACE.sub(" ", document["text"]) if plain_spaces else document["text"]
                found |= {_pair(document["id"], row.term) for row in find_definitions(text, language)}
    right = len(found & gold)
    return right / len(found), right / len(gold)


def _pair(document: str, term: str) -> tuple[str, str]:
    return document, " ".join(term.lower().split())


if __name__ == "__main__":
    for plain in (False, True):
        precision, recall = score(Path(sys.argv[1]), plain_spaces=plain)
        print(f"Definitions{', with plain spaces' * plain}: precision {precision:.3f}, recall {recall:.3f}")
