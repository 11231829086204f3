"""From findings to ranked terms, and from those to their occurrences."""

from collections.abc import Iterator
from typing import Any

import apache_beam as beam
import pyarrow as pa

from supergram.counting.occurrences import TermFinder
from supergram.methods.method import Method
from transforms import progress
from transforms.parking import Parked, park
from transforms.passes import Known
from transforms.scratch import Scratch
from transforms.tokenizing import StoredSegment


class ScoreTerms(beam.PTransform):
    """Joins each list's counts, scores and ranks it. Its size is bounded by `max_candidates`.

    The outputs are `terms`, `lists`, `abbreviations`, and `finders` for FindOccurrences.
    """

    def __init__(self, method: Method, scratch: Scratch) -> None:
        super().__init__()
        self._method, self._scratch = method, scratch

    def expand(self, findings: beam.PCollection[Known]) -> dict[str, beam.PCollection]:
        names = ("terms", "lists", "abbreviations", "finders")
        outputs = findings | "Rank" >> beam.FlatMap(_rank, self._method, self._scratch).with_outputs(*names)
        return {name: outputs[name] for name in names}


class FindOccurrences(beam.PTransform):
    """A chunk of the `occurrences` table for each segment."""

    def __init__(self, method: Method, finders: beam.PCollection[tuple[str, Parked[TermFinder]]]) -> None:
        super().__init__()
        self._method, self._finders = method, finders

    def expand(self, segments: beam.PCollection[StoredSegment]) -> beam.PCollection[pa.Table]:
        return segments | "Find" >> beam.FlatMap(_find, self._method, beam.pvalue.AsDict(self._finders))


def _rank(found: Known, method: Method, scratch: Scratch) -> Iterator[Any]:
    language, findings = found
    tables, finder = method.rank(findings.take())
    yield from (beam.pvalue.TaggedOutput(name, chunk) for name, chunk in tables.items())
    if finder:
        yield beam.pvalue.TaggedOutput("finders", (language, park(finder, scratch)))


def _find(
    stored: StoredSegment, method: Method, finders: dict[str, Parked[TermFinder]]
) -> Iterator[pa.Table]:
    if finder := finders.get(stored.language):
        yield finder.shared().occurrences(method.content(stored.fetch()))
    progress.report("FindOccurrences", stored.size.words)
