"""The last step, for a corpus in several languages. A worker pairs one language with its source."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pyarrow as pa

from supergram.counting.lists import Lists
from supergram.counting.occurrences import TermFinder
from supergram.plan.batching import StoredSegment
from supergram.plan.job import Job
from supergram.plan.scratch import Stored

BILINGUAL_TABLES = ("equivalents", "alignments")
LISTED_COLUMNS = ["term", "key", "accepted", "known", "part_of_speech"]


class Listed(NamedTuple):
    """What the steps after the ranking need of one language. `terms` has LISTED_COLUMNS."""

    lists: Lists
    finder: TermFinder
    terms: pa.Table


Listing = tuple[str, Stored[Listed]]  # After its language


def translate(
    listing: Listing, listings: Iterable[Listing], stored: Iterable[StoredSegment], job: Job
) -> Iterator[tuple[str, pa.Table]]:
    if len(by_language := dict(listings)) < 2:
        return
    # Imported here, so that a corpus in one language never compiles or loads their kernels.
    from supergram.alignment.pairing import pairs_with

    segments = [one.segment.load() for one in stored if one.language in by_language]
    for source, pairs in pairs_with(listing[0], segments, job.settings.source_language).items():
        from supergram.alignment.equivalents import bilingual_tables
        from supergram.alignment.listed_terms import Language

        def language(code: str) -> Language:
            _, finder, terms = by_language[code].load()
            own = [one for one in segments if one.language == code]
            return Language(own, terms, lambda segment: finder.matches(job.method.content(segment)))

        yield from bilingual_tables(language(source), language(listing[0]), pairs, job.settings)
