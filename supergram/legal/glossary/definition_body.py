"""A definition as a term base wants it: without the term, and without "means"."""

import re

from supergram.legal.glossary.definition_wording import wording_of

_LONGEST_QUALIFIER = 300
_GAP = " \t\n\u00a0\u2002\u202f,:–—"
# What ties a definition to the next in its list, and Canada's translation of the term.
_TAIL = re.compile(r"(?:[;,]\s*(?:\w{1,4},?)?|(?<=[.;])\s*\([^()\n]{1,150}\))\Z")


def definition_body(definition: str, term: str, language: str) -> str:
    """A verb that adds something, such as "includes", stays. So does "in relation to a ship"."""
    wording = wording_of(language)
    if quoted := wording.quoted.match(definition):
        start = quoted.end()
    elif definition.endswith(")") and definition.find(term) > (bracket := definition.rfind("(")) > 0:
        return definition[:bracket].rstrip(_GAP)  # Acme Ltd (the "Supplier")
    elif (before := definition.find(term)) and not wording.alternative.search(definition, 0, max(before, 0)):
        return _TAIL.sub("", definition)
    else:
        start = before + len(term)
    body = definition[start:]
    if phrase := next(filter(None, (one.match(definition) for one in wording.phrases)), None):
        body = definition[phrase.end() :]
    verb = wording.verb.search(body, 0, _LONGEST_QUALIFIER)
    if verb and wording.plain_verb.fullmatch(verb["verb"]):
        qualifier, rest = body[: verb.start("verb")], body[verb.end() :].lstrip(_GAP)
        if wording.gap.fullmatch(qualifier):
            body = f"{qualifier.strip(_GAP)}, {rest}"
        elif not quoted and wording.alternative.match(qualifier):  # The term's other names
            body = rest
    return _TAIL.sub("", body.strip(_GAP)).rstrip(_GAP + ";") or definition
