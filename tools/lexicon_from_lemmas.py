"""A lexicon from simplemma's forms and lemmas, by the language's lexicon.tsv. See docs/languages.md."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pyarrow as pa
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from supergram.language import data as languages
from supergram.language.lexicon.frequency import general_words
from supergram.language.lexicon.inflection import without_prefixes
from supergram.language.lexicon.nouns import GENDERS
from supergram.language.lexicon.word_table import LONGEST_ENDING, edited
from tools.edits import edit_from
from tools.readings import NAME, NOUN, OTHER, PARTICIPLE, VERB, Reading, Weights, apportion, digits, mix

_MOST_ROWS = 130_000
_UNLISTED = 1e-7  # the frequency of a form that general language lacks
_LEAST_SHARE_OF_EDIT, _FEWEST_LEMMAS = 0.3, 10
_FEWEST_FOR_ENDING = 6
_MOST_FORMS = 600_000


class Entry(NamedTuple):
    weights: Weights
    lemma: str


class Paradigms:
    """Each lemma's forms, and what the rules of one kind say of it."""

    def __init__(self, language: str) -> None:
        self._rules = languages.table(language, "lexicon.tsv")
        source = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(
            languages.grammar(language, "lemmas") or language
        )
        pairs = [(form, lemma) for form, lemma in source.items() if form.isalpha() and lemma.isalpha()]
        self.names = {form.lower() for form, lemma in pairs if lemma.istitle() and form.lower() not in source}
        self.forms: dict[str, set[str]] = defaultdict(set)
        for form, lemma in pairs:
            if form.islower() and lemma.islower():
                self.forms[lemma] |= {form, lemma}
        # The list has chains: the Hungarian "adatait" goes to "adatai", and that to "adat".
        for lemma in sorted(self.forms, key=len, reverse=True):
            further = source.get(lemma, lemma)
            is_part = further in self.forms and len(further) < len(lemma) + 2 and further != lemma
            if is_part and self.label("chain", lemma) and self.label("class", further) != VERB:
                self.forms[further] |= self.forms.pop(lemma)

    def label(self, kind: str, lemma: str) -> str | None:
        rows = (row[1:] for row in self._rules if row[0] == kind)
        return next(
            (
                label
                for label, pattern, *tests in rows
                if re.search(pattern, lemma) and self._passes(lemma, tests)
            ),
            None,
        )

    def _passes(self, lemma: str, tests: list[str]) -> bool:
        forms, is_wanted = self.forms[lemma] - {lemma}, True
        for test in tests:
            if test in ("with", "without"):
                is_wanted = test == "with"
            elif test == "alone":
                return len(forms) < 3
            else:
                pattern = test.replace("{lemma}", lemma).replace("{stem}", lemma[:-2] + ".{0,2}")
                if any(map(re.compile(pattern).search, forms)) != is_wanted:
                    return False
        return True

    def reading(self, form: str, part: str, lemma: str) -> Reading:
        """A participle or a verbal noun is a word of its own, and so is a negated form."""
        for kind, derived, pattern, ending in (
            row for row in self._rules if row[0] == "derived" and part == VERB
        ):
            if form != lemma and kind and re.search(pattern, form):
                return derived, re.sub(pattern, ending, form)
        prefix = form.find(lemma[:3], 1, 8) if form[:2] != lemma[:2] else -1
        return part, form[:prefix] + lemma if prefix > 1 else lemma


def rows_of(language: str) -> tuple[dict[str, str], dict[str, str]]:
    """The rows of parts_of_speech.tsv.gz and of nouns.tsv.gz."""
    guesses = [row[1:] for row in languages.table(language, "lexicon.tsv") if row[0] == "guess"]
    if guesses:
        ends = {end: part for part, *own in guesses for end in "".join(own).split("|")}
        return {f"-{end}": digits(mix((2, {part: 1}), (1, {NOUN: 1}))) for end, part in ends.items()}, {}
    paradigms, frequencies = Paradigms(language), general_words(language)
    parts = {lemma: paradigms.label("class", lemma) or NOUN for lemma in paradigms.forms}
    entries = _entries(language, paradigms, parts, frequencies)
    is_common = lambda word: frequencies.get(word.casefold(), 0)  # noqa: E731
    endings = _endings({word: entry for word, entry in entries.items() if is_common(word) < 2e-5})
    names = {name: Entry({NAME: 1}, name) for name in paradigms.names - entries.keys() if is_common(name)}
    ranked = _by_worth(entries | names, frequencies)
    # A word that general language lacks needs a row only where its ending misleads.
    kept = [word for word in ranked if is_common(word) or not _is_guessed(word, entries[word], endings)]
    rows = {word: _row(word, (entries.get(word) or names[word])) for word in kept[:_MOST_ROWS]}
    nouns = {
        entry.lemma
        for word in ranked[: 2 * _MOST_ROWS]
        if (entry := entries.get(word)) and NOUN in entry.weights
    }
    genders = {noun: paradigms.label("gender", noun) for noun in nouns if parts.get(noun) == NOUN}
    return endings | rows, {noun: "mfnc"[GENDERS.index(gender)] for noun, gender in genders.items() if gender}


def _entries(
    language: str, paradigms: Paradigms, parts: dict[str, str], frequencies: dict[str, float]
) -> dict[str, Entry]:
    def commonness(lemma: str) -> tuple[float, int, str]:
        return -sum(frequencies.get(form.casefold(), 0) for form in paradigms.forms[lemma]), len(lemma), lemma

    readings: dict[str, set[Reading]] = defaultdict(set)
    lemmas = []
    for lemma in sorted(parts, key=commonness):
        if len(readings) > _MOST_FORMS and not commonness(lemma)[0]:
            break
        lemmas.append(lemma)
        forms = sorted(paradigms.forms[lemma])
        if len(readings) > _MOST_FORMS:
            forms = [form for form in forms if form.casefold() in frequencies]
        # A lone form is as often an inflection that the list failed to place.
        if len(paradigms.forms[lemma]) > 1 or parts[lemma] != NOUN:
            for form in without_prefixes(pa.array(forms, pa.string()), language).to_pylist():
                readings[form].add(paradigms.reading(form, parts[lemma], lemma))
    for form, reading in _regular_forms(paradigms, parts, lemmas):
        if form in readings or form.casefold() in frequencies:
            readings[form].add(paradigms.reading(form, *reading))
    shares = apportion(readings, defaultdict(lambda: _UNLISTED, frequencies))
    entries = {word: _entry(own) for word, own in shares.items()}
    function_words = (languages.word_list(language, name) for name in ("stop_words.txt", "invalid_words.txt"))
    return entries | {
        word: Entry({OTHER: 1}, word) for own in function_words for word in own if word.isalpha()
    }


def _regular_forms(
    paradigms: Paradigms, parts: dict[str, str], lemmas: list[str]
) -> Iterator[tuple[str, Reading]]:
    """The list gives a form one lemma, so a noun loses those that a verb has too. Its like restore them."""
    alike = defaultdict(list)
    for lemma in lemmas:
        if len(paradigms.forms[lemma]) > 2 and len(lemma) > 2:
            alike[parts[lemma], lemma[-2:]].append(lemma)
    for (part, _), own in alike.items():
        edits = Counter(edit_from(lemma, form) for lemma in own for form in paradigms.forms[lemma])
        least = max(_LEAST_SHARE_OF_EDIT * len(own), _FEWEST_LEMMAS)
        usual = [edit for edit, count in edits.items() if count >= least and edit[0] in "012"]
        yield from ((edited(lemma, edit), (part, lemma)) for lemma in own for edit in usual)


def _entry(shares: dict[Reading, float]) -> Entry:
    """A verb's forms are not merged."""
    fitted: Weights = defaultdict(float)
    for (part, _), share in shares.items():
        fitted[part] += share
    nominal = {
        reading: share * (1 + (reading[0] == NOUN)) for reading, share in shares.items() if reading[0] != VERB
    }
    is_nominal = sum(nominal.values()) > sum(shares.values()) / 20
    weights = mix((0.8, fitted), (0.2, dict.fromkeys(fitted, 1.0)))
    return Entry(weights, max(sorted(nominal), key=nominal.__getitem__)[1] if is_nominal else "")


def _by_worth(entries: dict[str, Entry], frequencies: dict[str, float]) -> list[str]:
    """The commonest words, then the forms of the commonest nouns and adjectives, the shortest first."""
    of_lemmas = Counter[str]()
    for word, entry in entries.items():
        of_lemmas[entry.lemma] += int(1e9 * frequencies.get(word.casefold(), 0)) * bool(entry.lemma)

    def worth(word: str) -> tuple[float, bool, int, str]:
        lemma = entries[word].lemma
        own = frequencies.get(word.casefold(), 0) or of_lemmas[lemma] / 1e12 / 2 ** len(word[len(lemma) :])
        return -max(own, _UNLISTED / 10 * (word == lemma)), not lemma, len(word), word

    return sorted(entries, key=worth)


def _row(word: str, entry: Entry) -> str:
    return digits(entry.weights) + (
        f" {edit_from(word, entry.lemma)}" if entry.lemma not in ("", word) else ""
    )


def _endings(entries: dict[str, Entry]) -> dict[str, str]:
    """For each ending that says more than a shorter one: the mean weights, and the commonest edit."""
    groups: dict[str, list[str]] = defaultdict(list)
    for word in entries:
        for length in range(min(LONGEST_ENDING, len(word) - 2) + 1):
            groups[word[len(word) - length :]].append(word)
    rows: dict[str, str] = {}
    for ending in sorted(groups, key=len):
        if len(words := groups[ending]) >= _FEWEST_FOR_ENDING:
            row = _ending_row(ending, [(word, entries[word]) for word in words])
            if not ending or _gist(row) != _gist(_guess(f"  {ending[1:]}", rows)):
                rows[f"-{ending}"] = row
    return rows


def _ending_row(ending: str, entries: Iterable[tuple[str, Entry]]) -> str:
    weights: Weights = defaultdict(float)
    edits = Counter[str]()
    for word, entry in entries:
        for part, share in entry.weights.items():
            weights[part] += share
        edit = edit_from(word, entry.lemma) if entry.lemma else ""
        if edit and len(word) - len(edited(word, edit.rstrip(edit.lstrip("0123456789")))) <= len(ending):
            edits[edit] += 1
    edit = max(sorted(edits), key=edits.__getitem__) if edits else "0"
    return digits(weights) + f" {edit}" * (edit != "0" and bool(ending))


def _guess(word: str, endings: dict[str, str]) -> str:
    lengths = range(min(LONGEST_ENDING, max(len(word) - 2, 0)), -1, -1)
    return next(row for length in lengths if (row := endings.get(f"-{word[len(word) - length :]}")))


def _gist(row: str) -> tuple[tuple[bool, ...], str]:
    """Which parts of speech are likely, and the edit."""
    return tuple(digit > "3" for digit in row[:7]), row[8:]


def _is_guessed(word: str, entry: Entry, endings: dict[str, str]) -> bool:
    guess, own = _gist(_guess(word, endings)), _gist(_row(word, entry))
    return guess == own or (PARTICIPLE not in entry.weights and not entry.lemma and guess[0] == own[0])
