"""What a reviewer's decisions make of the entries. They outrank the method."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from supergram.arrays.types import Mask
from supergram.language.tokens.normal_forms import comparable
from supergram.methods.decisions import Path, decision_rows, keys_of_terms, merged
from supergram.methods.term_columns import columns_of
from supergram.model.decision import ACCEPTED, DEPRECATED, Decision, pairs_in
from supergram.store.ordering import every_form
from supergram.store.tables import Tables
from supergram.termbase.exports.entries import Entry

_log = logging.getLogger(__name__)
_NAMED = 5

Place = tuple[str, str | None, int]  # Of a row of `terms`: its language, its document and its rank.


class Approval:
    def __init__(self, result: Tables, paths: Path | Iterable[Path]) -> None:
        self._terms = result.terms
        self._languages = result.main_language_first(result.lists)["language"].unique().to_pylist()
        rows = decision_rows(paths)
        unplaced = [row for _, row in rows if not row.language]
        found = {
            code: self._places([row._replace(language=code) for row in unplaced]) for code in self._languages
        }
        codes = iter(
            [code for code in found if found[code][at]] or self._languages[:1] or ["und"]
            for at in range(len(unplaced))
        )
        placed = [
            (path, row._replace(language=code))
            for path, row in rows
            for code in ([row.language] if row.language else next(codes))
        ]
        self._decisions = merged(placed, result.run["settings"]["method"])
        self._decisions += _implied_by_pairs(self._decisions)
        accepted = [one for one in self._decisions if one.decision == ACCEPTED]
        self._accepted = dict(zip(accepted, self._places(accepted), strict=True))

    def holds(self, terms: pa.Table) -> Mask:
        """Which rows an accepted term has."""
        places = {place for own in self._accepted.values() for place in own}
        return np.array([place in places for place in _places_of(terms)], bool)

    def missing(self) -> list[Entry]:
        """An entry for each accepted term that the result lacks."""
        return [_new_entry(decision) for decision, places in self._accepted.items() if not places]

    def apply(self, entries: Sequence[Entry], missing: Sequence[Entry]) -> list[Entry]:
        """An entry for each decision and row, as the reviewer spelled it, with the others' merged into it."""
        by_place = defaultdict(list)
        for decision, places in self._accepted.items():
            for place in places:
                by_place[place].append(decision)
        approved = [
            _respelled(entry, decision)
            for entry in entries
            for decision in by_place[entry.language, entry.document, entry.rank]
        ]
        _warn("approved, and not in the result, so without contexts", [entry.term for entry in missing])
        return self._joined([*approved, *missing])

    def _joined(self, entries: list[Entry]) -> list[Entry]:
        """Merged and deprecated terms go into the entry that is to be used instead."""
        distinct: dict[tuple[str, str, str | None], Entry] = {}
        for entry in entries:  # Two terms may have been corrected to one spelling.
            distinct.setdefault((entry.language, entry.term, entry.document), entry)
        by_decision = defaultdict(list)
        for entry in entries:
            by_decision[entry.decision].append(distinct[entry.language, entry.term, entry.document])
        targets, homeless = self._targets(), []
        absorbed = {
            entry
            for source, target in targets.items()
            if by_decision[target]
            for entry in by_decision[source]
        }
        absorbed -= {entry for target in targets.values() for entry in by_decision[target]}
        for source in self._decisions:
            homes = by_decision[targets.get(source)] if source in targets else []
            if source.decision == DEPRECATED and source not in targets:
                homeless.append(source.spelling)
            for home in dict.fromkeys(homes):
                if source.decision == DEPRECATED:
                    home.deprecated = [*home.deprecated, source.spelling]
                elif source.spelling != home.term:
                    _absorb(home, source, by_decision[source])
        _warn("deprecated in favour of no approved term, so left out", homeless)
        return [entry for entry in distinct.values() if entry not in absorbed]

    def _targets(self) -> dict[Decision, Decision]:
        """For each term with a `use_instead`, the accepted term that its chain ends in, if any."""
        pointing = [
            one for one in self._decisions if one.use_instead and one.decision in (ACCEPTED, DEPRECATED)
        ]
        named = list(dict.fromkeys([*pointing, *self._accepted]))
        by_name: dict[tuple[str | None, str], Decision] = {}
        for one, key in zip(
            named, keys_of_terms([one._replace(term=one.spelling) for one in named]), strict=True
        ):
            by_name |= {(one.language, name): one for name in (key, one.key)}
        by_name |= {
            (one.language, comparable(name)): one for one in named for name in (one.term, one.spelling)
        }
        wanted = keys_of_terms([one._replace(term=one.use_instead) for one in pointing])
        following = {
            one: by_name.get((one.language, comparable(one.use_instead))) or by_name.get((one.language, key))
            for one, key in zip(pointing, wanted, strict=True)
        }
        targets = {}
        for one in pointing:
            chain = [one]
            while (after := following.get(chain[-1])) and after not in chain:
                chain.append(after)
            if not after and len(chain) > 1 and chain[-1].decision == ACCEPTED:
                targets[one] = chain[-1]
        return targets

    def _places(self, decisions: Sequence[Decision]) -> list[list[Place]]:
        """The row of each in every list: by its very spelling, or else its key, or else a variant's."""
        places: list[list[Place]] = [[] for _ in decisions]
        keys = keys_of_terms(decisions)
        for language in {decision.language for decision in decisions}:
            terms = self._terms.filter(pc.equal(self._terms["language"], language))
            forms, rows = every_form(terms)
            own_keys = pa.concat_arrays(
                [terms["key"].combine_chunks(), columns_of(forms[len(terms) :], language or "")["key"]]
            )
            by_key = defaultdict(list)
            wanted = np.flatnonzero(
                pc.is_in(own_keys, pa.array(keys, pa.string())).to_numpy(zero_copy_only=False)
            )
            found = zip(
                own_keys.take(wanted).to_pylist(),
                forms.take(wanted).to_pylist(),
                _places_of(terms.take(rows[wanted])),
                strict=True,
            )
            for key, form, place in found:
                by_key[key].append((comparable(form), place))
            for at, decision in enumerate(decisions):
                if decision.language == language:
                    best = sorted(by_key[keys[at]], key=lambda pair: pair[0] != comparable(decision.term))
                    places[at] = list({place[1]: place for _, place in reversed(best)}.values())
        return places


def _implied_by_pairs(decisions: list[Decision]) -> list[Decision]:
    """To accept an equivalent approves it, unless it has a decision of its own."""
    implied = [
        Decision(term, code, ACCEPTED, reviewer=one.reviewer, time=one.time)
        for one in decisions
        if one.decision == ACCEPTED
        for code, term in pairs_in(one.equivalents)
    ]
    new = {
        (one.language, key): one._replace(key=key)
        for one, key in zip(implied, keys_of_terms(implied), strict=True)
    }
    decided = {(one.language, one.key) for one in decisions if one.decision}
    return [one for name, one in new.items() if name not in decided]


def _places_of(terms: pa.Table) -> Iterable[Place]:
    return zip(*(terms[name].to_pylist() for name in ("language", "document", "rank")), strict=True)


def _respelled(entry: Entry, decision: Decision) -> Entry:
    """The forms that the text has stay as variants, by which definitions and equivalents are found."""
    forms = [form for form in (entry.term, *entry.variants) if form != decision.spelling]
    gender = entry.gender
    if decision.spelling != entry.term:  # The reviewer's headword may have another head.
        own = columns_of(pa.array([decision.spelling]), entry.language)
        gender = gender if own["key"][0].as_py() == entry.key else own["gender"][0].as_py()
    return replace(
        entry,
        gender=gender,
        term=decision.spelling,
        variants=forms,
        key=decision.key,
        decision=decision,
        listed_as=entry.term,
    )


def _new_entry(decision: Decision) -> Entry:
    language = decision.language or "und"
    columns = columns_of(pa.array([decision.spelling]), language)
    return Entry.unseen(
        decision, language, *(columns[name][0].as_py() for name in ("part_of_speech", "gender"))
    )


def _absorb(home: Entry, source: Decision, entries: list[Entry]) -> None:
    """The reviewer says that both mean the same, so the second's definitions only fill a gap."""
    home.synonyms = [*home.synonyms, source.spelling]
    for entry in entries:
        home.abbreviations = list(dict.fromkeys([*home.abbreviations, *entry.abbreviations]))
        home.definitions = home.definitions or entry.definitions
    if home.decision:
        notes = "\n".join(dict.fromkeys(filter(None, (home.decision.note, source.note))))
        home.decision = home.decision._replace(
            note=notes, definition=home.decision.definition or source.definition
        )


def _warn(what: str, terms: list[str]) -> None:
    if terms:
        _log.warning(
            "%s %s: %s.", f"{len(terms):,}", what, ", ".join(terms[:_NAMED]) + ", …" * (len(terms) > _NAMED)
        )
