"""Build supergram/language/data/<code>/nouns.tsv.gz. LICENCES.md in that folder lists the sources.

    pip install german-nouns wordfreq
    apt install hunspell-fr-classical
    python -m tools.build_nouns --hunspell /usr/share/hunspell de fr

supergram/language/lexicon/nouns.py describes the format.
"""

import argparse
import gzip
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from wordfreq import get_frequency_dict

from tools.edits import edit_from
from tools.german_nouns import german_nouns

Sense = tuple[str, str, str]  # lemma, gender, plural
UNKNOWN = "-"


def german() -> Iterator[Sense]:
    for noun in german_nouns():
        if noun.gender or noun.plural == noun.lemma:
            yield noun.lemma, noun.gender or "p", noun.plural


def french(hunspell: Path) -> Iterator[Sense]:
    """A noun such as "directeur" has no gender there, since its entry makes the feminine too."""
    for line in (hunspell / "fr.dic").read_text(encoding="utf-8").splitlines():
        entry, *tags = line.split()
        word = entry.partition("/")[0]
        if "po:nom" in tags and word.isalpha() and word.islower():
            yield word, UNKNOWN if "is:epi" in tags else "f" if "is:fem" in tags else "m", ""


def write(language: str, senses: Iterable[Sense]) -> None:
    frequencies = get_frequency_dict(language)
    by_lemma = defaultdict(set)
    for lemma, gender, plural in senses:
        if lemma.casefold() in frequencies or plural.casefold() in frequencies:
            by_lemma[lemma].add((gender, plural))
    rows = []
    for lemma, own in sorted(by_lemma.items()):
        genders, plurals = {gender for gender, _ in own}, {plural for _, plural in own if plural}
        entry = genders.pop() if len(genders) == 1 else UNKNOWN
        if len(plurals) == 1:
            entry += edit_from(lemma, plurals.pop())
        rows.append(f"{lemma}\t{entry}\n")
    path = Path(__file__).parent.parent / "supergram/language/data" / language / "nouns.tsv.gz"
    path.write_bytes(gzip.compress("".join(rows).encode(), mtime=0))
    print(f"{language}: {len(rows)} nouns, {path.stat().st_size} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the lists of genders and plurals.")
    parser.add_argument("languages", nargs="+", choices=["de", "fr"])
    parser.add_argument("--hunspell", type=Path, default=Path("/usr/share/hunspell"))
    options = parser.parse_args()
    for language in options.languages:
        write(language, german() if language == "de" else french(options.hunspell))


if __name__ == "__main__":
    main()
