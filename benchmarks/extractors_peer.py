"""The part of benchmarks.extractors that the peers' own Python runs. Writes its answer as JSON."""

import argparse
import json
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

WARM_CALLS = 20


def warm_seconds(call: Callable[[str], object], texts: list[str]) -> tuple[float, float]:
    """After a first call: the best CPU time on the same text, and the median on the others."""

    def seconds(text: str) -> float:
        return timeit.timeit(lambda: call(text), timer=time.process_time, number=1)

    call(texts[0])
    return min(seconds(texts[0]) for _ in range(WARM_CALLS)), median(map(seconds, texts[1:]))


def rank_with_jate(folder: Path) -> list[dict[str, Any]]:
    """C-value with JATE's defaults, as rows of a `terms` table: a lemma, and its surface forms."""
    # Imported here so that no peer is charged for loading another.
    import jate

    return [
        {
            "term": term.string,
            "variants": sorted(term.surface_forms),
            "rank": term.rank,
            "score": term.score,
            "accepted": True,
        }
        for term in jate.extract_corpus(str(folder), algorithm="cvalue")
    ]


def time_yake(folder: Path) -> tuple[float, float]:
    import yake

    texts = [path.read_text(encoding="utf-8") for path in sorted(folder.iterdir())]
    return warm_seconds(yake.KeywordExtractor(lan="en").extract_keywords, texts)


JOBS: dict[str, Callable[[Path], object]] = {"jate": rank_with_jate, "yake": time_yake}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.extractors_peer", description=__doc__)
    parser.add_argument("peer", choices=JOBS)
    parser.add_argument("source", type=Path, help="a folder of .txt files")
    parser.add_argument("answer", type=Path, help="the file to write")
    arguments = parser.parse_args()
    arguments.answer.write_text(json.dumps(JOBS[arguments.peer](arguments.source)), encoding="utf-8")


if __name__ == "__main__":
    main()
