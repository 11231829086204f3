import math
import re
from collections import Counter

import pyarrow.compute as pc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import supergram
from benchmarks.quality import DOMAINS, gold_of, terms_of
from supergram import Document
from supergram.counting import lists
from supergram.methods.blend import blend as method
from supergram.termbase.evaluation.metrics import evaluate
from tests.tables import assert_same_tables, by_term, extract_on_beam, rows

FRENCH = (
    "L’établissement de crédit est agréé par l’autorité. Les établissements de crédit sont tenus de "
    "déclarer les fonds qu’ils détiennent dans le pays où ils sont établis, et de les conserver.\n"
)
ACT = """Article 1
For the purposes of this Regulation:
(1) ‘seed steward’ means a person who keeps a seed lot;
(2) ‘right to be told, in writing’ means a claim to a letter.
Article 2
The National Seed Office (NSO) appoints seed stewards. The NSO pays each seed-steward.
"""


def test_words_phrases_and_long_terms_are_in_one_list(sample):
    top = dict(rows(sample.terms.slice(0, 30), "term", "kind"))
    expected = {"accession": "word", "seed steward": "ngram", "long-term cold storage facility": "supergram"}
    assert expected.items() <= top.items()
    assert all(0 <= score <= 1 for score in rows(sample.terms, "score"))
    assert 30 < pc.sum(sample.terms["accepted"]).as_py() < len(sample.terms) / 2


def test_the_reasons_add_up_to_the_score(sample):
    for score, reasons in rows(sample.terms, "score", "reasons"):
        assert math.log(score / (1 - score)) == pytest.approx(sum(reasons.values()), abs=0.07)


def test_variants_are_one_entry_in_its_best_form():
    text = "Off-shore turbines. The offshore turbine, an offshore turbine, two offshore turbines; "
    result = supergram.extract(text + "organisations and an organization.")
    entries = {term: rest for term, *rest in rows(result.terms, "term", "frequency", "variants")}
    assert entries["offshore turbine"] == [4, ["Off-shore turbines", "offshore turbines"]]
    assert entries["organization"] == [2, ["organisations"]]


def test_digits_and_acronyms():
    listed = by_term(
        supergram.extract("The CO2 level rose. Banks hold Common Equity Tier 1 capital. See Article 5. " * 2)
    )
    assert {"CO2", "Common Equity Tier 1 capital"} <= listed.keys()
    assert "Article 5" not in listed


def test_a_term_of_one_act_survives_in_a_large_archive(monkeypatch):
    monkeypatch.setattr(method, "_WORDS_PER_STEP", 20)
    archive = [f"The operator keeps a register, number {number}." for number in range(100)]
    result = supergram.extract(
        [*archive, "A quokka permit is free. Show the quokka permit.", "A wombat burrow."]
    )
    assert result.run["threshold"] == 12
    assert (by_term(result).get("quokka permit"), by_term(result).get("wombat burrow")) == (2, None)


def test_definitions_and_abbreviations():
    result = supergram.extract(Document(ACT, "act"), min_frequency=3)
    assert rows(result.definitions, "term", "provision", "refers_elsewhere") == [
        ("seed steward", "Article 1(1)", False),
        ("right to be told, in writing", "Article 1(2)", False),
    ]
    assert all(
        ACT[start:end] == text for start, end, text in rows(result.definitions, "start", "end", "definition")
    )
    assert rows(result.abbreviations, "abbreviation", "expansion", "frequency", "documents") == [
        ("NSO", "National Seed Office", 2, 1)
    ]
    accepted = by_term(result, "accepted")
    assert accepted["right to be told, in writing"]
    assert accepted["seed steward"]
    assert Counter(rows(result.occurrences, "term")) == by_term(result)


def test_show_explains_a_term(tmp_path, command):
    (tmp_path / "act.txt").write_text(ACT, encoding="utf-8")
    command("extract", tmp_path / "act.txt", "-o", tmp_path / "out")
    page = command("show", tmp_path / "out", "Seed stewards")[1]
    assert page.startswith("seed steward\n  also: ")
    assert "+3.3  raised: the text defines it" in page
    assert (
        "act.txt, Article 1(1) (for the whole act): ‘seed steward’ means a person who keeps a seed lot"
        in page
    )
    for asked in ("nso", "national seed office"):
        assert "NSO stands for National Seed Office" in command("show", tmp_path / "out", asked)[1]


def test_exclude_and_known_terms_match_any_variant():
    plain = supergram.extract(ACT)
    result = supergram.extract(
        ACT, exclude=["Seed-Lots", "right to be told, in writing"], known_terms=["seed stewards"]
    )
    assert by_term(plain).keys() - by_term(result).keys() == {"seed lot", "right to be told, in writing"}
    assert [term for term, known in by_term(result, "known").items() if known] == ["seed steward"]
    assert by_term(result, "score")["NSO"] > by_term(plain, "score")["NSO"]


def test_each_language_gets_its_own_list(tmp_path):
    documents = [Document(ACT, "en"), Document(FRENCH * 2, "fr"), Document(ACT * 3 + FRENCH, "mixed")]
    result = supergram.extract(documents)
    listed = {
        (language, term): count
        for language, term, count in rows(result.terms, "language", "term", "frequency")
    }
    assert listed["fr", "établissement de crédit"] == 6
    assert not [term for language, term in listed if language == "en" and "crédit" in term]
    assert rows(result.documents, "language") == ["en", "fr", "en"]
    assert_same_tables(extract_on_beam(documents, tmp_path, 2, batch_size=1), result)


def test_an_unsupported_language_is_named_and_works_with_stop_words():
    text = "Dette frølageret er et sted hvor frø blir lagret. Det er ikke noen som eier frølageret."
    (reason,) = rows(supergram.extract([text, ACT]).rejected, "reason")
    assert "probably Norwegian" in reason
    assert "Pass --language and --stop-words" in reason
    with pytest.raises(supergram.SupergramError, match="no data for the language 'nb'"):
        supergram.extract(text, language="nb")
    result = supergram.extract(text, language="nb", stop_words=["dette", "er", "et", "det", "som"])
    assert by_term(result)["frølageret"] == 2


WORDS = re.split(" ", "seed Seeds bank banks seed-bank NSO Tier 1 of the and , . \n l’état ‘lot’ means (a)")


@settings(max_examples=60)
@given(
    st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=40).map(" ".join), min_size=1, max_size=5),
    st.sampled_from([10, 10**5]),
)
def test_counts_are_exact_in_any_order_and_batch_size(texts, words_per_step):
    documents = [Document(f"{text} {number}", str(number)) for number, text in enumerate(texts)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(method, "_WORDS_PER_STEP", words_per_step)
        result = supergram.extract(documents)
        patch.setattr(lists, "_WORDS_PER_SHARD", 20)
        assert_same_tables(supergram.extract(documents[::-1], batch_size=1), result)
    found = rows(result.occurrences, "language", "term", "document")
    listed = rows(result.terms, "language", "term", "frequency", "documents")
    assert Counter(row[:2] for row in found) == {row[:2]: row[2] for row in listed}
    assert Counter(row[:2] for row in set(found)) == {row[:2]: row[3] for row in listed}


@pytest.mark.parametrize(("language", "least"), [("en", 0.44), ("fr", 0.40), ("nl", 0.50)])
def test_quality_on_acter(data, language, least):
    folder = data / "acter" / language
    found = [
        evaluate(terms_of(folder, d, method="blend"), gold_of(folder / d / "terms.tsv")) for d in DOMAINS
    ]
    f1 = sum(one.f1_at_gold for one in found) / 3
    assert f1 >= least
    assert sum(one.f1 for one in found) / 3 >= f1 - 0.04
    assert language != "en" or sum(one.precision_at_100 for one in found) / 3 >= 0.75


def test_the_french_gdpr(data):
    result = supergram.extract(supergram.read(data / "formats/formex/32016R0679_L_2016119FR.01000101.xml"))
    assert "données à caractère personnel" in rows(result.terms.slice(0, 10), "term")
