"""Parallel documents, their passages, and the equivalents of terms."""

import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import supergram
from supergram import Document
from supergram.alignment import guidance, word_model
from tests.tables import assert_same_tables, exported_rows
from tests.test_memories import tmx

THINGS = [
    ("harbour levy", "taxe portuaire"),
    ("grazing permit", "licence de pâturage"),
    ("seed bank", "banque de semences"),
    ("water pump", "pompe à eau"),
    ("fishing vessel", "embarcation de pêche"),
]
CLAUSES = [
    ("The inspector shall examine the {} each year.", "L’inspecteur examine la {} chaque année."),
    ("Where the {} is lost, the owner shall inform the police in writing without delay.",
     "Si la {} est perdue, le propriétaire en informe la police par écrit et sans délai."),
    ("No person shall sell the {}.", "Nul ne peut vendre la {}."),
    ("The council may, after a public hearing in the village, suspend the {} for a season.",
     "Le conseil peut, après une audience publique dans le village, suspendre la {} pour une saison."),
]  # fmt: skip


def lines(side):
    return [
        f"({at + 1}) {clause[side].format(thing[side])}" if clause else f"Article {number}"
        for number, thing in enumerate(THINGS, 2)
        for at, clause in enumerate([None, *CLAUSES[number % 2 :], *CLAUSES[: number % 2]], -1)
    ]


EN, FR = "\n".join(lines(0)), "\n".join(lines(1))
OTHER_FR = """Les abeilles de la vallée sont protégées.
Il est interdit de couper les tilleuls qui bordent les chemins, ou de brûler les haies pendant la floraison.
Le maire tient la liste des ruches, depuis 1998.
Les ruches sont marquées.
Tout essaim appartient à celui qui le recueille, à moins que son maître ne le poursuive dans les 48 heures.
"""
OTHER_FR *= 3


def firsts(result):
    return {row["term"]: row["equivalent"] for row in result.equivalents.to_pylist() if row["rank"] == 1}


def passages(result):
    texts = dict(zip(*result.documents.select(["document", "text"]).to_pydict().values(), strict=True))
    return [
        tuple(
            texts[row[f"{side}document"]][row[f"{side}start"] : row[f"{side}end"]] for side in ("", "other_")
        )
        for row in result.alignments.to_pylist()
    ]


@pytest.fixture(scope="module")
def result():
    return supergram.extract([Document(EN, "act.en"), Document(FR, "act.fr")])


def test_each_term_has_its_translation_first(result):
    assert firsts(result).items() >= dict(THINGS).items()
    (row,) = (
        row
        for row in result.equivalents.to_pylist()
        if row["equivalent"] == "banque de semences" and row["term"] == "seed bank"
    )
    assert (row["language"], row["other_language"], row["together"], row["accepted"]) == ("en", "fr", 4, True)
    assert passages(result) == list(zip(lines(0), lines(1), strict=True))


@pytest.mark.parametrize(
    ("english", "french"),
    [
        ({"id": "a", "celex": "32020R0001"}, {"id": "b", "celex": "32020R0001"}),
        ({"id": "P-21", "source": "/a.jsonl"}, {"id": "P-21", "source": "/b.jsonl"}),
        ({"id": "en/Act 5.pdf"}, {"id": "fr/Act 5.pdf"}),
        ({"id": "act.docx"}, {"id": "act_FR-ca.txt"}),
        ({"id": "Act (English).txt"}, {"id": "Act (French).txt"}),
    ],
)
def test_parallel_documents_are_found_by_number_id_or_name(english, french):
    assert len(supergram.extract([Document(EN, **english), Document(FR, **french)]).alignments) == 25


@pytest.mark.parametrize(
    "other", [Document(FR, "act2.fr"), Document(OTHER_FR, "act.fr"), Document(EN + ".", "act.fr")]
)
def test_what_is_no_translation_gives_no_pairs(other):
    result = supergram.extract([Document(EN, "act.en"), other])
    assert (len(result.equivalents), len(result.alignments)) == (0, 0)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(0, 24), st.booleans())
def test_a_missing_paragraph_costs_no_other(missing, is_french):
    sides = [
        [line for at, line in enumerate(lines(side)) if at != missing or side != is_french] for side in (0, 1)
    ]
    result = supergram.extract([Document("\n".join(sides[0]), "a.en"), Document("\n".join(sides[1]), "a.fr")])
    right = set(zip(lines(0), lines(1), strict=True)) - {(lines(0)[missing], lines(1)[missing])}
    assert len(right - set(passages(result))) <= 1


def test_definitions_in_another_order_are_aligned_and_stated_pairs_come_first():
    bodies = [
        ("the {} that the inspector shall examine each year", "La {} que l’inspecteur examine chaque année"),
        ("the {} of an owner in the village", "La {} d’un propriétaire dans le village"),
    ]
    things = [(en, fr, *bodies[at % 2]) for at, (en, fr) in enumerate(THINGS)]
    english = sorted(f"‘{en}’ means {body.format(en)};" for en, _, body, _ in things)
    french = sorted(f"« {fr} » désigne {body.format(fr).lower()};" for _, fr, _, body in things)
    extra = (
        "‘the Board’ means the body that the council names; (office des grains)",
        "« office des grains » désigne un autre.",
    )
    texts = (
        "\n".join(["Article 1", "In this Act,", *english, extra[0], EN]),
        "\n".join(["Article 1", "Dans la présente loi :", extra[1], *french, FR]),
    )
    result = supergram.extract([Document(texts[0], "a.en"), Document(texts[1], "a.fr")])
    defined = [
        (en.split("’")[0][1:], fr.split(" »")[0][2:])
        for en, fr in passages(result)
        if en[0] == "‘" and "Board" not in en
    ]
    assert sorted(defined) == sorted(THINGS)
    stated = {row["term"]: row["equivalent"] for row in result.equivalents.to_pylist() if row["score"] == 1}
    assert stated.items() >= dict(THINGS).items()
    assert "office des grains" in stated.values()


def test_a_translation_that_is_no_listed_term_is_in_dictionary_form():
    french = FR.replace("la pompe à eau", "les pompes à eau")
    result = supergram.extract(
        [Document(EN, "a.en"), Document(french, "a.fr")], exclude={"fr": ["pompe à eau"]}
    )
    assert not {"pompe à eau", "pompes à eau"} & set(result.terms["term"].to_pylist())
    assert firsts(result)["water pump"] == "pompe à eau"


def test_the_source_is_the_option_s_or_the_memory_s(tmp_path):
    texts = [Document(EN, "a.en"), Document(FR, "a.fr")]
    assert firsts(supergram.extract(texts, source_language="FR"))["pompe à eau"] == "water pump"
    (path := tmp_path / "a.tmx").write_text(
        tmx(list(zip(lines(1), lines(0), strict=True)), ("fr", "en")), "utf-8"
    )
    assert firsts(supergram.extract(supergram.read(path)))["pompe à eau"] == "water pump"
    with pytest.raises(supergram.SupergramError, match="--source-language 'french'"):
        supergram.extract(texts, source_language="french")


def test_beam_and_an_update_give_the_library_s_tables(tmp_path, command):
    (inbox := tmp_path / "in").mkdir()
    files = {"a.en.txt": EN, "a.fr.txt": FR, "m.tmx": tmx()}
    for name, text in files.items():
        (inbox / name).write_text(text, "utf-8")
        assert command("update", inbox, "-o", tmp_path / "out", "--batch-size", "500")[0] == 0
    updated = supergram.load(tmp_path / "out")
    assert firsts(updated)["wool merchant"] == "marchand de laine"
    assert_same_tables(updated, supergram.extract(supergram.read(inbox)), but=["changes"])

    shown = command("show", tmp_path / "out", "seed bank")[1]
    assert "fr: banque de semences (score 0." in shown
    assert "[seed bank]" in shown.partition("  |  ")[0].rpartition("\n")[2]
    assert "en: seed bank" in command("show", tmp_path / "out", "banque de semences")[1]
    (gold := tmp_path / "gold.csv").write_text(
        "en,fr\nseed banks,banques de semences\nwater pump,puits\n", "utf-8"
    )
    (scores,) = json.loads(command("evaluate", tmp_path / "out", "--gold", gold, "--json")[1])["equivalents"]
    assert (scores["terms"], scores["first"], scores["precision"]) == (2, 0.5, 0.5)


def exported_pairs(result, path, **options):
    return [(row.get("en", row["term"]), row.get("fr", "")) for row in exported_rows(result, path, **options)]


def test_a_concept_has_both_languages(result, tmp_path):
    pairs = exported_pairs(result, tmp_path / "a.csv")
    assert [pair for pair in pairs if pair[1] == "banque de semences"] == [THINGS[2]]
    assert pairs[0][0]
    assert not any(fr for _, fr in exported_pairs(result, tmp_path / "b.csv", language="en"))
    result.export(tmp_path / "a.tbx")
    entry = etree.parse(tmp_path / "a.tbx").xpath("//termEntry[.//term='seed bank']")[0]
    assert entry.xpath(".//term/text()") == list(THINGS[2])


def test_a_reviewer_accepts_rejects_and_corrects_pairs(result, tmp_path):
    (decisions := tmp_path / "decisions.csv").write_text(
        "term,language,decision,equivalents,not_equivalents\n"
        "seed bank,en,accepted,fr: banque de semences,\n"
        "water pump,en,accepted,fr: motopompe,fr: pompe à eau\n"
        "harbour levy,en,accepted,,fr: taxe portuaire\n"
        "taxe portuaire,fr,accepted,,\n"
        "grazing permit,en,accepted,,\n",
        "utf-8",
    )
    assert sorted(exported_pairs(result, tmp_path / "a.csv", decisions=decisions)) == [
        ("", "taxe portuaire"),
        ("grazing permit", ""),
        ("harbour levy", ""),
        ("seed bank", "banque de semences"),
        ("water pump", "motopompe"),
    ]
    decisions.write_text("term,decision,equivalents\nseed bank,accepted,banque\n")
    with pytest.raises(supergram.SupergramError, match="row 2 has the equivalents `banque`"):
        result.export(tmp_path / "b.csv", decisions=decisions)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 9), max_size=8))
def test_the_chain_of_landmarks_is_a_longest_one(values):
    chain = np.array(values, np.int64)[guidance._longest_ascent(np.array(values, np.int64))].tolist()
    runs = [
        run
        for size in range(len(values) + 1)
        for run in combinations(values, size)
        if list(run) == sorted(set(run))
    ]
    assert tuple(chain) in runs
    assert len(chain) == max(map(len, runs))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(1, 6), st.integers(1, 6), st.randoms())
def test_the_markov_shares_are_those_of_plain_forward_backward(height, width, random):
    odds = np.array([random.uniform(0.001, 1) for _ in range(2 * height * width)], np.float32)
    shares, size = np.zeros(len(odds), np.uint8), np.array([[height], [width]], np.int32)
    word_model._expect(np.arange(height * width, dtype=np.int32), *size, odds, 1, shares)

    steps = {0: 0.2, 1: 0.2, 2: 0.13, 3: 0.06, -1: 0.2, -2: 0.06}
    moves = np.array(
        [[steps.get(to - at, 0) + 0.15 / width for to in range(width)] for at in range(-1, width)]
    )
    emitted = odds[1::2].reshape(height, width)
    forward, backward = [moves[0]], [np.ones(width)]
    for row in range(height - 1):
        forward.append(forward[-1] * (emitted[row] + 1e-4) @ moves[1:])
        backward.insert(0, moves[1:] @ (backward[0] * (emitted[-1 - row] + 1e-4)))
    reached = np.array(forward) * backward
    expected = reached * emitted / (reached * (emitted + 1e-4)).sum(axis=1, keepdims=True)
    assert np.abs(shares[1::2] / 255 - expected.ravel()).max() < 0.005
