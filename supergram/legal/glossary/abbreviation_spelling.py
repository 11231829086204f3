"""Finds the words that spell an abbreviation.

Each way to take its letters from the words has a cost, lower for the more reliable ways: initials,
then the start of a word, then inner letters, then words left out. The cheapest spelling wins, if it
is cheap enough for that many letters.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from math import inf

from supergram.legal.glossary.abbreviation_wording import Wording, wording

_WORD = re.compile(r"[^\W\d_]+|\d")
_VOWEL = re.compile("[aeiouy]")
_ROMAN = {
    numeral: str(n) for n, numeral in enumerate(("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"), 1)
}
_LAST_ROMAN = re.compile(rf"(?<=[ -])(?:{'|'.join(_ROMAN)})$")
# A Greek letter, written or named, counts as the initial of its name.
_GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "κ": "kappa", "ω": "omega"}
_GREEK_INITIALS = str.maketrans({letter: name[0] for letter, name in _GREEK.items()})
_GREEK_NAME = re.compile("|".join(_GREEK.values()))
# Said twice for a thing that is done twice: "MS/MS".
_DOUBLED = re.compile(r"\b(\w{2,})[/-]\1\b")

_NEXT_LETTER = 4
_INNER_LETTER = 8
_NO_INITIAL = 16
_SKIPPED_LINK = 1
_SKIPPED_DIGIT = 2
_SKIPPED_PART = 5
_SKIPPED_WORD = 12
_SKIPPED_STOP_WORD = 18
_LINK_FIRST = 20
_TIGHT_BUDGET = 10
_BUDGET = 8
_BUDGET_PER_LETTER = 7


@lru_cache(maxsize=4096)
def expansion_start(short: str, phrase: str, language: str) -> int | None:
    """Where the expansion of `short` starts, if `phrase` ends with one."""
    cues = wording(language)
    stem = singular(short, cues)
    plainer = _DOUBLED.sub(r"\1", _GREEK_NAME.sub(lambda name: name[0][0], stem))
    plainer = _LAST_ROMAN.sub(lambda numeral: _ROMAN[numeral[0]], plainer)
    starts = (_start(short, _letters(form), phrase, cues) for form in dict.fromkeys((stem, plainer)))
    return next((start for start in starts if start is not None), None)


def _letters(short: str) -> str:
    return _fold("".join(filter(str.isalnum, short)))


def _start(short: str, letters: str, phrase: str, cues: Wording) -> int | None:
    folded = _fold(phrase)
    if not letters or not all(letter in folded for letter in letters if letter.isalpha()):
        return None
    # It may well be an ordinary word, so only a close spelling by the last few words will do.
    is_wordlike = short[1:].islower() and short.isalpha() and (len(short) < 3 or bool(_VOWEL.search(letters)))
    if is_wordlike and letters[0] not in "".join(word[0] for word in folded.split()[-len(letters) - 1 :]):
        return None
    words = list(_WORD.finditer(phrase))[-(2 * len(letters) + 6) :]
    if not words:
        return None
    if is_wordlike:
        start = _cheapest_start(letters, words, cues, _TIGHT_BUDGET)
        return _subscripted_start(letters, words, cues) if start is None and short[0].isupper() else start
    start = _cheapest_start(letters, words, cues, _BUDGET + _BUDGET_PER_LETTER * len(letters))
    if start is None and not (short.islower() and short.isalpha()):
        start = next((start for start in _fallbacks(letters, words, cues) if start is not None), None)
    return start


def _fallbacks(letters: str, words: list[re.Match[str]], cues: Wording) -> Iterator[int | None]:
    """The less reliable strategies, best first."""
    if len(letters) > 2:
        yield _shuffled_start(letters, words, cues)
    # A modifier that the abbreviation puts last: "effective dose (De)".
    for first in range(len(words) - 2, max(-1, len(words) - 5), -1):
        modifier = _fold(words[first][0])
        if modifier[0] in letters and modifier not in cues.stop_words and modifier not in cues.links:
            rotated = [*words[first + 1 :], words[first]]
            budget = min(_INNER_LETTER * (len(letters) - 2), 2 * _INNER_LETTER)
            if _cheapest_start(letters, rotated, cues, budget) == _token_start(rotated[0]):
                yield _token_start(words[first])
    # Digits that no word stands for: "sulphur dioxide (SO2)".
    plain = "".join(filter(str.isalpha, letters))
    if plain != letters and len(plain) > 1:
        yield _cheapest_start(plain, words, cues, _TIGHT_BUDGET + _INNER_LETTER * (len(plain) - 2))


def _subscripted_start(letters: str, words: list[re.Match[str]], cues: Wording) -> int | None:
    """The noun's initial, then the start of its modifier: "regulatory T (Treg)"."""
    if len(words) < 2 or len(letters) < 4:
        return None
    modifier, noun = (_fold(word[0]) for word in words[-2:])
    is_spelled = noun[0] == letters[0] and modifier.startswith(letters[1:]) and modifier != letters[1:]
    return _token_start(words[-2]) if is_spelled and modifier not in cues.stop_words else None


def singular(short: str, cues: Wording) -> str:
    for ending in cues.plurals:
        stem = short.removesuffix(ending)
        if stem != short and len(stem) > 1 and (stem[-1].isupper() or stem[1:] != stem[1:].lower()):
            return stem
    return short


def _fold(text: str) -> str:
    """Lower case without accents, which capitals often lose."""
    if text.isascii():
        return text.lower()
    return (
        "".join(unicodedata.normalize("NFD", letter)[0] for letter in text).lower().translate(_GREEK_INITIALS)
    )


def _cheapest_start(letters: str, words: list[re.Match[str]], cues: Wording, budget: int) -> int | None:
    best: float = budget + 1
    start = None
    # costs[i] is the least cost of spelling letters[i:] with the words to the right of this one.
    costs: dict[int, float] = {len(letters): 0}
    for word in reversed(words):
        folded, skip = _fold(word[0]), _skipping(word, cues)
        if (digit := cues.digits.get(folded) or _ROMAN.get(word[0])) and digit in letters:
            folded = digit
        reached = {index: cost + skip for index, cost in costs.items()}
        for end, cost in costs.items():
            for first, price, is_initial in _pieces(letters[:end], folded):
                total = cost + price
                if first:
                    reached[first] = min(reached.get(first, inf), total + (0 if is_initial else _NO_INITIAL))
                elif is_initial and (total := total + _starting(word, cues)) < best:
                    best, start = total, _token_start(word)
        costs = {index: cost for index, cost in reached.items() if cost < best}
        if not costs:
            break
    return start


def _pieces(letters: str, word: str) -> list[tuple[int, int, bool]]:
    """The ends of `letters` that the word holds in order: index, cost, and whether from its initial."""
    pieces: list[tuple[int, int, bool]] = []
    position, cost = len(word), 0
    for index in reversed(range(len(letters))):
        if letters[index] == word[0]:
            rest = len(letters) - index - 1
            is_prefix = word.startswith(letters[index:])
            pieces.append((index, rest * _NEXT_LETTER if is_prefix else cost, True))
        previous, position = position, word.rfind(letters[index], 1, position)
        if position < 0:
            break
        cost += _NEXT_LETTER if position == previous - 1 and cost else _INNER_LETTER
        pieces.append((index, cost - _INNER_LETTER, False))
    return pieces


def _skipping(word: re.Match[str], cues: Wording) -> int:
    lower, phrase = word[0].lower(), word.string
    if lower in cues.links:
        return _SKIPPED_LINK
    is_joined = phrase[word.start() - 1 : word.start()].strip() or phrase[word.end() : word.end() + 1] == "-"
    if lower.isdigit():
        return _SKIPPED_DIGIT
    if is_joined or len(lower) == 1:
        return _SKIPPED_PART
    return _SKIPPED_STOP_WORD if lower in cues.stop_words else _SKIPPED_WORD


def _starting(word: re.Match[str], cues: Wording) -> int:
    """An expansion seldom starts with "of", or in the middle of a hyphenated word."""
    if word[0].lower() in cues.links and word.string[word.end() : word.end() + 1] in " '’":
        return _LINK_FIRST if len(word[0]) == 1 and word[0].isupper() else 10 * _LINK_FIRST
    return _SKIPPED_PART if word.string[word.start() - 1 : word.start()] == "-" else 0


def _token_start(word: re.Match[str]) -> int:
    """The start of the word, with any locants that belong to it: "2,4-dinitrophenol"."""
    before = word.string[: word.start()].rpartition(" ")[2]
    is_locant = re.fullmatch(r"(?:(?:\d+'?|[^\W\d_]|alpha|beta|gamma|delta)[,-])+|\d+", before.lower())
    return word.start() - (len(before) if is_locant else 0)


def _shuffled_start(letters: str, words: list[re.Match[str]], cues: Wording) -> int | None:
    """The initials in another order, as in "Coordinated Universal Time (UTC)"."""
    last = [word for word in words if word[0].lower() not in cues.links][-len(letters) :]
    if sorted(_fold(word[0][0]) for word in last) != sorted(letters):
        return None
    return _token_start(last[0])
