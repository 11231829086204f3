"""The text of any XML, given what is known of its tags."""

from collections.abc import Mapping
from copy import deepcopy
from typing import NamedTuple

from lxml import etree

from supergram.legal.structure import NOTE, Tag
from supergram.reading.markup.line_writer import CALL, tidy_with_marks
from supergram.reading.markup.parsing import Element, local_name
from supergram.reading.markup.rendering import APART, BLOCK, INLINE, SUPERSCRIPT, render_xml, rule_for
from supergram.reading.markup.tagging import block, tags_of

_MOVED_NOTE, _STRUCK = "moved-note", "struck-element"


class Dialect(NamedTuple):
    """Tags by their names in any namespace, as written or in lower case. `struck` is an XPath."""

    rules: Mapping[str, str]
    notes: frozenset[str] = frozenset()
    skipped: frozenset[str] = frozenset()
    struck: str = ""
    among_words: str = APART

    def read(self, root: Element) -> tuple[str, tuple[Tag, ...]]:
        """Alters the tree: what is skipped or struck is removed, and notes move to the end."""
        for element in root.xpath(self.struck) if self.struck else ():
            element.tag = _STRUCK
        names = {tag: local_name(tag) for tag in {element.tag for element in root.iter("*")}}
        names = {tag: name if name in self.rules else name.lower() for tag, name in names.items()}
        skipped = (tag for tag in names if names[tag] in self.skipped)
        etree.strip_elements(root, _STRUCK, *skipped, with_tail=False)
        if note_tags := [tag for tag in names if names[tag] in self.notes]:
            for note in list(root.iterdescendants(*note_tags)):
                if _is_among_words(note):
                    _move_to_end(note, root)
        rules = {tag: self.rules[name] for tag, name in names.items() if name in self.rules}
        text, *marks = tidy_with_marks(
            render_xml(root, {**rules, _MOVED_NOTE: block(NOTE)}, self.among_words)
        )
        return text, tags_of(text, *marks)

    def title_of(self, heading: Element) -> str:
        """The text of a heading without its notes. The tree stays as it is."""
        return self._replace(skipped=self.skipped | self.notes).read(deepcopy(heading))[0]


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
