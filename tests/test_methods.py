"""Each formula on a tiny corpus, with values worked out on paper."""

import math
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.metrics import BigramAssocMeasures as Bigram
from nltk.metrics import TrigramAssocMeasures as Trigram

import supergram
from supergram import Document
from supergram.counting import lists
from supergram.counting import spread as reference
from supergram.methods import METHODS
from supergram.model.ruleset import RuleSet
from tests.conftest import SAMPLE
from tests.tables import assert_same_tables, by_term, extract_on_beam, rows
from tests.test_transforms import DOCUMENTS

# N = 20. f(seed) = 6, f(bank) = 5, f(fund) = 3; f(seed bank) = 4, f(seed bank fund) = f(bank fund) = 2.
TINY = [
    "seed bank fund. seed bank fund. seed bank. seed bank.",
    "seed. seed. bank. fund. of the of the of the",
]
REFERENCE = ["Each member keeps a list of members.\nThe library lends books.", "A seed is small."]


def scores(method, texts=TINY, column="score", **options):
    return by_term(supergram.extract(texts, method=method, language="en", **options), column)


@pytest.mark.parametrize(
    ("method", "term", "expected"),
    [
        ("frequency", "seed", 6),
        ("tf-idf", "seed bank", 4 * math.log(2)),
        ("tf-idf", "seed", 0),
        ("swf", "seed bank", 1),
        ("dice", "seed bank", 8 / 11),
        ("dice", "seed bank fund", 6 / 14),
        ("jaccard", "seed bank", 4 / 7),
        ("pmi", "seed bank", math.log(8 / 3)),
        ("pmi2", "seed bank", math.log(32 / 3)),
        ("pmi3", "seed bank", math.log(128 / 3)),
        ("t-score", "seed bank", 1.25),
        ("z-score", "seed bank", 2.5 / math.sqrt(1.5)),
        ("chi2-association", "seed bank", 20 * (4 * 13 - 2) ** 2 / (6 * 14 * 5 * 15)),
        # It splits most easily before "fund": 2 with both, 2 with "seed bank" alone, 1 with "fund" alone.
        ("chi2-association", "seed bank fund", 20 * 28**2 / (4 * 16 * 3 * 17)),
        ("c-value", "seed bank", 2),
        ("c-value", "seed bank fund", 2 * math.log2(3)),
        # "fund" stands beside one of the three top terms, and twice beside "seed bank".
        ("nc-value", "seed bank", 0.8 * 2 + 0.2 * 2 / 3),
        ("pos", "seed bank", 4),
    ],
)
def test_single_measures(method, term, expected):
    assert scores(method)[term] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("method", "nltk_score"),
    [
        ("dice", Bigram.dice(4, (6, 5), 20)),
        ("jaccard", Bigram.jaccard(4, (6, 5), 20)),
        ("t-score", Bigram.student_t(4, (6, 5), 20)),
        ("chi2-association", Bigram.chi_sq(4, (6, 5), 20)),
        ("pmi", Bigram.pmi(4, (6, 5), 20) * math.log(2)),
        ("pmi3", math.log(Bigram.mi_like(4, (6, 5), 20) * 20)),
    ],
)
def test_bigram_measures_agree_with_nltk(method, nltk_score):
    assert scores(method)["seed bank"] == pytest.approx(nltk_score)


def test_trigram_measures_agree_with_nltk():
    counts = (2, (4, 2, 2), (6, 5, 3), 20)
    assert scores("pmi")["seed bank fund"] == pytest.approx(Trigram.pmi(*counts) * math.log(2))
    assert scores("t-score")["seed bank fund"] == pytest.approx(Trigram.student_t(*counts))


def test_parts_of_speech_choose_candidates():
    text = "The keeper examines large jars. " * 2
    assert set(scores("pos", text)) == {"keeper", "jars", "large jars"}
    assert {"keeper examines", "examines large"} & set(scores("frequency", text, no_verb_edges=True)) == set()


def test_tf_dcf_counts_lemmas_in_each_reference():
    options = {"texts": "jar. jars. Jars. " * 3, "reference": [["a jar", "two jars"], ["jars"], ["nothing"]]}
    assert scores("tf-dcf", **options) == {"jar": pytest.approx(9 / (1 + math.log(3)) / (1 + math.log(2)))}
    assert scores("tf-dcf", column="variants", **options) == {"jar": ["jars"]}
    assert scores("tf-dcf", column="accepted", **options) == {"jar": False}


def test_chi2_keeps_what_is_typical_of_the_corpus(monkeypatch):
    monkeypatch.setattr(reference, "_ENOUGH_DOCUMENTS", 1)
    corpus = [f"jar {n}" for n in range(8)] + ["lid 1", "lid 2"]
    # For "jar", A = 8, B = 2, C = 1 and D = 9. "lid" is commoner in the reference.
    expected = {"jar": pytest.approx(20 * (72 - 2) ** 2 / (9 * 11 * 10 * 10))}
    assert scores("chi2", corpus, reference=[["jar"] + ["lid"] * 9]) == expected


def test_chi2_agrees_with_scipy():
    import numpy as np

    from supergram.methods.measures.single_formulas import chi_squared

    stats = pytest.importorskip("scipy.stats")
    expected = stats.chi2_contingency([[8, 2], [1, 9]], correction=False).statistic
    assert chi_squared(*np.array([[8], [2], [1], [9]]))[0] == pytest.approx(expected)


def test_chi2_cuts_few_documents_into_sections():
    # Sections of 50 words: "jar" is in both of the corpus's, and in neither of the reference's.
    assert scores("chi2", "jar, of. " * 50, reference=[["lid, of. " * 50]]) == {"jar": 4}


def test_salience():
    # idf(jar) = 1 and idf(lid) = 2, so the first document is (2, 4) / √20, and the second (1).
    found = scores("src", ["jar. jars. lid. lid.", "jar."], weights=(1, 0, 0))
    assert found == {"jar": 1, "lid": pytest.approx(4 / (2 + math.sqrt(20)))}


def test_relevance_and_cohesion():
    found = scores("src", weights="0,0.5,0.5", reference=[["seed banks " + "1 " * 8]])
    relevance = 1 - 1 / math.log2(2 + (4 / 20) / (1 / 10))
    cohesion = 1 - 1 / math.log2(2 + 2 * 4 / math.sqrt(30))
    assert found["seed bank"] == pytest.approx((relevance + cohesion) / 2)
    assert found["seed"] == pytest.approx((1 - 1 / math.log2(2 + 3)) / 2)


def test_relevance_without_a_reference_favours_rare_words():
    found = scores("src", "germplasm. people. " * 2, weights=(0, 1, 0))
    assert found["germplasm"] > found["people"]


def test_cooccurrence_and_promotion():
    # In the 4 sentences with "jar": lid 3 times, label 2 and shelf 1.
    text = "Jar, lid, label. Jar, lid, label, lids. Jar, shelf, jar. Jars."
    assert scores("cooccurrence", text, min_frequency=2)["jar"] == pytest.approx(math.log2(6) / 2)
    promoted = scores("cooccurrence", text, min_frequency=2, known_terms=["Labels"])
    assert promoted["jar"] == pytest.approx(math.log2(6) / 2 * (1 + 0.5 * 2 / 5))


NOUNS = [f"{a}{b}xness" for a in "bcdfg" for b in "aeiou"]


@settings(max_examples=30)
@given(st.lists(st.lists(st.sampled_from(NOUNS), min_size=1, max_size=30), min_size=2, max_size=8))
def test_companions_equal_a_plain_count(sentences):
    texts = [f"{number}, " + ", ".join(words) for number, words in enumerate(sentences)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lists, "_WORDS_PER_SHARD", 20)
        found = scores("cooccurrence", texts, min_frequency=2, batch_size=300)
    expected = {}
    for noun in NOUNS:
        if len(holders := [words for words in sentences if noun in words]) > 1:
            others = Counter(word for words in holders for word in words if word != noun)
            expected[noun] = math.log2(max(1, sum(n for _, n in others.most_common(20)))) / math.log2(
                len(holders)
            )
    assert found == pytest.approx(expected)


def options_for(method, rules):
    return {"method": method} | {
        name: {"reference": [REFERENCE, SAMPLE], "rules": rules}[name] for name in METHODS[method].needs
    }


@pytest.fixture(scope="module")
def rules():
    from supergram.termbase.training import train

    frequent = supergram.extract(supergram.read(SAMPLE), method="pos").terms["term"].to_pylist()
    learned = train(supergram.read(SAMPLE), frequent).rules
    assert isinstance(learned, RuleSet)
    return learned


@pytest.mark.parametrize("method", METHODS)
def test_beam_gives_the_library_s_tables(tmp_path, method, rules):
    options = options_for(method, rules) | {"known_terms": ["seed steward"], "min_frequency": 2}
    expected = supergram.extract(DOCUMENTS, **options)
    assert_same_tables(extract_on_beam(DOCUMENTS[::-1], tmp_path, 2, batch_size=4000, **options), expected)
    assert len(expected.terms) > 5
    assert Counter(rows(expected.occurrences, "term")) == by_term(expected)


def test_a_reference_serves_each_document_s_list(tmp_path):
    options = {"method": "tf-dcf", "reference": [REFERENCE], "scope": "document"}
    assert_same_tables(
        extract_on_beam(DOCUMENTS, tmp_path, **options), supergram.extract(DOCUMENTS, **options)
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "text", ["Jar", "jar jar jar jar jar", "1 2", "jar,lid,jar,lid of jar", "Seed bank."]
)
def test_scores_are_finite(method, text, rules):
    terms = supergram.extract(Document(text), min_frequency=1, **options_for(method, rules)).terms
    assert all(math.isfinite(score) for score in rows(terms, "score"))


def test_an_earlier_result_is_a_reference(tmp_path, command):
    (tmp_path / "general.txt").write_text("\n".join(REFERENCE))
    expected = scores("tf-dcf", supergram.read(SAMPLE), reference=tmp_path / "general.txt")
    command("extract", tmp_path / "general.txt", "-o", tmp_path / "general")
    (tmp_path / "general.txt").unlink()
    command(
        "extract", SAMPLE, "-o", tmp_path / "out", "--method", "tf-dcf", "--reference", tmp_path / "general"
    )
    assert by_term(supergram.load(tmp_path / "out"), "score") == expected


def test_exclude_and_known_terms():
    assert scores(
        "cps2",
        "red fox. grey owl. tall elm. " * 2,
        "known",
        known_terms=["Red Fox"],
        exclude=["tall elm", "4 grey owl"],
    ) == {
        "red fox": True,
        "grey owl": False,
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "chi2"}, "--method chi2 needs --reference PATH"),
        ({"method": "rules"}, "--method rules needs --rules FILE"),
        ({"method": "cps2", "reference": SAMPLE}, "does not use --reference. It is for chi2, tf-dcf, src"),
        ({"method": "pmi", "weights": (1, 0, 0)}, "does not use --weights"),
        ({"method": "src", "weights": "1,1,0"}, "sum to 1"),
        ({"method": "src", "weights": "a,b"}, "sum to 1"),
    ],
)
def test_an_option_is_never_ignored(options, message):
    with pytest.raises(supergram.SupergramError, match=message):
        supergram.extract("text", **options)


def test_a_corpus_too_small_for_cooccurrence_is_told_so(tmp_path, command):
    assert (
        "too few for --method cooccurrence"
        in command("extract", SAMPLE, "-o", tmp_path, "--method", "cooccurrence")[2]
    )
