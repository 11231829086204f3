"""SKOS, as Turtle."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import BinaryIO

from supergram.language import data as languages
from supergram.termbase.exports.concepts import Concept
from supergram.termbase.exports.entries import Entry, Forms
from supergram.termbase.exports.glossary import Glossary, status_of, writable

_HEAD = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <urn:supergram:> .

:terms a skos:ConceptScheme .
"""


def write_skos(glossary: Glossary, stream: BinaryIO) -> None:
    names = [_name(concept) for concept in glossary.concepts]
    name_of = {
        entry: name for concept, name in zip(glossary.concepts, names, strict=True) for entry in concept
    }
    forms = Forms(name_of)
    broader, narrower = {}, defaultdict(list)
    for concept, name in zip(glossary.concepts, names, strict=True):
        if (head := _head(concept[0], forms)) and name_of[head] != name:
            broader[name] = [name_of[head]]
            narrower[name_of[head]].append(name)
    stream.write(_HEAD.encode())
    for concept, name in zip(glossary.concepts, names, strict=True):
        links = [
            ("inScheme", ":terms"),
            *(("broader", other) for other in broader.get(name, ())),
            *(("narrower", other) for other in narrower[name]),
        ]
        statements = [*(statement for entry in concept for statement in _describe(entry, glossary)), *links]
        lines = "".join(f" ;\n    skos:{predicate} {value}" for predicate, value in statements)
        stream.write(f"\n{name} a skos:Concept{lines} .\n".encode())


def _name(concept: Concept) -> str:
    """The same in every export that holds the concept."""
    identity = sorted((entry.language, entry.term, entry.document or "") for entry in concept)
    return ":c" + hashlib.sha256(repr(identity).encode()).hexdigest()[:16]


def _describe(entry: Entry, glossary: Glossary) -> Iterator[tuple[str, str]]:
    def literal(text: str, language: str = entry.language) -> str:
        # Every escape that JSON writes means the same in Turtle.
        return f"{json.dumps(writable(text), ensure_ascii=False)}@{language}"

    yield "prefLabel", literal(entry.term)
    for form in dict.fromkeys([*entry.variants, *entry.abbreviations, *entry.expansions]):
        if form != entry.term:
            yield "altLabel", literal(form)
    for definition in entry.definitions:
        yield "definition", literal(f"{definition.text} [{glossary.cite(definition)}]")
    if example := glossary.example(entry):
        yield "example", literal("{} [{}]".format(*example))
    yield "editorialNote", literal(status_of(entry), "en")


def _head(entry: Entry, forms: Forms) -> Entry | None:
    """The longest other term that this one is a kind of: "seed bank" for "public seed bank of Europe"."""
    words = entry.term.split()
    links = languages.grammar(entry.language, "term_links").split()
    if languages.grammar(entry.language, "head") == "first":
        heads = [words[:end] for end in range(len(words) - 1, 0, -1)]
    elif {"and", "or"} & set(words):  # Neither side of a conjunction is its head.
        heads = []
    else:
        core = words[: next((at for at, word in enumerate(words) if at and word in links), len(words))]
        heads = [core[start:] for start in range(len(core) == len(words), len(core))]
    found = (other for head in heads for other in forms.find(entry.language, " ".join(head), entry.document))
    return next(found, None)
