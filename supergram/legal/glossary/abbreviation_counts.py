"""Counts some abbreviations in a text, as whole tokens, in their own case, singular or plural."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from supergram.legal.glossary.abbreviation_spelling import singular
from supergram.legal.glossary.abbreviation_wording import Wording
from supergram.legal.glossary.landmarks import starts_of

_FEW_SEARCHES = 16


def count_abbreviations(text: str, abbreviations: Iterable[str], cues: Wording) -> dict[str, int]:
    forms = {short: _forms(short, cues) for short in abbreviations}
    counts = _count(text, set().union(*forms.values()))
    return {short: sum(counts[form] for form in own) for short, own in forms.items()}


def _forms(short: str, cues: Wording) -> set[str]:
    stem = singular(short, cues)
    # With an ending, a single letter is some other word: "As", "Is".
    return {short, stem, *(stem + ending for ending in cues.plurals if len(stem) > 1)}


def _count(text: str, forms: set[str]) -> Counter[str]:
    lengths = {len(form) for form in forms}
    counts: Counter[str] = Counter()
    for start in _possible_starts(text, forms):
        if text[start - 1 : start].isalnum():
            continue
        for length in lengths:
            end = start + length
            form = text[start:end]
            if form not in forms or end > len(text) or text[end : end + 1].isalnum():
                continue
            # A Dutch plural with an apostrophe is not also the singular.
            if text[end : end + 1] not in ("'", "’") or text[start : end + 2] not in forms:
                counts[form] += 1
    return counts


def _possible_starts(text: str, forms: set[str]) -> Iterator[int]:
    """A few literal searches beat a pattern, but one scan keeps the time linear when there are many."""
    heads = {form for form in forms if not any(form[:end] in forms for end in range(1, len(form)))}
    if len(heads) > _FEW_SEARCHES or any(len(head) == 1 for head in heads):
        yield from (match.start() for match in re.finditer(_opening_pattern(forms), text))
        return
    for head in heads:
        yield from starts_of(head, text)


def _opening_pattern(forms: set[str]) -> str:
    """Matches the first character of a token whose next few are each found at that place in a form."""
    rest = ""
    for index in (3, 2, 1):
        characters = {form[index] for form in forms if len(form) > index}
        rest = rf"(?:{_one_of(characters)}{rest}|(?![^\W_]))" if characters else ""
    return rf"{_one_of({form[0] for form in forms})}(?<![^\W_].)(?={rest})"


def _one_of(characters: set[str]) -> str:
    return f"[{re.escape(''.join(sorted(characters)))}]"
