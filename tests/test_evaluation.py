import json
from dataclasses import astuple

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from supergram.model.schemas import SCHEMAS
from supergram.termbase.evaluation.metrics import evaluate


def table(*rows):
    names = ("term", "variants", "score", "accepted")
    ranked = [dict(zip(names, row, strict=True), rank=rank) for rank, row in enumerate(rows, 1)]
    return pa.Table.from_pylist(ranked[::-1], SCHEMAS["terms"])


def test_figures_worked_out_on_paper():
    # The strings: levy (gold), levies, excise duty (gold), café (gold), the.
    terms = table(
        ("Levy", ["levies", "LEVY"], 9, True),
        ("excise duty", [], 7, True),
        ("cafe\u0301", [], 5, False),
        ("the", [], 5, False),
    )
    scored = evaluate(terms, ["levy", "LEVY", "excise duty", "Café", "tariff"], band=2)
    assert (scored.precision_at_100, scored.precision_at_500, scored.f1_at_gold) == (0.03, 0.006, 0.75)
    assert scored.average_precision == pytest.approx((1 + 2 / 3 + 3 / 4) / 4)
    assert (scored.precision, scored.recall, scored.f1) == (2 / 3, 1 / 2, 4 / 7)
    assert list(map(astuple, scored.bands)) == [(1, 2, 0.5), (3, 4, 1), (5, 5, 0)]
    assert list(map(astuple, scored.lengths)) == [(1, 2, 3, 1 / 2, 1 / 3, 2 / 5), (2, 1, 1, 1, 1, 1)]
    assert astuple(scored.best_threshold) == (5, 5, 3 / 5, 3 / 4, 2 / 3)


WORDS = st.text("abA", min_size=1, max_size=2)


@given(
    st.lists(st.tuples(WORDS, st.lists(WORDS, max_size=2), st.integers(0, 3), st.booleans())),
    st.sets(WORDS.map(str.lower), min_size=1),
)
def test_figures_agree_with_plain_sets(rows, gold):
    def strings(chosen):
        return list(dict.fromkeys(word.lower() for row in chosen for word in (row[0], *row[1])))

    def f1(chosen):
        return 2 * len(gold.intersection(chosen)) / (len(gold) + len(chosen))

    scored, listed = evaluate(table(*rows), gold), strings(rows)
    precisions = [len(gold & set(listed[:cut])) / cut for cut, word in enumerate(listed, 1) if word in gold]
    assert scored.average_precision == pytest.approx(sum(precisions) / len(gold))
    assert scored.f1_at_gold == f1(listed[: len(gold)])
    assert scored.f1 == f1(strings(row for row in rows if row[3]))
    best = max(f1(strings(row for row in rows if row[2] >= score)) for score in range(4))
    assert (scored.best_threshold.f1 if scored.best_threshold else 0) == best


@pytest.fixture
def scoring(tmp_path, command):
    """Extracts from two tiny documents, and evaluates against a gold table."""

    def run(gold, *options, scope="corpus"):
        (tmp_path / "a.txt").write_text("red fox. " * 3)
        (tmp_path / "b.txt").write_text("grey owl. " * 3)
        (tmp_path / "gold.csv").write_text(gold)
        inputs, out = (tmp_path / "a.txt", tmp_path / "b.txt"), tmp_path / "out"
        settings = ("--method", "cps2", "--language", "en", "--scope", scope)
        assert command("extract", *inputs, "-o", out, *settings)[0] == 0
        return command("evaluate", out, "--gold", tmp_path / "gold.csv", *options)

    return run


@pytest.mark.parametrize("scope", ["corpus", "document"])
def test_rejected_terms_and_other_languages_are_not_gold(scoring, scope):
    gold = "term,language,decision\nred fox,en,accepted\ngrey owl,en,rejected\nrenard,fr,accepted"
    status, output, messages = scoring(gold, "--json", scope=scope)
    figures = json.loads(output)
    assert (status, figures["gold"], figures["listed"], figures["precision_at_100"]) == (0, 1, 2, 0.01)
    assert ("Merging" in messages) == (scope == "document")


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")])
def test_report_and_plot(scoring, tmp_path, name, start):
    status, output, _ = scoring("red fox", "--plot", tmp_path / "plots" / name)
    assert (status, "holds 1 of 1 gold term." in output) == (0, True)
    assert [path.read_bytes()[: len(start)] for path in (tmp_path / "plots").iterdir()] == [start]


@pytest.mark.parametrize(
    ("gold", "options", "cause"),
    [
        ("red fox", ["--plot", "a.gif"], "End it in .png"),
        ("red fox", ["--language", "fr"], "no such list"),
        ("fr,de\nrenard,Fuchs", [], "no terms in the result's language"),
    ],
)
def test_a_wrong_call_says_why(scoring, gold, options, cause):
    status, output, messages = scoring(gold, *options)
    assert (status > 0, output, cause in messages) == (True, "", True)
