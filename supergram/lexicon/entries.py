"""Read the lexicons that tools/build_parts_of_speech.py writes.

A row is a word, a tab, seven digits that weigh its parts of speech, and the edit that gives its
singular if that differs: "bodies<TAB>9000000 3y" drops three letters and adds "y".
Rows such as "-tion" hold the weights for unknown words with that ending.
"""

import gzip
from functools import cache
from pathlib import Path

_LANGUAGES = Path(__file__).parent.parent / "languages"
_COMPOUNDING = ("de", "nl")
_SHORTEST_MODIFIER = 3
# Shorter words end too many others by chance.
_SHORTEST_HEAD = 5
_LONGEST_HEAD = 24


@cache
def entries(language: str) -> dict[str, str]:
    """Each word's row after the tab. Empty if the language has no lexicon."""
    path = _LANGUAGES / language / "parts_of_speech.tsv.gz"
    if not language.isalpha() or not path.exists():
        return {}
    cells = iter(gzip.decompress(path.read_bytes()).decode().replace("\n", "\t").split("\t"))
    return dict(zip(cells, cells, strict=False))


def known_head(word: str, language: str) -> str:
    """The word if it is listed, else the longest listed last part of a compound, else ""."""
    known = entries(language)
    if word in known:
        return word
    if language in _COMPOUNDING:
        for start in range(
            max(_SHORTEST_MODIFIER, len(word) - _LONGEST_HEAD), len(word) - _SHORTEST_HEAD + 1
        ):
            entry = known.get(word[start:])
            # The last weight is that of a name, and names head no compounds.
            if entry and entry[6] < "5":
                return word[start:]
    return ""
