"""The text of any XML, given what is known of its tags."""

from collections.abc import Mapping
from copy import deepcopy
from typing import NamedTuple

from lxml import etree

from supergram.reading.markup.line_writer import CALL
from supergram.reading.markup.parsing import Element, local_name
from supergram.reading.markup.rendering import BLOCK, INLINE, SUPERSCRIPT, render_xml, rule_for

_MOVED_NOTE = "moved-note"


class Dialect(NamedTuple):
    """Tags by their lower-case names, in any namespace."""

    rules: Mapping[str, str]
    notes: frozenset[str]
    skipped: frozenset[str]

    def text_of(self, root: Element) -> str:
        """Alters the tree: what is skipped is removed, and notes move to the end."""
        names = {tag: local_name(tag).lower() for tag in {element.tag for element in root.iter("*")}}
        etree.strip_elements(root, *(tag for tag in names if names[tag] in self.skipped), with_tail=False)
        if note_tags := [tag for tag in names if names[tag] in self.notes]:
            for note in list(root.iterdescendants(*note_tags)):
                if _is_among_words(note):
                    _move_to_end(note, root)
        rules = {tag: self.rules[name] for tag, name in names.items() if name in self.rules}
        return render_xml(root, {**rules, _MOVED_NOTE: BLOCK})

    def title_of(self, heading: Element) -> str:
        """The text of a heading without its notes. The tree stays as it is."""
        return self._replace(skipped=self.skipped | self.notes).text_of(deepcopy(heading))


def _is_among_words(note: Element) -> bool:
    previous = note.getprevious()
    before = None if previous is None else previous.tail
    return any(text and not text.isspace() for text in (note.getparent().text, before, note.tail))


def _move_to_end(note: Element, root: Element) -> None:
    moved = etree.SubElement(root, _MOVED_NOTE)
    moved.text, note.text = note.text, CALL
    moved.extend(list(note))


ANY_XML = Dialect(
    rules={
        **rule_for("br cell entry item lb li list listitem p para row table td th tr", BLOCK),
        **rule_for("a abbr b bold em emph emphasis hi i italic span strong sub u", INLINE),
        "sup": SUPERSCRIPT,
    },
    notes=frozenset({"fn", "footnote", "note"}),
    skipped=frozenset({"script", "teiheader"}),
)
