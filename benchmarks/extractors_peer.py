"""The part of benchmarks.extractors that the peers' own Python runs. Writes its answer as JSON."""

import argparse
import json
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

WARM_CALLS = 20


def warm_seconds(call: Callable[[], object]) -> float:
    """The CPU time of the best of several calls, after one that loads and compiles."""
    call()
    return min(timeit.repeat(call, timer=time.process_time, repeat=WARM_CALLS, number=1))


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


def time_yake(path: Path) -> float:
    import yake

    extractor, text = yake.KeywordExtractor(lan="en"), path.read_text(encoding="utf-8")
    return warm_seconds(lambda: extractor.extract_keywords(text))


JOBS: dict[str, Callable[[Path], object]] = {"jate": rank_with_jate, "yake": time_yake}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.extractors_peer", description=__doc__)
    parser.add_argument("peer", choices=JOBS)
    parser.add_argument("source", type=Path, help="a folder of .txt files for JATE, one file for YAKE")
    parser.add_argument("answer", type=Path, help="the file to write")
    arguments = parser.parse_args()
    arguments.answer.write_text(json.dumps(JOBS[arguments.peer](arguments.source)), encoding="utf-8")


if __name__ == "__main__":
    main()
