"""A pass reads every segment of a list once. The library and Beam run the very same passes."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
import pyarrow as pa

from supergram.arrays.types import Mask
from supergram.corpus.segment import Size
from supergram.counting.finders import PhraseFinder
from supergram.counting.matches import Matches
from supergram.counting.tally import Tally, TallyAccumulator
from supergram.counting.windows import Content, Windows
from supergram.model.settings import Settings

if TYPE_CHECKING:
    from supergram.counting.sieve import Sieve

_WORDS_PER_SHARD = 6_500_000
_MOST_SHARDS = 1024


_NOTHING = Tally(np.zeros(0, np.uint64), {}, {})


@dataclass(frozen=True)
class Findings:
    """What the passes so far have found out about one list of terms."""

    settings: Settings
    language: str
    size: Size
    reference_size: Size
    threshold: int
    sieve: "Sieve | None" = None
    counts: Tally = _NOTHING  # the frequent words and n-grams
    candidates: Tally = _NOTHING
    finder: PhraseFinder | None = None  # of the candidates, where their keys are not those of windows
    variants: Tally | None = None
    texts: pa.StringArray | None = None  # of the candidates
    other_forms: pa.ListArray | None = None
    notes: dict[str, Any] = field(default_factory=dict)  # what one pass of a method leaves for another

    @property
    def shard_count(self) -> int:
        """A power of two that follows the size of the input."""
        return min(1 << (self.size.words // _WORDS_PER_SHARD).bit_length(), _MOST_SHARDS)

    @cached_property
    def longest(self) -> int:
        return int(self.candidates["length"].max(initial=1))

    def windows(self, content: Content, longest: int) -> list[Windows]:
        """Single words, and the longer windows that may reach the threshold."""
        return list(content.windows(longest, keep=self.sieve.passes if self.sieve else None))

    def matches(self, content: Content) -> Matches:
        """Where the candidates occur. It is remembered for the passes that share this read."""
        return content.remember(
            "matches", self.finder or self._ngram_finder, lambda one: one.matches(content)
        )

    @cached_property
    def _ngram_finder(self) -> PhraseFinder:
        """Every beginning of a frequent n-gram is frequent too, so the counts serve as the trail."""
        counts = self.counts
        return PhraseFinder(
            counts.index, self.candidates.index.find(counts.keys), counts["length"] < self.longest
        )

    def keeping(self, kept: Mask) -> "Findings":
        """With only some of the candidates."""
        if kept.all():
            return self
        texts, forms = (None if old is None else old.filter(kept) for old in (self.texts, self.other_forms))
        finder = self.finder and self.finder.only(np.flatnonzero(kept))
        return replace(
            self, candidates=self.candidates.where(kept), finder=finder, texts=texts, other_forms=forms
        )


class Accumulator(Protocol):
    """Gathers the pieces of one shard, in any order."""

    def add(self, piece: Any) -> None: ...

    def pieces(self) -> Iterable[Any]:
        """All that was added, in as few pieces as it takes."""

    def total(self) -> Any: ...


class Gathered(list[Any]):
    """The accumulator for pieces that cannot be merged."""

    add = list.append

    def pieces(self) -> list[Any]:
        return self

    total = pieces


class Pass(ABC):
    """Scan each segment, accumulate by shard, prune each shard, then conclude from all of them."""

    reads_reference = False

    @abstractmethod
    def scan(self, content: Content, findings: Findings) -> Iterator[tuple[int, Any]]:
        """What one segment contributes, as (shard, piece)."""

    def accumulator(self) -> Accumulator:
        return TallyAccumulator()

    def prune(self, total: Any, findings: Findings) -> Any:
        """What must be kept of a shard, now that it is complete."""
        return total

    @abstractmethod
    def conclude(self, shards: Iterable[tuple[int, Any]], findings: Findings) -> Findings:
        """Add to the findings. The shards come in any order."""


# A pass over the segments, passes that share one read of them, or a function of the findings alone.
Step = Pass | tuple[Pass, ...] | Callable[[Findings], Findings]


class Stage(NamedTuple):
    """One read of the segments, and what is then done to the findings."""

    passes: tuple[Pass, ...]
    refinements: list[Callable[[Findings], Findings]]

    @property
    def reads_reference(self) -> bool:
        return self.passes[0].reads_reference

    def run(self, contents: Iterable[Content], findings: Findings) -> Findings:
        """All of it in this process. `transforms.passes` spreads the same steps over workers."""
        shards: list[dict[int, Accumulator]] = [defaultdict(one.accumulator) for one in self.passes]
        for content in contents:
            for one, own in zip(self.passes, shards, strict=True):
                for shard, piece in one.scan(content, findings):
                    own[shard].add(piece)
        before = findings
        for one, own in zip(self.passes, shards, strict=True):
            findings = one.conclude(
                [(shard, one.prune(own.pop(shard).total(), before)) for shard in list(own)], findings
            )
        for refine in self.refinements:
            findings = refine(findings)
        return findings


def stages_of(steps: Iterable[Step]) -> list[Stage]:
    stages = []
    for step in steps:
        if isinstance(step, Pass | tuple):
            stages.append(Stage(step if isinstance(step, tuple) else (step,), []))
        else:
            stages[-1].refinements.append(step)
    return stages


def weight_of(piece: Any) -> int:
    """The bytes in a piece's arrays."""
    return sum(map(weight_of, piece)) if isinstance(piece, tuple) else getattr(piece, "nbytes", 0)
