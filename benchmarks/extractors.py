"""Supergram beside two other term extractors, JATE and YAKE, which run in an environment of their own."""

import argparse
import json
import logging
import re
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

import supergram
from benchmarks import markdown
from benchmarks.commands import extract_command
from benchmarks.extractors_peer import WARM_CALLS, warm_seconds
from benchmarks.measure import measure
from benchmarks.peers import read_texts
from benchmarks.quality import DOMAINS, gold_of, row_for, table_of
from supergram.evaluation.metrics import evaluate

SAMPLE_WORDS = 100_000  # About 25 seconds of JATE.
SHORT_TEXT_WORDS = 2_000
START_UP_WORDS = 100
COMMAND_RUNS = 3


@dataclass(frozen=True, slots=True)
class Peers:
    python: str
    answer: Path

    def command(self, peer: str, source: Path) -> list[str]:
        return [self.python, "-m", "benchmarks.extractors_peer", peer, str(source), str(self.answer)]

    def ask(self, peer: str, source: Path) -> Any:
        measure(self.command(peer, source))
        return json.loads(self.answer.read_text(encoding="utf-8"))


def first_words(texts: Iterable[str], count: int) -> list[str]:
    """The first texts, with the last one cut so that they hold `count` words between spaces."""
    taken = []
    for text in texts:
        words = re.findall(r"\s*\S+", text)[:count]
        taken.append("".join(words))
        count -= len(words)
        if not count:
            return taken
    raise SystemExit(f"The acts are {count:,} words short of a sample.")


def write_folder(folder: Path, texts: Iterable[str]) -> Path:
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"{number:04}.txt").write_text(text, encoding="utf-8")
    return folder


def best_cpu_seconds(command: Sequence[str]) -> float:
    return min(measure(command).cpu_seconds for _ in range(COMMAND_RUNS))


def command_table(acts: Path, peers: Peers, scratch: Path) -> str:
    """Start-up is the cost of the same command on a few words."""
    texts = first_words(read_texts([str(acts)]), SAMPLE_WORDS)
    sample = write_folder(scratch / "sample", texts)
    few = write_folder(scratch / "few", first_words(texts, START_UP_WORDS))
    result = scratch / "result"
    our_start, ours = (best_cpu_seconds(extract_command([folder], result)) for folder in (few, sample))
    jate_start = best_cpu_seconds(peers.command("jate", few))
    jate = measure(peers.command("jate", sample)).cpu_seconds
    words = json.loads((result / "run.json").read_text(encoding="utf-8"))["totals"]["words"]
    spans = {"Whole process": (jate, ours), "Beyond start-up": (jate - jate_start, ours - our_start)}
    rows = [
        [title, *(f"{words / one:,.0f} ({one:.2f} s)" for one in seconds), f"{seconds[0] / seconds[1]:.1f}"]
        if min(seconds) > 0
        else [title, "", "", "lost in the noise"]
        for title, seconds in spans.items()
    ]
    table = markdown.table(["Words per CPU second", "JATE, C-value", "Supergram", "Speed / JATE"], rows)
    return f"{words:,} words in {len(texts)} acts.\n\n{table}"


def call_table(acts: Path, peers: Peers, scratch: Path) -> str:
    long_acts = (text for text in read_texts([str(acts)]) if len(text.split()) >= SHORT_TEXT_WORDS)
    (text,) = first_words(long_acts, SHORT_TEXT_WORDS)
    path = scratch / "short.txt"
    path.write_text(text, encoding="utf-8")
    seconds = {
        "YAKE": peers.ask("yake", path),
        "Supergram, default": warm_seconds(partial(supergram.extract, text)),
        "Supergram, cps2": warm_seconds(partial(supergram.extract, text, method="cps2")),
    }
    rows = [[title, f"{one * 1000:.1f}", f"{seconds['YAKE'] / one:.1f}"] for title, one in seconds.items()]
    table = markdown.table(["Program", "CPU ms", "Speed / YAKE"], rows)
    return f"A warm call on {SHORT_TEXT_WORDS:,} words, best of {WARM_CALLS}.\n\n{table}"


def quality_table(english: Path, peers: Peers) -> str:
    whole, phrases = [], []
    for domain in DOMAINS:
        terms = pa.Table.from_pylist(peers.ask("jate", english / domain / "texts"))
        gold = gold_of(english / domain / "terms.tsv")
        whole.append(evaluate(terms, gold))
        phrases.append(evaluate(terms.filter(pc.match_substring(terms["term"], " ")), gold))
    means = [
        mean(getattr(one, name) for one in whole)
        for name in ("f1_at_gold", "f1", "precision_at_100", "average_precision")
    ]
    figures = [*(one.f1_at_gold for one in whole), *means, mean(one.precision_at_100 for one in phrases)]
    jate = ["JATE, C-value", *(f"{figure:.3f}" for figure in figures)]
    return table_of([jate, row_for("blend", english, method="blend")])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.extractors", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with canada/ in it, and acter/ for --quality")
    parser.add_argument("--peer-python", required=True, metavar="PATH", help="a Python with JATE and YAKE")
    parser.add_argument("--quality", action="store_true", help="also score JATE on English ACTER")
    arguments = parser.parse_args()
    data = arguments.data.absolute()  # The commands run in the checkout.
    acts = data / "canada/acts-en.jsonl.gz"
    if not acts.is_file():
        parser.error(f"{acts} does not exist")
    if not (python := shutil.which(arguments.peer_python)):
        parser.error(f"{arguments.peer_python} is not a program. `make bench-extractors` builds one.")
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory(prefix="supergram-extractors-") as folder:
        scratch = Path(folder)
        peers = Peers(str(Path(python).absolute()), scratch / "answer.json")
        print(command_table(acts, peers, scratch), flush=True)
        print("\n" + call_table(acts, peers, scratch), flush=True)
        if arguments.quality:
            print("\n" + quality_table(data / "acter/en", peers))


if __name__ == "__main__":
    main()
