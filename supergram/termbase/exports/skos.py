"""SKOS, as Turtle."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import BinaryIO

from supergram.language import data as languages
from supergram.termbase.exports.entries import Entry, Forms
from supergram.termbase.exports.glossary import Glossary, date_of, status_of, writable

_HEAD = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <urn:supergram:> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .

:terms a skos:ConceptScheme .
"""


def write_skos(glossary: Glossary, stream: BinaryIO) -> None:
    names = [f":{name}" for name in glossary.ids]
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
        facts = {"subject": glossary.subject, "audience": glossary.client}
        lines += "".join(f" ;\n    dct:{fact} {_quoted(text)}" for fact, text in facts.items() if text)
        lines += f' ;\n    dct:modified "{max(map(date_of, concept))}"^^xsd:date'
        stream.write(f"\n{name} a skos:Concept{lines} .\n".encode())


def _describe(entry: Entry, glossary: Glossary) -> Iterator[tuple[str, str]]:
    def literal(text: str, language: str = entry.language) -> str:
        return f"{_quoted(text)}@{language}"

    yield "prefLabel", literal(entry.term)
    # SKOS lets a form be only one kind of label.
    labels = dict.fromkeys(entry.inflections, "hiddenLabel")
    labels |= dict.fromkeys(
        [*entry.variants, *entry.abbreviations, *entry.expansions, *entry.synonyms], "altLabel"
    )
    labels |= dict.fromkeys(entry.deprecated, "hiddenLabel")
    yield from ((kind, literal(form)) for form, kind in labels.items() if form != entry.term)
    for form in entry.deprecated:
        yield "historyNote", literal(f"deprecated: {form}", "en")
    for definition in entry.definitions:
        yield "definition", literal(f"{definition.text} [{glossary.cite(definition)}]")
    if example := glossary.example(entry):
        yield "example", literal("{} [{}]".format(*example))
    yield "editorialNote", literal(status_of(entry), "en")
    grammar = ", ".join(filter(None, (entry.part_of_speech, entry.gender)))
    yield "note", literal(f"{entry.term}: {grammar}", "en")
    if entry.decision and entry.decision.note:
        yield "scopeNote", literal(entry.decision.note)


def _quoted(text: str) -> str:
    """Every escape that JSON writes means the same in Turtle."""
    return json.dumps(writable(text), ensure_ascii=False)


def _head(entry: Entry, forms: Forms) -> Entry | None:
    """The longest other term that this one is a kind of: "seed bank" for "public seed bank of Europe"."""
    words = entry.term.split()
    links = languages.grammar(entry.language, "term_links").split()
    if languages.grammar(entry.language, "head") == "first":
        heads = [words[:end] for end in range(len(words) - 1, 0, -1)]
    elif set(languages.grammar(entry.language, "conjunctions").split()) & set(words):
        heads = []  # Neither side of a conjunction is its head.
    else:
        core = words[: next((at for at, word in enumerate(words) if at and word in links), len(words))]
        heads = [core[start:] for start in range(len(core) == len(words), len(core))]
    found = (other for head in heads for other in forms.find(entry.language, " ".join(head), entry.document))
    return next(found, None)
