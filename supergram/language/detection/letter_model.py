"""py3langid's model of letter sequences. It takes 0.6 s to load, so it waits for a text that needs it."""

import threading
from collections.abc import Sequence
from functools import cache
from math import inf
from typing import Any

from supergram.language.data import table

# In the model's log-likelihoods. A word or two fit many languages, and most such texts are as expected.
_EXPECTED_BONUS = 6
_UNSUPPORTED_PENALTY = 15
_NO_LANGUAGE = "zxx"
_LOADING = threading.Lock()


def name_of_foreign(words: Sequence[str], supported: Sequence[str]) -> str:
    """The likeliest of the languages that Supergram lacks."""
    return name_of_code(next(code for code in _ranking(words) if code not in supported))


def name_of_code(code: str) -> str:
    names = (row[1] for row in table("", "names.tsv") if row[0] == code)
    return next(names, f"the language with the code {code}")


def _ranking(words: Sequence[str]) -> dict[str, float]:
    """The likeliest first."""
    with _LOADING:
        model = _model()
    # With spaces round them, the first and last words show their edges too.
    ranking = dict(model.rank(f" {' '.join(words).lower()} "))
    del ranking[_NO_LANGUAGE]
    return ranking


def likeliest(words: Sequence[str], supported: Sequence[str], expected: int) -> int:
    """A place in `supported`. As with `expected`, its length stands for any other language."""
    ranking = _ranking(words)
    scores = [ranking.pop(code, -inf) for code in supported]
    scores.append(max(ranking.values()) - _UNSUPPORTED_PENALTY * (expected < len(supported)))
    scores[expected] += _EXPECTED_BONUS
    return max([expected, *range(len(scores))], key=scores.__getitem__)


@cache
def _model() -> Any:
    """Our own instance, since a program may restrict the languages of the library's shared one."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
