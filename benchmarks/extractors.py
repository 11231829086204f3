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
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

import supergram
from benchmarks import markdown
from benchmarks.commands import extract_command
from benchmarks.extractors_peer import WARM_CALLS, warm_seconds
from benchmarks.measure import measure
from benchmarks.peers import read_texts
from benchmarks.quality import DOMAINS, gold_of, row_for, row_of, table_of
from supergram.termbase.evaluation.metrics import evaluate

SAMPLE_WORDS = 100_000  # JATE takes 20 s and 2 GB for these, and 200 s and 17 GB for a million.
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


def median_cpu_seconds(command: Sequence[str]) -> float:
    return median(measure(command).cpu_seconds for _ in range(COMMAND_RUNS))


def command_table(corpus: list[Path], sample_words: int, peers: Peers, scratch: Path) -> str:
    """JATE cannot finish the corpus, so it reads a sample. Start-up is the same command on a few words."""
    texts = first_words(read_texts([str(corpus[-1])]), sample_words)
    sample = write_folder(scratch / "sample", texts)
    few = write_folder(scratch / "few", first_words(texts, START_UP_WORDS))
    result = scratch / "result"

    def ours(*inputs: Path) -> tuple[int, float]:
        seconds = median_cpu_seconds(extract_command(inputs, result))
        return json.loads((result / "run.json").read_text(encoding="utf-8"))["totals"]["words"], seconds

    (_, our_start), (words, our_sample), our_corpus = ours(few), ours(sample), ours(*corpus)
    jate_start, jate = median_cpu_seconds(peers.command("jate", few)), measure(peers.command("jate", sample))
    jate_speed, jate_net_speed = words / jate.cpu_seconds, words / (jate.cpu_seconds - jate_start)
    runs = {
        "JATE, C-value, on the sample": (words, jate.cpu_seconds, jate_speed),
        "Supergram, on the corpus": (*our_corpus, jate_speed),
        "Supergram, on the sample": (words, our_sample, jate_speed),
        "The same, both beyond start-up": (words, max(our_sample - our_start, 0.01), jate_net_speed),
    }
    rows = [
        [title, f"{size:,}", f"{seconds:.2f}", f"{size / seconds:,.0f}", f"{size / seconds / against:.0f}"]
        for title, (size, seconds, against) in runs.items()
    ]
    table = markdown.table(["Program", "Words", "CPU s", "Words per CPU second", "Speed / JATE"], rows)
    return f"JATE took {jate.wall_seconds:.0f} s and {jate.peak_bytes / 2**20:,.0f} MiB.\n\n{table}"


def call_table(acts: Path, peers: Peers, scratch: Path) -> str:
    long_acts = (text for text in read_texts([str(acts)]) if len(text.split()) >= SHORT_TEXT_WORDS)
    texts = [first_words([text], SHORT_TEXT_WORDS)[0] for text in islice(long_acts, WARM_CALLS + 1)]
    seconds = {
        "YAKE": peers.ask("yake", write_folder(scratch / "short", texts)),
        "Supergram, default": warm_seconds(supergram.extract, texts),
        "Supergram, cps2": warm_seconds(partial(supergram.extract, method="cps2"), texts),
    }
    rows = [
        [
            title,
            *(
                f"{one * 1000:.1f} ms, {yake / one:.1f}x"
                for one, yake in zip(own, seconds["YAKE"], strict=True)
            ),
        ]
        for title, own in seconds.items()
    ]
    header = ["Program", f"One text, best of {WARM_CALLS}", f"{WARM_CALLS} new texts, median"]
    return f"A warm call on {SHORT_TEXT_WORDS:,} words, against YAKE.\n\n{markdown.table(header, rows)}"


def quality_table(english: Path, peers: Peers) -> str:
    whole, phrases = [], []
    for domain in DOMAINS:
        terms = pa.Table.from_pylist(peers.ask("jate", english / domain / "texts"))
        gold = gold_of(english / domain / "terms.tsv")
        whole.append(evaluate(terms, gold))
        phrases.append(evaluate(terms.filter(pc.match_substring(terms["term"], " ")), gold))
    return table_of([row_of("JATE, C-value", whole, phrases), row_for("blend", english, method="blend")])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.extractors", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with canada/ in it, and acter/ for --quality")
    parser.add_argument("--peer-python", required=True, metavar="PATH", help="a Python with JATE and YAKE")
    parser.add_argument("--quality", action="store_true", help="also score JATE on English ACTER")
    parser.add_argument("--words", type=int, default=SAMPLE_WORDS, help="in the sample that JATE reads")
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
        print(
            command_table([acts, acts.with_name("regulations-en.jsonl.gz")], arguments.words, peers, scratch),
            flush=True,
        )
        print("\n" + call_table(acts, peers, scratch), flush=True)
        if arguments.quality:
            print("\n" + quality_table(data / "acter/en", peers))


if __name__ == "__main__":
    main()
