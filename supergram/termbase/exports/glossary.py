"""What every export writes: concepts, their ids, and how to cite their sources."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property

from supergram.store.tables import Tables
from supergram.termbase.exports.approval import Approval
from supergram.termbase.exports.concepts import Concept, concepts_of
from supergram.termbase.exports.contexts import Context
from supergram.termbase.exports.entries import Definition, Entry, celex_numbers, entries_of, with_celex
from supergram.termbase.exports.joining import with_equivalents
from supergram.termbase.exports.meanings import by_meaning
from supergram.termbase.exports.selection import Selection

_CONTEXTS_TRIED, _CONTEXT_WIDTH = 2, 160
_WHOLE_SENTENCE = 60
# What XML cannot hold, and what no term base wants.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")


@dataclass(frozen=True)
class Glossary:
    concepts: list[Concept]
    celex: dict[str, str]  # by document
    subject: str = ""
    client: str = ""

    @classmethod
    def of(cls, result: Tables, selection: Selection, subject: str = "", client: str = "") -> "Glossary":
        approval = Approval(result, selection.decisions) if selection.decisions else None
        rows = selection.rows(result, approval)
        entries = entries_of(result, rows, contexts=_CONTEXTS_TRIED, width=_CONTEXT_WIDTH)
        if approval:
            entries = approval.apply(entries, selection.among_unseen(result, approval.missing()))
        celex = celex_numbers(result)
        concepts = concepts_of(result, by_meaning(result, entries, _CONTEXT_WIDTH))
        adds_unlisted = not (approval or selection.language)
        return cls(with_equivalents(result, concepts, adds_unlisted=adds_unlisted), celex, subject, client)

    @cached_property
    def ids(self) -> list[str]:
        """Each concept's, which lasts when its headword changes, or when acts or other languages come."""
        ids: dict[str, None] = {}
        for concept in self.concepts:
            ids[next(one for one in _possible_ids(concept) if one not in ids)] = None
        return list(ids)

    def cite(self, source: Definition | Context) -> str:
        """A definition with no document is the reviewer's."""
        return with_celex(source.citation, self.celex.get(source.document)) if source.document else "reviewer"

    def example(self, entry: Entry) -> tuple[str, str] | None:
        """A context and its source: the first that is more than a heading, if there is one."""
        if not entry.contexts:
            return None
        best = max(
            entry.contexts, key=lambda context: min(len(context.before + context.after), _WHOLE_SENTENCE)
        )
        return (best.before + best.match + best.after).strip(), self.cite(best)


def _possible_ids(concept: Concept) -> Iterator[str]:
    """The later ones are for a term that one act defines twice, or that has several equivalents."""
    lead = min(concept, key=lambda entry: (entry.language != "en", entry.language))
    identity = [lead.language, lead.key, lead.document, lead.meaning]
    more = [
        [one.provision for one in lead.definitions],
        sorted((entry.language, entry.term) for entry in concept),
    ]
    while True:
        yield "c" + hashlib.sha256(repr(identity).encode()).hexdigest()[:16]
        identity.append(repr(more.pop(0)) if more else "")


def status_of(entry: Entry) -> str:
    return "approved" if entry.decision else "unreviewed candidate"


def date_of(entry: Entry) -> date:
    """That of its decision, or else today's."""
    return ((entry.decision and entry.decision.time) or datetime.now(UTC)).astimezone(UTC).date()


def writable(text: str) -> str:
    return text if text.isprintable() else _UNWRITABLE.sub(" ", text)
