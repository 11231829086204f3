"""Every method's tables on a small corpus, so that a change of design can be shown to change nothing.

After a change that is meant to alter them,
`SUPERGRAM_PIN=1 pytest tests/test_pinned_tables.py` pins them anew.
"""

import hashlib
import json
import os

import pytest

import supergram
from supergram import Document
from supergram.methods import METHODS
from tests.conftest import ROOT, SAMPLE
from tests.tables import extract_on_beam
from tests.test_blend import ACT, FRENCH

PINNED = ROOT / "tests/fixtures/pinned-tables.json"
TABLES = (
    "terms",
    "occurrences",
    "documents",
    "set_aside",
    "abbreviations",
    "definitions",
    "lists",
    "rejected",
)
TEXT = SAMPLE.read_text(encoding="utf-8")
LINES = TEXT.splitlines()
CORPUS = [
    Document(TEXT, "act"),
    Document(TEXT, "copy"),
    Document("\n".join(LINES[:70] * 36), "long enough for another threshold"),
    *(Document("\n".join(LINES[at : at + 40]), f"excerpt {at}") for at in (0, 30, 100)),
    Document(
        ACT + "An off-shore seed farm. The offshore seed farms. Each off shore seed farm is insured.", "short"
    ),
    Document(FRENCH * 3, "french"),
    Document("\n".join(LINES[40:70]) + "\n" + FRENCH * 9, "both"),
    Document("\n".join(LINES[90:130]) + "\n" + FRENCH, "quotation"),
    Document("1, 2, 3.", "no words"),
    Document(" ", "empty"),
]
REFERENCE = [["\n".join(LINES[110:]), "A library keeps a collection of books for each borrower."], [FRENCH]]
NEEDED = {"reference": REFERENCE, "rules": ROOT / "tests/fixtures/release-0.1.0/rules.json"}
LISTS = {
    "known_terms": ["seed steward", "offshore seed farm"],
    "exclude": ["seed lot"],
    "no_verb_edges": True,
}
CASES = {
    **{
        method: {"method": method} | {name: NEEDED[name] for name in METHODS[method].needs}
        for method in METHODS
    },
    "src with a reference": {"method": "src", "reference": REFERENCE},
    **{f"{method} with lists": {"method": method} | LISTS for method in ("blend", "cooccurrence")},
    **{f"{method} with few": {"method": method, "max_candidates": 150} for method in ("blend", "cps2")},
    "blend from 3": {"min_frequency": 3, "min_score": 0.5},
}


def rounded(value):
    """The last digits of a logarithm differ between processors."""
    if isinstance(value, dict):
        return [rounded(item) for item in value.values()]
    return float(f"{value:.7g}") + 0.0 if isinstance(value, float) else value


def pinned_columns(table):
    """The others follow from a term's text, and have tests of their own."""
    return table.select(
        [name for name in table.column_names if name not in ("key", "part_of_speech", "gender")]
    )


def described(result):
    """For each table, its rows and a digest of them."""
    texts = {
        name: json.dumps([rounded(row) for row in pinned_columns(result.table(name)).to_pylist()])
        for name in TABLES
    }
    return " ".join(
        f"{len(result.table(n))}:{hashlib.sha256(texts[n].encode()).hexdigest()[:8]}" for n in TABLES
    )


@pytest.mark.parametrize("scope", ["corpus", "document"])
@pytest.mark.parametrize("case", CASES)
def test_the_library_gives_the_pinned_tables(case, scope):
    found, pinned = (
        described(supergram.extract(CORPUS, scope=scope, **CASES[case])),
        json.loads(PINNED.read_text()),
    )
    if os.environ.get("SUPERGRAM_PIN"):
        PINNED.write_text(json.dumps(pinned | {f"{case}, {scope}": found}, indent=1) + "\n")
        pytest.skip("pinned anew")
    assert found == pinned[f"{case}, {scope}"]


@pytest.mark.parametrize("scope", ["corpus", "document"])
@pytest.mark.parametrize("case", ["blend with lists", "chi2"])
def test_beam_gives_them_too(tmp_path, case, scope):
    result = extract_on_beam(CORPUS, tmp_path, 2, scope=scope, batch_size=9000, **CASES[case])
    assert described(result) == json.loads(PINNED.read_text())[f"{case}, {scope}"]
