import re

import numpy as np
import pyarrow as pa
import pytest

from supergram.methods.rule_learning import learn
from supergram.model.errors import SupergramError, UsageError
from supergram.model.ruleset import Condition, Rule, RuleSet
from supergram.termbase.training import measure, save_rules, train_on_features

NOUN, FREQUENT = Condition("tag", "=", "noun"), Condition("frequency", ">=", 5.0)
RULES = RuleSet((Rule((NOUN, FREQUENT), 5, 1), Rule((NOUN,), 8, 0)))
FEATURES = pa.table(
    {
        "term": [f"term {n}" for n in range(600)],
        "words": [1.0 + n // 300 for n in range(600)],
        "frequency": [float(n % 10) for n in range(600)],
        "tag": [("noun", "verb", "adverb")[n % 3] for n in range(600)],
    }
)
GOLD = [f"Term {n}" for n in range(600) if n % 3 == 0 and n % 10 >= 5]


def trained(features=FEATURES, gold=GOLD, ratio="50/50", cost=0.4, seed=0):
    return train_on_features(features, gold, ratio=ratio, cost=cost, seed=seed)


def test_the_first_rule_that_fires_gives_the_score():
    tags = np.array(["noun", "noun", "verb"], dtype=object)
    scores, accepted = RULES.apply({"tag": tags, "frequency": np.array([5.0, 4.0, 9.0])})
    assert scores.tolist() == [0.75, 0.9, 0.0]
    assert accepted.tolist() == [True, True, False]


def test_rules_read_as_sentences():
    assert RULES.describe()[0] == 'A term if tag is "noun" and frequency is at least 5 (right for 5 of 6).'


def test_saved_rules_load_as_they_were(tmp_path):
    save_rules(RULES, tmp_path / "rules.json")
    assert {RuleSet.load(tmp_path / "rules.json")} == {RULES}
    assert [path.name for path in tmp_path.iterdir()] == ["rules.json"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not JSON"),
        ("[]", "expected an object with the fields format_version, rules"),
        ('{"format_version": 2, "rules": []}', "the format version is 2, not 1"),
        (
            '{"format_version": 1, "rules": [{"terms": 1, "others": 0, '
            '"conditions": [{"feature": "words", "operator": "<=", "value": NaN}]}]}',
            "`words <= nan` is not a condition",
        ),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, text, cause):
    (tmp_path / "rules.json").write_text(text)
    with pytest.raises(UsageError, match=re.escape(f"rules.json: {cause}")):
        RuleSet.load(tmp_path / "rules.json")


def test_a_string_is_not_compared_with_numbers():
    with pytest.raises(UsageError, match="cannot compare tag with 'noun'"):
        RULES.apply({"tag": np.ones(1), "frequency": np.ones(1)})


def test_a_planted_rule_is_found():
    training = trained()
    (rule,) = training.rules.rules
    assert (set(rule.conditions), rule.terms, rule.others) == ({NOUN, FREQUENT}, 90, 0)
    assert training.held_out == (60, 10, (1, 1, 1), (1, 1, 1))
    assert list(training.held_out_by_words) == [1, 2]


def test_the_order_of_the_candidates_changes_nothing():
    noisy = GOLD + [f"term {n}" for n in range(0, 600, 7)]
    assert trained(gold=noisy) == trained(FEATURES.take(np.arange(600)[::-1]), noisy)


@pytest.mark.parametrize(("cost", "accepted"), [(0.4, [False, True, True]), (2, [False, False, True])])
def test_the_cost_decides_the_doubtful_candidates(cost, accepted):
    # Of each kind's 300 candidates, none, 40% and all are terms.
    columns = {"kind": np.repeat([0.0, 1.0, 2.0], 300)}
    rules = learn(columns, np.arange(900) >= 480, cost=cost, random=np.random.default_rng(0))
    assert rules.apply({"kind": np.array([0.0, 1.0, 2.0])})[1].tolist() == accepted


def test_balancing_weighs_the_classes_equally():
    # One of 2 terms is accepted, and 2 of 8 others.
    held = measure(np.isin(np.arange(10), [0, 2, 3]), np.arange(10) < 2)
    assert held.natural == pytest.approx((1 / 3, 0.5, 0.4))
    assert held.balanced == pytest.approx((2 / 3, 0.5, 4 / 7))


def test_too_few_terms_are_refused():
    with pytest.raises(SupergramError, match="Only 3 of the 4 listed terms are among the 600 candidates"):
        trained(gold=[*GOLD[:3], "absent"])


@pytest.mark.parametrize(
    "option", [{"ratio": "0/100"}, {"ratio": "half"}, {"cost": 0}, {"cost": float("nan")}, {"seed": -1}]
)
def test_a_bad_option_is_refused(option):
    with pytest.raises(UsageError, match=f"The {next(iter(option))} must be"):
        trained(**option)
