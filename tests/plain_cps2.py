"""CPS² in plain Python: slow, obvious, and sharing no code with the product, which is held against it."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

CONTENT, STOP, BREAK = "content", "stop", "break"

INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
HYPHENS = "-\u2010\u2011"
APOSTROPHES = "'\u2019\u02bc"
SPELLING = str.maketrans(HYPHENS + APOSTROPHES, "---'''", INVISIBLE)

# Matched against the text with each character replaced by its `shape`.
WORD = r"w[wmi]*(?:[-']w[wmi]*)*"
BRACKETED_WORD = r"\(w[wmi]*(?:-w[wmi]*)*\)"
TOKEN = re.compile(rf"{BRACKETED_WORD}|{WORD}|[^ i]")
ROMAN_NUMERAL = re.compile(r"m{0,3}(cm|cd|d?c{0,3})(xc|xl|l?x{0,3})(ix|iv|v?i{0,3})")

ENDINGS = {"ll": "will", "re": "are", "ve": "have", "m": "am", "d": "would"}
IRREGULAR_NEGATIONS = {"ca": "can", "wo": "will", "sha": "shall"}
BEFORE_IS = {"it", "he", "she", "that", "there", "here", "what", "who", "where", "how"}

NGRAM_SIZES = (2, 3, 4)
SHORTEST_SUPERGRAM, LONGEST_SUPERGRAM = 4, 10
COMMONEST_HOSTS = 20

Term = tuple[str, ...]
Span = tuple[str, int, int]
Occurrence = tuple[str, int, int, str]


class Token(NamedTuple):
    word: str
    start: int
    end: int
    role: str
    starts_line: bool


class Window(NamedTuple):
    """Content words `first` to `first + size - 1` of a run, with the stop words between them."""

    document: str
    run: int
    first: int
    size: int
    term: Term
    start: int
    end: int


def shape(character: str) -> str:
    """One character for each class that the token patterns tell apart."""
    category = unicodedata.category(character)[0]
    if character in APOSTROPHES:  # First, because Unicode calls U+02BC a letter.
        return "'"
    if character in HYPHENS:
        return "-"
    if character in INVISIBLE:
        return "i"
    if character in "()":
        return character
    if character.isspace():
        return " "
    return {"L": "w", "N": "w", "M": "m"}.get(category, ".")


def normalise(written: str) -> str:
    return unicodedata.normalize("NFC", written.translate(SPELLING).lower())


def split_at_apostrophes(text: str, start: int, end: int) -> list[Span]:
    """The tokens of one written word: a contraction is expanded, any other apostrophe stands alone."""
    last = max(text.rfind(apostrophe, start, end) for apostrophe in APOSTROPHES)
    if last < 0 or end - start == 1:
        return [(normalise(text[start:end]), start, end)]
    stem, ending = normalise(text[start:last]), normalise(text[last + 1 : end])
    if ending == "t" and stem.endswith("n") and stem != "n" and stem[-2] not in "-'":
        cut = start + len(text[start:last].rstrip(INVISIBLE)) - 1
        if stem[:-1] in IRREGULAR_NEGATIONS:
            return [(IRREGULAR_NEGATIONS[stem[:-1]], start, cut), ("not", cut, end)]
        return [*split_at_apostrophes(text, start, cut), ("not", cut, end)]
    if ending in ENDINGS:
        return [*split_at_apostrophes(text, start, last), (ENDINGS[ending], last, end)]
    if ending == "s" and (stem in BEFORE_IS or stem == "let"):
        return [(stem, start, last), ("us" if stem == "let" else "is", last, end)]
    cuts = [
        start,
        *(at + step for at in range(start, end) if text[at] in APOSTROPHES for step in (0, 1)),
        end,
    ]
    return [(normalise(text[first:stop]), first, stop) for first, stop in pairwise(cuts)]


def role(word: str, stop_words: AbstractSet[str], invalid_words: AbstractSet[str]) -> str:
    has_digit = any(unicodedata.category(character)[0] == "N" for character in word)
    if word in invalid_words or has_digit or "w" not in map(shape, word):
        return BREAK
    if word.startswith("("):
        inside = word[1:-1]
        return BREAK if len(inside) == 1 or ROMAN_NUMERAL.fullmatch(inside) else STOP
    if word in stop_words:
        return STOP
    return BREAK if len(word) == 1 else CONTENT


def tokens(
    text: str, stop_words: AbstractSet[str] = frozenset(), invalid_words: AbstractSet[str] = frozenset()
) -> list[Token]:
    found = []
    shapes = "".join(map(shape, text))
    line_start = 0
    for line in text.splitlines(keepends=True):
        matches = TOKEN.finditer(shapes, line_start, line_start + len(line))
        spans = [span for match in matches for span in split_at_apostrophes(text, *match.span())]
        for index, (word, start, end) in enumerate(spans):
            found.append(Token(word, start, end, role(word, stop_words, invalid_words), index == 0))
        line_start += len(line)
    return found


def unbroken_runs(stream: Iterable[Token]) -> list[list[Token]]:
    """The stretches of content and stop words that a term may not leave."""
    runs: list[list[Token]] = []
    for token in stream:
        if token.starts_line or token.role == BREAK:
            runs.append([])
        if token.role != BREAK:
            runs[-1].append(token)
    return runs


def windows(document: str, stream: Iterable[Token]) -> Iterator[Window]:
    """Every stretch of 2 to 10 content words, in the order of their first words."""
    for number, run in enumerate(unbroken_runs(stream)):
        content = [index for index, token in enumerate(run) if token.role == CONTENT]
        for first in range(len(content)):
            for size in range(2, min(LONGEST_SUPERGRAM, len(content) - first) + 1):
                span = run[content[first] : content[first + size - 1] + 1]
                term = tuple(token.word for token in span)
                yield Window(document, number, first, size, term, span[0].start, span[-1].end)


def default_threshold(total_words: int, ngram_counts: list[int], max_candidates: int) -> int:
    threshold = min(total_words // 30_000 + 2, 12)
    while sum(count >= threshold for count in ngram_counts) > max_candidates:
        threshold += 1
    return threshold


def chains(every_window: list[Window], frequent: AbstractSet[Term]) -> set[Term]:
    """Frequent n-grams joined where no content word parts them, and cut to the first 10."""
    covered: dict[tuple[str, int], set[int]] = defaultdict(set)
    for window in every_window:
        if window.term in frequent:
            covered[window.document, window.run].update(range(window.first, window.first + window.size))
    found = set()
    for window in every_window:
        words = covered[window.document, window.run]
        after = window.first + window.size
        if (
            window.size >= SHORTEST_SUPERGRAM
            and words.issuperset(range(window.first, after))
            and window.first - 1 not in words
            and (after not in words or window.size == LONGEST_SUPERGRAM)
        ):
            found.add(window.term)
    return found


def hosts_of(terms: Iterable[Term]) -> dict[Term, list[Term]]:
    """For any sequence of tokens, those of `terms` that hold it and more."""
    hosts = defaultdict(list)
    for term in terms:
        parts = {term[start:end] for start in range(len(term)) for end in range(start + 1, len(term) + 1)}
        for part in parts - {term}:
            hosts[part].append(term)
    return hosts


def extract(
    texts: Mapping[str, str],
    stop_words: AbstractSet[str],
    invalid_words: AbstractSet[str],
    min_frequency: int | None = None,
    max_candidates: int = 1_000_000,
) -> tuple[list[dict[str, Any]], list[Occurrence]]:
    """The terms in rank order, and every (document, start, end, term) of them, sorted."""
    total_words = sum(len(text.split()) for text in texts.values())
    streams = {name: tokens(text, stop_words, invalid_words) for name, text in texts.items()}
    word_count = Counter(t.word for stream in streams.values() for t in stream if t.role == CONTENT)
    every_window = [window for name, stream in streams.items() for window in windows(name, stream)]
    count = Counter(window.term for window in every_window)
    size = {window.term: window.size for window in every_window}

    ngrams = [term for term in count if size[term] in NGRAM_SIZES]
    threshold = min_frequency
    if threshold is None:
        threshold = default_threshold(total_words, [count[term] for term in ngrams], max_candidates)
    frequent = {term for term in ngrams if count[term] >= threshold}
    frequent_chains = {term for term in chains(every_window, frequent) if count[term] >= threshold}

    ngram_hosts, chain_hosts = hosts_of(frequent), hosts_of(frequent_chains)
    listed = {
        term
        for term in frequent | frequent_chains
        if count[term] - max((count[host] for host in chain_hosts[term]), default=0) >= threshold
    }
    supergrams = listed & frequent_chains

    def swf(term: Term) -> float:
        return (len(term) - size[term]) / len(term)

    def pmi(term: Term) -> float:
        # Whole numbers until the last step, so that a PMI of zero is exactly zero.
        by_chance = math.prod(word_count[word] for word in term if word in word_count)
        return math.log(count[term] * total_words ** (size[term] - 1) / by_chance)

    def c_value(term: Term) -> float:
        pool = []
        for n in NGRAM_SIZES:
            pool += sorted(count[host] for host in ngram_hosts[term] if size[host] == n)[-COMMONEST_HOSTS:]
        return count[term] - (fmean(pool) if pool else 0.0)

    max_count = {n: max((count[t] for t in frequent if size[t] == n), default=0) for n in NGRAM_SIZES}
    max_pmi = {n: max((pmi(t) for t in frequent if size[t] == n), default=0.0) for n in NGRAM_SIZES}
    max_supergram_count = max((count[term] for term in supergrams), default=0)

    def cps2(term: Term) -> float:
        if pmi(term) <= 0:
            return 0.0
        return c_value(term) / max_count[size[term]] * pmi(term) / max_pmi[size[term]] * (1 - swf(term)) ** 2

    found = [window for window in every_window if window.term in listed]
    documents = Counter(term for term, _ in {(window.term, window.document) for window in found})
    rows: list[dict[str, Any]] = [
        {
            "term": " ".join(term),
            "kind": "supergram" if term in supergrams else "ngram",
            "words": size[term],
            "frequency": count[term],
            "documents": documents[term],
            "score": count[term] / max_supergram_count if term in supergrams else cps2(term),
            "c_value": c_value(term) if term in frequent else None,
            "pmi": pmi(term) if term in frequent else None,
            "swf": swf(term),
            "cps2": cps2(term) if term in frequent else None,
        }
        for term in listed
    ]
    rows.sort(key=lambda row: (-round(row["score"], 12), -row["frequency"], row["term"]))
    for rank, row in enumerate(rows, start=1):
        row["rank"] = rank
    return rows, sorted((w.document, w.start, w.end, " ".join(w.term)) for w in found)
