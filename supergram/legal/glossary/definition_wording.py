"""The patterns of a language's `definitions.tsv`, in which a space stands for any run of spaces.

cue            a literal of four letters or more that every verb holds; only text around a cue is looked at
verb           follows a term and defines it
weak verb      does so too, but is common in prose
plain verb     is one of those that says no more than "is", so that exports leave it out
verb before    stands before the quoted term that it defines
prose          after a verb, shows that nothing is being defined
article        after a verb, shows that something is
or             joins terms that share a definition
naming         announces a term, as "the term" does
lead-in        ends the line before a list of definitions
scope          opens a phrase such as "In this section,"
qualifier      opens a phrase between an unquoted term and its verb
after comma    does so too, after a comma
not first      cannot open an unquoted term; a language without this role has only quoted terms
not last       cannot close one
not inside     cannot stand in one
run-in         parts an unquoted term from a definition that has no verb
pointer        refers to a definition that is given somewhere else
act            names a kind of act
this           before such a name, makes it the act at hand
addition       adds something to a definition that is referred to
"""

import re
from functools import cache

from supergram.language import data as languages
from supergram.language.tokens.normal_forms import DASHES
from supergram.legal.glossary.landmarks import LandmarkFinder
from supergram.legal.wording import SPACE

LABEL = r"(?:\(\w[\w.]{0,7}\)|\d[\d.]{0,7}[a-z]{0,2}[.)]?(?=\s)|[a-z]{1,4}\)|[a-z]\.(?=\s)|[-–—•·*](?=\s))"
LABELS = rf"{SPACE}{{0,40}}+(?:{LABEL}{SPACE}{{0,40}}+){{0,4}}"
_LONGEST_LABELS = 25
_OPEN = "‘“\"«„'‚‹`‟‛”’»"
_CLOSE = "’”\"»“'‘›´«`"
# An apostrophe belongs to the term inside a word, or after a plural when the closing quote is yet to come.
_APOSTROPHE = rf"(?<=\w)['’](?=\w)|(?<=s)['’](?= [\w {DASHES}-]{{1,60}}[{_CLOSE}](?!\w))"
_TERM = rf"(?:[^\n{_OPEN}{_CLOSE}]|{_APOSTROPHE}){{1,150}}+"
_QUOTED = rf"[{_OPEN}](?<!\w.){_TERM}[{_CLOSE}]"
QUOTED_TERM = re.compile(rf"[{_OPEN}](?<!\w.)({_TERM})[{_CLOSE}]")


class Wording:
    """One language's patterns, compiled."""

    def __init__(self, language: str) -> None:
        self._rows = languages.table(language, "definitions.tsv")
        role = self._role
        verbs = rf"(?:{role('verb')}|(?P<weak>{role('weak verb')}))"
        joint = rf",?{SPACE}{role('or')}{SPACE}|,{SPACE}|{SPACE}?/{SPACE}?"
        terms = rf"(?P<terms>{_QUOTED}(?:(?:{joint}){_QUOTED}){{0,7}})"
        self.landmarks = LandmarkFinder(self._patterns("cue"), _OPEN, _LONGEST_LABELS)
        # A pattern that starts with a class of characters is tried at far fewer places than one with \b.
        self.verb = re.compile(rf"[^\w-](?P<verb>{verbs})(?![\w-])")
        self.plain_verb = re.compile(role("plain verb"))
        self.verb_before = re.compile(rf"{role('verb before')}:?\s{{1,4}}{terms}")
        self.has_verb_before = bool(self._patterns("verb before"))
        self.prose = re.compile(rf",?\s{{1,4}}{role('prose')}\b|[.;)]")
        self.article = re.compile(rf"\s{{1,4}}{role('article')}\b|{SPACE}*(?:[:—]|\n\s{{0,9}}\(?a\))")
        self.quoted = re.compile(terms)
        self.listed = re.compile(rf"\n{LABELS}{terms}")
        self.opening = re.compile(
            rf"{LABELS}(?:(?P<scope>{role('scope')}\b[^\n]{{0,160}}?),{SPACE}+(?![\d(]))?"
            rf"(?P<naming>{role('naming')}{SPACE}+)?"
        )
        self.naming = re.compile(rf"(?:{role('naming')}|[.;:,—]|\b{role('or')})\s+$")
        self.lead_in = re.compile(
            rf"(?:(?i:\b{role('lead-in')})\b[^\n]{{0,120}}|{role('scope')}\b[^\n]{{0,200}}[,:—])\s*$"
        )
        self.gap = re.compile(
            rf"[\s,:]*(?:(?:\(|(?:{role('after comma')}|{role('qualifier')})\b)[^;:{_OPEN[:5]}]*)?"
        )
        self.qualifier = re.compile(
            rf"[,\s](?:(?<=,)\s*(?:{role('after comma')}\b|$)|(?<!,){role('qualifier')}\b)"
        )
        self.alternative = re.compile(rf",?\s{role('or')}\s|,\s")
        self.has_unquoted = bool(self._patterns("not first"))
        self.not_a_term = re.compile(
            rf"^(?i:{role('not first')})\s|^(?i:{role('not first')}|{role('not inside')})$"
            rf"|\s{role('not last')}$|^\W"
        )
        self.clause = re.compile(rf"\s{role('not inside')}(?:\s|$)|[;:?!]|[a-z]{{3}}\.\s")
        self.run_in = re.compile(role("run-in")) if self._patterns("run-in") else None
        self.pointer = re.compile(rf"\W{role('pointer')}\b", re.IGNORECASE)
        self.act = re.compile(rf"\b(?:(?P<this>{role('this')})\s+)?{role('act')}\b", re.IGNORECASE)
        self.addition = re.compile(rf"\b{role('addition')}\b")

    def _patterns(self, name: str) -> list[str]:
        return [pattern for row in self._rows if row[0] == name for pattern in row[1:]]

    def _role(self, name: str) -> str:
        return "(?:" + ("|".join(self._patterns(name)) or "(?!)").replace(" ", f"{SPACE}+") + ")"


@cache
def wording_of(language: str) -> Wording:
    return Wording(language)
