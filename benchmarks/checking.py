"""Plants faults of each kind in real texts, and counts those that `check` finds at the right provision."""

import argparse
import csv
import logging
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import supergram
from benchmarks import markdown
from supergram.model.finding import KINDS

TEXTS = (
    *(f"eu24/32016R0679.{code}.xml" for code in ("en", "fr", "de", "nl")),
    *(
        f"eurlex/{name}.html"
        for name in ("02015L2366-20240408.en", "02015L2366-20240408.fr", "32024R0903.en")
    ),
    *("eurlex/02014R0596-20160703.en.html", "national/ca/P-21.en.xml", "national/de/krwg.xml"),
    "national/contracts/commonpaper-cloud-service-agreement.md",
)
# Invented words, a sentence to put them in, and one that introduces an abbreviation.
_NOUNS = {
    "en": ("harvest orchard barley meadow timber", "ledger steward warden voucher carrier"),
    "fr": ("gardien courtier carnet jeton", "forestier fluvial viticole pastoral"),
    "de": ("Ernte Obst Gersten Wiesen Holz", "wart makler heft träger"),
    "nl": ("oogst fruit gerst weide hout", "wachter makelaar boekje drager"),
}
_SENTENCES = {
    "en": "This is also a matter for the {} to settle.",
    "fr": "Cela concerne aussi le {} dans ce cas.",
    "de": "Dies betrifft auch den {} in diesem Fall.",
    "nl": "Dit geldt ook voor de {} in dat geval.",
}


class Fault(NamedTuple):
    """`text` replaces the stretch from `start` to `end`."""

    kind: str
    start: int
    end: int
    text: str


class Planter:
    """The faults of one text, each in a line of its own, and the rows of a term base for them."""

    def __init__(self, text: str, seed: int) -> None:
        self.text, self._random, self.base = text, random.Random(seed), [["term", "use_instead", "status"]]
        result = supergram.extract(document := supergram.Document(text))
        self.language = result.documents["language"][0].as_py()
        rows = [row for row in result.definitions.to_pylist() if row["definition"].find(row["term"]) < 6]
        rows = [row for row in rows if not (row["provision"] or "").startswith("Recital")]
        self._defined = [
            row for row in rows if "\n" not in row["definition"] and row["reach"] in (None, "act")
        ]
        lines = re.finditer(r"[^\n]{100,}[a-zé]\.(?=\n)", text)
        taken = {at for row in rows for at in range(row["start"], row["end"] + 1)}
        self._lines = [
            line.end()
            for line in lines
            if line.end() - 1 not in taken
            and (document.provision(line.end() - 1) or "").startswith(("Article", "Section"))
        ]
        self._random.shuffle(self._lines)
        firsts, lasts = (words.split() for words in _NOUNS[self.language])
        joint = "" if self.language in ("de", "nl") else " "
        self._names = self._random.sample([first + joint + last for first in firsts for last in lasts], 6)

    def faults(self) -> Iterator[Fault]:
        one, other = self._random.sample(
            [row for row in self._defined if "includes" not in row["definition"]], 2
        )
        yield self._beside(one, "unused", one["definition"].replace(one["term"], self._names.pop(), 1))
        changed = re.sub(r"\w{5,}(?=\W*$)", self._names.pop(), other["definition"] + " other words")
        yield self._beside(other, "conflicting", changed)
        quote = next((row["definition"] for row in self._defined if not row["definition"][0].isalpha()), "")
        if self.language in ("en", "fr"):
            yield self._said("undefined", self._names.pop().title())
        if marks := re.match(r"(\W+)[^‘“«„\"]*?([’”“»\"])(?!\w)", quote):
            yield self._said("undefined", marks[1] + self._names.pop() + marks[2])
        terms = [row["term"] for row in self._defined if re.search(r"[^\W\d]{7}", row["term"])]
        yield self._said("inconsistent", self._with_slip(self._random.choice(terms)))
        yield self._said("abbreviation", "".join(self._random.sample("BDFGHJKNPQRTVWZ", 4)))
        self.base += [[name := self._names.pop(), terms[0], "deprecated"], [terms[0], "", ""]]
        yield self._said("deprecated", name + "s" * (self.language == "en"))

    def _beside(self, row: dict[str, Any], kind: str, definition: str) -> Fault:
        """As another line of the list, under the same label."""
        start = self.text.rfind("\n", 0, row["start"]) + 1
        line = self.text[start : row["start"]] + definition.rstrip(".;,") + ";\n"
        end = self.text.index("\n", row["end"]) + 1 if "\n" in self.text[row["end"] :] else start
        return Fault(kind, end, end, line)

    def _said(self, kind: str, words: str) -> Fault:
        return Fault(kind, end := self._lines.pop(), end, " " + _SENTENCES[self.language].format(words))

    def _with_slip(self, term: str) -> str:
        word = max(re.findall(r"[^\W\d]+", term), key=len)
        at = self._random.randrange(1, len(word) - 2)
        slips = [word[:at] + word[at + 1 :], word[:at] + word[at + 1] + word[at] + word[at + 2 :]]
        return term.replace(word, self._random.choice([slip for slip in slips if slip != word]))


def found_in(text: str, seed: int, folder: Path) -> Iterator[tuple[str, bool]]:
    planter, spans, shift = Planter(text, seed), [], 0
    for kind, start, end, new in sorted(planter.faults(), key=lambda fault: fault.start):
        text = text[: start + shift] + new + text[end + shift :]
        spans.append((kind, start + shift, start + shift + len(new)))
        shift += len(new) - (end - start)
    _write(base := folder / "base.csv", planter.base)
    document = supergram.Document(text)
    findings = supergram.check(document, terms=base).to_pylist()
    for kind, start, end in spans:
        own = (one for one in findings if one["kind"] == kind and start <= one["start"] < end)
        yield kind, any(one["provision"] == document.provision(end - 2) for one in own)


def found_translations(source: str, target: str, seed: int, folder: Path) -> Iterator[tuple[str, bool]]:
    """In three passages, another word takes the place of a defined term's translation."""
    result = supergram.extract([supergram.Document(source, "a"), supergram.Document(target, "a.txt")])
    pairs = [row for row in result.equivalents.to_pylist() if row["score"] == 1 and " " in row["equivalent"]]
    _write(
        base := folder / "base.csv",
        [["en", pairs[0]["other_language"]], *([row["term"], row["equivalent"]] for row in pairs)],
    )
    places = [
        (passage, row)
        for passage in result.alignments.to_pylist()
        for row in pairs
        if row["term"] in source[passage["start"] : passage["end"]]
        and target[passage["other_start"] : passage["other_end"]].count(row["equivalent"][:-2]) == 1
        and row["equivalent"] in target[passage["other_start"] : passage["other_end"]]
    ]
    chosen = random.Random(seed).sample(places, 3)
    for passage, row in chosen:
        at, size = target.find(row["equivalent"], passage["other_start"]), len(row["equivalent"])
        target = target[:at] + ("xylo " * size)[: size - 1] + "n" + target[at + size :]
    drafts = [supergram.Document(source, "a"), supergram.Document(target, "a.txt")]
    starts = supergram.check(drafts, terms=base, kinds="translation")["start"].to_pylist()
    return (
        ("translation", any(passage["start"] <= at < passage["end"] for at in starts))
        for passage, _ in chosen
    )


def _write(path: Path, rows: list[list[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.checking", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with eu24/, eurlex/ and national/ in it")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    texts = [next(iter(supergram.read(options.data / name))).text for name in TEXTS]
    verdicts = Counter[tuple[str, bool]]()
    with tempfile.TemporaryDirectory() as folder:
        for seed in options.seeds:
            for number, text in enumerate(texts):
                verdicts.update(found_in(text, 100 * seed + number, Path(folder)))
            for source, target in ((0, 1), (0, 2), (0, 3), (4, 5)):
                verdicts.update(found_translations(texts[source], texts[target], seed, Path(folder)))
    rows = [(kind, verdicts[kind, True], verdicts[kind, True] + verdicts[kind, False]) for kind in KINDS]
    rows.append(("all", sum(row[1] for row in rows), verdicts.total()))
    print(
        markdown.table(
            ["Kind", "Planted", "Found"],
            [[kind, str(total), f"{found / total:.1%}"] for kind, found, total in rows],
        )
    )


if __name__ == "__main__":
    main()
