"""A pass reads every segment of a list once. The library and Beam run the very same passes."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

import pyarrow as pa

from supergram.counting.tally import Tally, TallyAccumulator
from supergram.counting.windows import Content
from supergram.settings import Settings

if TYPE_CHECKING:
    from supergram.counting.sieve import Sieve

_WORDS_PER_SHARD = 2_000_000
_MOST_SHARDS = 256


@dataclass(frozen=True)
class Findings:
    """What the passes so far have found out about one list of terms."""

    settings: Settings
    language: str
    words: int
    documents: int
    threshold: int
    sieve: "Sieve | None" = None
    counts: Tally | None = None  # the frequent words and n-grams
    candidates: Tally | None = None
    texts: pa.StringArray | None = None  # of the candidates

    @property
    def shard_count(self) -> int:
        """A power of two that follows the size of the input."""
        return min(1 << (self.words // _WORDS_PER_SHARD).bit_length(), _MOST_SHARDS)


class Accumulator(Protocol):
    """Gathers the pieces of one shard, in any order."""

    def add(self, piece: Any) -> None: ...

    def pieces(self) -> Iterable[Any]:
        """All that was added, in as few pieces as it takes."""

    def total(self) -> Any: ...


class Pass(ABC):
    """Scan each segment, accumulate by shard, prune each shard, then conclude from all of them."""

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

    def run(self, contents: Iterable[Content], findings: Findings) -> Findings:
        """The whole pass in this process. `transforms.passes` spreads the same steps over workers."""
        shards: dict[int, Accumulator] = {}
        for content in contents:
            for shard, piece in self.scan(content, findings):
                shards.setdefault(shard, self.accumulator()).add(piece)
        pruned = ((shard, self.prune(pieces.total(), findings)) for shard, pieces in shards.items())
        return self.conclude(pruned, findings)
