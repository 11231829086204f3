"""What every export writes: concepts, and how to cite their sources."""

import re
from dataclasses import dataclass

from supergram.store.tables import Tables
from supergram.termbase.exports.concepts import Concept, concepts_of
from supergram.termbase.exports.contexts import Context
from supergram.termbase.exports.entries import Definition, Entry, acts_of, entries_of
from supergram.termbase.exports.selection import Selection

_CONTEXTS_TRIED, _CONTEXT_WIDTH = 2, 160
_WHOLE_SENTENCE = 60
# What XML cannot hold, and what no term base wants.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")


@dataclass(frozen=True)
class Glossary:
    concepts: list[Concept]
    acts: dict[str, str]

    @classmethod
    def of(cls, result: Tables, selection: Selection) -> "Glossary":
        entries = entries_of(result, selection.rows(result), contexts=_CONTEXTS_TRIED, width=_CONTEXT_WIDTH)
        for entry in entries:
            entry.is_approved = bool(selection.decisions)
        return cls(concepts_of(result, entries), acts_of(result))

    def cite(self, source: Definition | Context) -> str:
        return ", ".join(filter(None, (self.acts[source.document], source.provision)))

    def example(self, entry: Entry) -> tuple[str, str] | None:
        """A context and its source: the first that is more than a heading, if there is one."""
        if not entry.contexts:
            return None
        best = max(
            entry.contexts, key=lambda context: min(len(context.before + context.after), _WHOLE_SENTENCE)
        )
        return (best.before + best.match + best.after).strip(), self.cite(best)


def status_of(entry: Entry) -> str:
    return "approved" if entry.is_approved else "unreviewed candidate"


def writable(text: str) -> str:
    return text if text.isprintable() else _UNWRITABLE.sub(" ", text)
