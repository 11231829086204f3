"""The patterns of a language's `definitions.tsv`, in which a space stands for any run of spaces.

cue            a literal that every verb, opener and heading holds; only text around a cue is looked at
verb           follows a term and defines it
weak verb      does so too, but is common in prose
plain verb     is one of those that says no more than "is", so that exports leave it out
plural verb    opens a verb that defines several terms at once
verb before    stands before the quoted term that it defines
prose          after a verb, shows that nothing is being defined
article        after a verb, shows that something is
or             joins terms that share a definition; the first means "or"
naming         announces a term, as "the term" does
lead-in        ends the line before a list of definitions that have verbs
opener         ends a line after which every item is a definition, with or without a verb
heading        heads an article of definitions
sure heading   does so too, and is never the heading of anything else
item           opens such an item, with TERM for the term, where neither quotes nor a colon mark it
in article     opens a paragraph under such a heading, likewise
phrase cue     a cue that only a phrase holds, or that one holds too
phrase         defines an unquoted TERM wherever it stands
frame          two patterns, for what stands before and after a quoted term that they define
not after      after a quoted term, shows that its line is a heading
repealed       stands in place of a definition that is gone
amending       before a tagged term, shows that it is only wording to be changed
scope          opens a phrase such as "In this section,"
qualifier      opens a phrase between an unquoted term and its verb; without this role, a verb needs quotes
after comma    does so too, after a comma
not first      cannot open an unquoted term
not last       cannot close one
not inside     cannot stand in one
run-in         parts an unquoted term from a definition that has no verb
pointer        refers to a definition that is given somewhere else
act            names a kind of act
this           before such a name, makes it the act at hand
addition       adds something to a definition that is referred to
within         opens a statement of reach, as "in" does
reach KIND     follows that. KIND is act, provision, paragraph, annex, a kind of division, or listed for
               provisions that are named by their numbers

`supergram check` reads these too:

amends         orders a change to another act
about words    shows that a sentence speaks of a word or gives a name, and does not use a term
supplement     shows that a definition only adds to another, or takes from it
name word      in a phrase with capitals, makes it a name
title word     does so in an act, where it names an office, a body or an instrument, but not in a contract
name link      joins the parts of such a name
"""

import re
from functools import cache, cached_property

from supergram.language import data as languages
from supergram.language.tokens.normal_forms import DASHES
from supergram.legal.glossary.landmarks import Landmarks, find_landmarks
from supergram.legal.wording import SPACE

LABEL = (
    r"(?:\(\w[\w.]{0,7}\)|(?!(?:19|20)\d\d\s)\d[\d.]{0,7}[a-z]{0,2}°?[.)]?(?=\s)"
    r"|[^\W\dA-Z]{1,4}(?:\.\d)?\)|[a-z]{1,2}\.(?=\s)|[-–—•·*](?=\s))"
)
# Each line of an amendment may open with a quote.
_AMENDMENT = r"(?:[“\"](?: (?=‘)|(?=\(\w{1,4}\) )))?"
LABELS = rf"{SPACE}{{0,40}}+{_AMENDMENT}(?:{LABEL}{SPACE}{{0,40}}+){{0,4}}"
_OPEN = "‘“\"«„'‚‹`‟‛”’»‧"
_CLOSE = "’”\"»“'‘›´«`‧"
QUOTES = "".join(dict.fromkeys(_OPEN + _CLOSE))
# An apostrophe belongs to the term inside a word, or after a plural when the closing quote is yet to come.
_APOSTROPHE = rf"(?<=\w)['’](?=\w)|(?<=s)['’](?= [\w {DASHES}-]{{1,60}}[{_CLOSE}](?!\w))"
_TERM = rf"(?:[^\n{_OPEN}{_CLOSE}]|{_APOSTROPHE}){{1,150}}+"
# Typescript has ``doubled'' quotes.
_BEGIN, _END = rf"(?:``|[{_OPEN}](?<!\w.))(?![,;.])", rf"(?:''|[”’»]|[{_CLOSE}](?!\w))"
_QUOTED = f"{_BEGIN}{_TERM}{_END}"
QUOTED_TERM = re.compile(f"{_BEGIN}({_TERM}){_END}")
_UNQUOTED = r"(?P<term>[^\s,;:(][^\n,;:]{0,90}?)"


class Wording:
    """One language's patterns, compiled."""

    def __init__(self, language: str) -> None:
        self._rows = languages.table(language, "definitions.tsv")
        role = self._role
        verbs = rf"(?:{role('verb')}|(?P<weak>{role('weak verb')}))"
        joint = rf",?{SPACE}{role('or')}{SPACE}|,{SPACE}|{SPACE}?/{SPACE}?"
        terms = rf"(?P<terms>{_QUOTED}(?:(?:{joint}){_QUOTED}){{0,7}})"
        self._cues = self._patterns("cue") + self._patterns("phrase cue")
        self.joint = re.compile(joint)
        # A pattern that starts with a class of characters is tried at far fewer places than one with \b.
        self.verb = re.compile(rf"[^\w-](?P<verb>{verbs})(?![\w-])")
        self.plain_verb = re.compile(role("plain verb"))
        self.plural_verb = re.compile(role("plural verb"))
        self.verb_before = re.compile(rf"{role('verb before')}:?\s{{1,4}}{terms}")
        self.has_verb_before = bool(self._patterns("verb before"))
        self.prose = re.compile(rf",?\s{{1,4}}{role('prose')}\b|[.;)]")
        self.article = re.compile(rf"\s{{1,4}}{role('article')}\b|{SPACE}*(?:[:—]|\n\s{{0,9}}\(?a\))")
        self.quoted = re.compile(terms)
        self.listed = re.compile(rf"\n{LABELS}{terms}")
        self.quoted_item = re.compile(rf"(?:(?i:{role('article')}|{role('naming')}){SPACE}+)?{terms}")
        # A genitive may stand before the quotes: datu subjekta “piekrišana”.
        self.owned_item = re.compile(rf"(?:[^\W\d]{{4,30}}{SPACE}){{1,2}}{terms}")
        self.scope = re.compile(rf"{role('scope')}\b")
        self.announcing = re.compile(rf"(?P<naming>{role('naming')}{SPACE}+)?")
        self.opening = re.compile(
            rf"{LABELS}(?:{role('scope')}\b(?:[^\n]{{0,160}}?,|[^\n{_OPEN}]{{0,30}}?){SPACE}+(?![\d(]))?"
            rf"(?:(?:{role('naming')}|(?i:{role('article')})){SPACE}+)?"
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
        self.has_unquoted = bool(self._patterns("qualifier"))
        self.not_a_term = re.compile(
            rf"^(?i:{role('not first')})\s|^(?i:{role('not first')}|{role('not inside')})$"
            rf"|\s{role('not last')}$|^\W"
        )
        self.clause = re.compile(rf"\s{role('not inside')}(?:\s|$)|[;:?!]|[a-z]{{3}}\.\s")
        self.run_in = re.compile(role("run-in")) if self._patterns("run-in") else None
        self.pointer = re.compile(rf"\W{role('pointer')}\b", re.IGNORECASE)
        self.act = re.compile(rf"\b(?:(?P<this>{role('this')})\s+)?{role('act')}\b", re.IGNORECASE)
        self.addition = re.compile(rf"\b{role('addition')}\b")
        self._or = re.compile(f" (?:{''.join(self._patterns('or')[:1]) or '(?!)'}) ")
        self._compile_places()

    def _compile_places(self) -> None:
        """For the definitions that have no verb after their term."""
        role = self._role
        self.opener = re.compile(rf"(?i:{role('opener')})\s*$")
        numbered = r"[^\w\n]*+(?:(?:\w{1,10}\.?\s+)?\d[\w.:-]*+(?:\s\w{1,8}\b)??\W*+)?"
        self.heading = re.compile(rf"{numbered}(?i:{role('heading')}|(?P<sure>{role('sure heading')}))\W*")
        self.items, self.in_article, self.phrases = (
            [re.compile(_spaced(pattern).replace("TERM", _UNQUOTED)) for pattern in self._patterns(name)]
            for name in ("item", "in article", "phrase")
        )
        self.phrase_cue = re.compile(role("phrase cue"))
        frames = [tuple(map(_spaced, row[1:])) for row in self._rows if row[0] == "frame"]
        self.frames = [(re.compile(rf"(?:{before})\Z"), re.compile(after)) for before, after in frames]
        self.after_frame = re.compile("|".join(after for _, after in frames))
        self.cites = re.compile(role("reach listed"))
        self.not_after = re.compile(rf"\s*{role('not after')}")
        self.repealed = re.compile(rf"\W*{role('repealed')}")
        self.amending = re.compile(rf"{role('amending')}\s*\Z")
        kinds = (row[0] for row in self._rows if row[0].startswith("reach "))
        reaches = "|".join(f"(?P<{kind.removeprefix('reach ')}>{role(kind)})" for kind in kinds)
        self.reach = re.compile(rf"\b(?i:{role('within')})\s*(?:{reaches or '(?!)'})\b")

    @cached_property
    def amends(self) -> re.Pattern[str]:
        return re.compile(rf"\b{self._role('amends')}", re.IGNORECASE)

    @cached_property
    def about_words(self) -> re.Pattern[str]:
        return re.compile(rf"\b{self._role('about words')}\b", re.IGNORECASE)

    @cached_property
    def name_word(self) -> re.Pattern[str]:
        return re.compile(rf"\b{self._role('name word')}s?\b")

    @cached_property
    def title_word(self) -> re.Pattern[str]:
        return re.compile(rf"\b{self._role('title word')}s?\b")

    @cached_property
    def supplement(self) -> re.Pattern[str]:
        return re.compile(rf"\b{self._role('supplement')}\b", re.IGNORECASE)

    @property
    def knows_names(self) -> bool:
        return bool(self._patterns("name word"))

    @property
    def name_link(self) -> str:
        return f"(?:[’']s)? {self._role('name link')} ?"

    def landmarks(self, text: str) -> Landmarks:
        return find_landmarks(text, self._cues, _OPEN)

    def names(self, term: str) -> tuple[str, ...]:
        """Without quotes, "bridge or tunnel" is one term, unless its parts are plainly names for it."""
        if not self._or.search(term) or not all(parts := self.alternative.split(term)):
            return (term,)
        if parts[0].isupper() != parts[-1].isupper():
            *_, last = self._or.finditer(term)
            return term[: last.start()], term[last.end() :]
        shared = set(parts[0].lower().split()) & set(parts[-1].lower().split())
        return tuple(dict.fromkeys(parts)) if shared else (term,)

    def _patterns(self, name: str) -> list[str]:
        return [pattern for row in self._rows if row[0] == name for pattern in row[1:]]

    def _role(self, name: str) -> str:
        return f"(?:{_spaced('|'.join(self._patterns(name))) or '(?!)'})"


def _spaced(pattern: str) -> str:
    return pattern.replace(" ", f"(?:{SPACE}+)")


@cache
def wording_of(language: str) -> Wording:
    return Wording(language)
