"""A seeded generator of large corpora whose vocabulary and distinct n-grams grow as those of law do.

Text is a mix of fresh words, drawn by Zipf's law, and stretches copied from earlier text: from nearby,
which makes words bursty, or from anywhere, which makes boilerplate. It means nothing.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import wordfreq

import supergram
from benchmarks import markdown
from supergram.arrays.types import Indices
from supergram.corpus.segment import tokenize
from supergram.counting.roles import roles_of
from supergram.counting.windows import Content
from supergram.model.settings import Settings

_MARKS = (",", ".", ".\n")
_REAL_WORDS = 20_000
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


@numba.njit  # type: ignore[untyped-decorator]
def _ranks(count: int, seed: int) -> Indices:
    """For each token, one of the _MARKS or, counting on from those, a word's rank."""
    np.random.seed(seed)
    ranks = np.empty(count + 1000, np.int32)
    at = 0
    while at < count:
        if at > 1000 and np.random.random() < 0.42:
            back = np.random.randint(1, min(at, 3000) if np.random.random() < 0.45 else at)
            # The longer a body of law, the more of its wording is settled.
            for _ in range(min(np.random.geometric(1 / (0.55 * at**0.19)), min(back, 900))):
                ranks[at] = ranks[at - back]
                at += 1
            continue
        draw = np.random.random()
        if draw < 0.12:
            ranks[at] = int(draw / 0.04)
        else:
            common = np.exp(np.random.random() * np.log(3000.0)) - 1
            rare = min(3000 * np.random.random() ** -1.35, 2e9)
            ranks[at] = len(_MARKS) + int(common if draw < 0.91 else rare)
        at += 1
    return ranks[:count]


def _invented(rank: int) -> str:
    return _SYLLABLES[rank % len(_SYLLABLES)] + (_invented(rank // len(_SYLLABLES)) if rank else "")


def documents(words: int, document_words: int, seed: int = 0) -> Iterator[str]:
    real = [word for word in wordfreq.top_n_list("en", 2 * _REAL_WORDS) if word.isalpha()][:_REAL_WORDS]
    known = [*_MARKS, *(f" {word}" for word in real)]
    ranks = _ranks(int(words * 1.3) + 1000, seed)
    ends = np.flatnonzero(ranks >= len(_MARKS))[document_words - 1 : words : document_words] + 1
    bounds = np.concatenate([[0], ends])
    step = max(1, 2_000_000 // document_words)
    for first in range(0, len(ends), step):
        own = bounds[first : first + step + 1]
        distinct, places = np.unique(ranks[own[0] : own[-1]], return_inverse=True)
        forms = pa.array([known[r] if r < len(known) else f" {_invented(r)}" for r in distinct.tolist()])
        yield from pc.binary_join(pa.ListArray.from_arrays(own - own[0], forms.take(places)), "").to_pylist()


def write(path: Path, words: int, document_words: int = 4000) -> None:
    """JSON Lines or, under any other extension, one text."""
    with open(path, "w", encoding="utf-8") as file:
        for number, text in enumerate(documents(words, document_words)):
            file.write(json.dumps({"id": number, "text": text}) + "\n" if path.suffix == ".jsonl" else text)


def growth(texts: Iterator[str], marks: list[int]) -> list[list[str]]:
    """The distinct content words and 2- to 4-grams, as `cps2` sees them, after each number of words."""
    rows, words = [], 0
    seen: tuple[list[np.ndarray], ...] = ([], [])
    for text in texts:
        segment = tokenize(pa.array([text]), "en")
        content = Content(segment, segment.vocabulary.hashes, roles_of(segment.vocabulary, "en", Settings()))
        for windows in content.windows(4):
            seen[windows.length > 1].append(windows.keys.copy())
        if marks and (words := words + segment.size.words) >= marks[0]:
            rows.append(
                [f"{marks.pop(0):,}", *(f"{len(np.unique(np.concatenate(keys))):,}" for keys in seen)]
            )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.synthetic", description=__doc__)
    parser.add_argument(
        "real", nargs="+", help="a real corpus of 16 million words or more, to compare growth with"
    )
    real = [document.text for document in supergram.read(*parser.parse_args().real)]
    shuffled = (real[at] for at in np.random.default_rng(0).permutation(len(real)))
    marks = [1_000_000, 4_000_000, 16_000_000]
    pairs = zip(growth(shuffled, [*marks]), growth(documents(marks[-1], 4000), [*marks]), strict=True)
    header = ["Words", "Distinct words, real", "Synthetic", "Distinct n-grams, real", "Synthetic"]
    print(markdown.table(header, [[own[0], own[1], made[1], own[2], made[2]] for own, made in pairs]))


if __name__ == "__main__":
    main()
