"""Run one speed baseline from JSON Lines, gzipped or not, and print how many phrases it found."""

import argparse
import gzip
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

WORD = r"\w+(?:-\w+)*"
MIN_FREQUENCY = 12  # The threshold of CPS² on a large corpus.

# Lists that are unnested side by side are padded with nulls, and a null makes the whole n-gram null.
COUNT_NGRAMS = f"""
    WITH line AS (
        SELECT regexp_extract_all(unnest(string_split(lower(text), chr(10))), '{WORD}') AS words
        FROM read_json(?)
    ), place AS (
        SELECT unnest(words) AS w1, unnest(words[2:]) AS w2, unnest(words[3:]) AS w3, unnest(words[4:]) AS w4
        FROM line
    ), occurrence AS (
        SELECT unnest([
            w1,
            w1 || ' ' || w2,
            w1 || ' ' || w2 || ' ' || w3,
            w1 || ' ' || w2 || ' ' || w3 || ' ' || w4
        ]) AS ngram
        FROM place
    )
    SELECT ngram, count(*) AS frequency
    FROM occurrence
    WHERE ngram IS NOT NULL
    GROUP BY ngram
    HAVING frequency >= {MIN_FREQUENCY}
    ORDER BY frequency DESC
"""


def read_texts(paths: Sequence[str]) -> Iterator[str]:
    for path in paths:
        with gzip.open(path) if path.endswith(".gz") else open(path, "rb") as records:
            yield from (json.loads(record)["text"] for record in records if not record.isspace())


def find_phrases_with_gensim(paths: Sequence[str]) -> int:
    """Two passes of Phrases, since one only joins pairs, with connector words allowed inside."""
    # Imported here so that no peer is charged for loading another.
    from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases

    find_words = re.compile(WORD).findall
    sentences = [find_words(line) for text in read_texts(paths) for line in text.lower().split("\n")]
    pairs = Phrases(sentences, connector_words=ENGLISH_CONNECTOR_WORDS).freeze()
    pairs_of_pairs = Phrases(pairs[sentences], connector_words=ENGLISH_CONNECTOR_WORDS)
    return len(pairs_of_pairs.export_phrases())


def count_ngrams_with_duckdb(paths: Sequence[str]) -> int:
    """A bare count of 1- to 4-grams on one thread: no offsets, no scores, nothing written."""
    import duckdb

    with duckdb.connect(config={"threads": 1}) as connection:
        return len(connection.execute(COUNT_NGRAMS, [list(paths)]).fetchall())


@dataclass(frozen=True, slots=True)
class Peer:
    title: str
    run: Callable[[Sequence[str]], int]


# Keyed by the package that each one needs. A new entry is a new row of the speed table.
PEERS = {
    "gensim": Peer("gensim Phrases, two passes", find_phrases_with_gensim),
    "duckdb": Peer("DuckDB, counting 1- to 4-grams", count_ngrams_with_duckdb),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("files", nargs="+", metavar="FILE", help="JSON Lines with a `text` field")
    arguments = parser.parse_args()
    print(PEERS[arguments.peer].run(arguments.files))


if __name__ == "__main__":
    main()
