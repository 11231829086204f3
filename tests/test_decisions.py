"""Decisions are the user's own record, and outrank the method."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import supergram
from supergram import Document
from supergram.legal.glossary.definition_body import definition_body
from tests.archives import Archive
from tests.conftest import SAMPLE
from tests.tables import by_term, csv_rows, exported_rows, rows

HEADER = "term,language,decision,use_instead,headword,definition,note,reviewer,time"
TEXT = (
    "The competent authorities keep the seed lots. The competent authorities check each cold store. "
    "A grain silo."
)
GERMAN = (
    "Die Behörde handelt im öffentlichen Interesse. Die Daten werden im öffentlichen Interesse gespeichert. "
    "Ein öffentliches Interesse liegt vor.\nSie kann einen gerichtlichen Rechtsbehelf einlegen.\n"
    "Die Kosten des Amtshilfeersuchens trägt das Land."
)


@pytest.fixture(scope="module")
def result():
    return supergram.extract(TEXT)


@pytest.fixture
def decide(tmp_path):
    def write(*lines, header=HEADER):
        path = tmp_path / f"decisions{len(list(tmp_path.iterdir()))}.csv"
        path.write_text("\ufeff" + "\r\n".join([header, *lines, ""]), encoding="utf-8")
        return path

    return write


@pytest.fixture
def export(tmp_path):
    def read(result, *columns, **options):
        table = exported_rows(result, tmp_path / "terms.csv", **options)
        found = [tuple(row[name] for name in columns) for row in table]
        return sorted(row[0] if len(row) == 1 else row for row in found)

    return read


@pytest.mark.parametrize("method", ["blend", "cps2", "src"])
def test_a_key_is_the_same_for_every_form_in_any_run(method):
    texts = ("Off-shore wind farms. " * 2, "An offshore wind farm. " * 2)
    longest = [max(rows(supergram.extract(text, method=method).terms, "words", "key")) for text in texts]
    assert longest[0][1] == longest[1][1]


def test_parts_of_speech():
    found = by_term(supergram.extract(supergram.read(SAMPLE), method="frequency"), "part_of_speech")
    assert [found[term] for term in ("seed steward", "borrower", "genetic", "locally", "lend")] == [
        "noun", "noun", "adjective", "adverb", "verb",
    ]  # fmt: skip


def test_the_later_decision_wins_whatever_the_headword_and_the_order_of_the_files(result, decide, export):
    earlier = decide("competent authorities,en,accepted,,,,,,2031-01-01T10:00Z", "seed lot,en,accepted")
    later = decide("competent authority,en,rejected,,,,,,2031-01-01T12:00+01:00")
    assert export(result, "term", decisions=[earlier, later]) == ["seed lot"]
    assert export(result, "term", decisions=[later, earlier]) == ["seed lot"]


@pytest.mark.parametrize("time", ["", "2031-01-01"])
def test_where_neither_is_later_a_conflict_is_named(result, decide, export, time):
    files = [
        decide(f"competent {row},,,,,,{time}") for row in ("authorities,en,accepted", "authority,en,rejected")
    ]
    with pytest.raises(
        supergram.SupergramError, match=r"“competent authorities” is accepted in .*0\.csv, and"
    ):
        export(result, "term", decisions=files)


def test_where_a_method_lists_a_plural_apart_it_may_be_rejected_apart(decide, export):
    listed = supergram.extract("red fox. red fox. red foxes. red foxes. red foxes.", method="cps2")
    decisions = decide("red fox,en,accepted", "red foxes,en,rejected")
    assert export(listed, "term", "frequency", decisions=decisions) == [("red fox", "2")]


@pytest.mark.parametrize("second", ["term,language,decision", "language,decision,term"])
def test_joined_files_exclude_only_the_rejected_terms(decide, second):
    row = {"term": "cold store", "language": "en", "decision": "rejected"}
    first = decide("seed lots,en,accepted", "grain silo,en,rejected", header="term,language,decision")
    other = decide(",".join(row[name] for name in second.split(",")), header=second)
    first.write_bytes(first.read_bytes() + other.read_bytes())
    terms = by_term(supergram.extract(TEXT, exclude=first))
    assert [term in terms for term in ("seed lots", "grain silo", "cold store")] == [True, False, False]


def test_options_that_take_decisions_may_be_repeated(tmp_path, decide, command):
    (tmp_path / "a.txt").write_text(TEXT)
    files = (
        decide("seed lots,en,accepted", "silo,en,rejected"),
        decide("cold store,en,accepted", "store,en,rejected"),
    )
    out, twice = tmp_path / "out", lambda flag: [word for file in files for word in (flag, file)]
    command("extract", tmp_path / "a.txt", "-o", out, *twice("--exclude"))
    assert not {"silo", "store"} & by_term(supergram.load(out)).keys()
    assert "2 entries written" in command("export", out, "-o", tmp_path / "a.tbx", *twice("--decisions"))[2]
    assert "2 of 2 gold" in command("evaluate", out, *twice("--decisions"))[1]


def test_every_approved_term_is_exported_as_the_reviewer_spelled_it(decide, export, caplog):
    terms = ["Amtshilfeersuchen", "Saatgutbank", "gerichtlicher Rechtsbehelf", "öffentliches Interesse"]
    decisions = decide(*(f"{term},de,accepted" for term in terms))
    assert export(supergram.extract(GERMAN), "term", decisions=decisions) == terms
    assert "not in the result" in caplog.text
    assert "Saatgutbank" in caplog.text


def test_exports_honour_each_edit(result, decide, export, tmp_path):
    decisions = decide(
        'competent authorities,en,accepted,,Competent Authority,"a body\nin charge",=ask,AB,2031-02-03',
        "cold store,en,accepted",
        "grain silo,en,accepted,cold stores",
        "fridge,en,deprecated,grain silo",
    )
    columns = ("term", "definition", "note", "reviewer", "synonyms", "deprecated", "client")
    assert export(result, *columns, decisions=decisions, client="Acme") == [
        ("Competent Authority", "a body\nin charge", "'=ask", "AB", "", "", "Acme"),
        ("cold store", "", "", "", "grain silo", "fridge", "Acme"),
    ]
    assert export(result, "date", decisions=decisions) == sorted([f"{datetime.now(UTC):%F}", "2031-02-03"])
    result.export(base := tmp_path / "base.tbx", decisions=decisions, subject="farming")
    terms = etree.parse(base).iter("tig")
    assert {
        one.findtext("term"): one.findtext("termNote[@type='administrativeStatus']") for one in terms
    } == {
        "Competent Authority": "preferredTerm-admn-sts",
        "cold store": "preferredTerm-admn-sts",
        "grain silo": "admittedTerm-admn-sts",
        "fridge": "deprecatedTerm-admn-sts",
    }
    for known in (base, decisions):
        found = by_term(supergram.extract("The fridge is in the cold store.", known_terms=known), "known")
        assert (found["fridge"], found["cold store"]) == (False, True)


def test_meanings_are_entries_whose_ids_last(export):
    first = Document("‘seed banks’ means stores of seed.\nThe seed banks lend.", "first", celex="32030R0001")
    second = Document(
        "‘seed bank’ means a fund.\n" + "The seed bank pays. " * 5, "second", celex="32031R0001"
    )
    before, after = (
        [
            row
            for row in export(supergram.extract(acts), "term", "definition", "id")
            if row[0].startswith("seed bank")
        ]
        for acts in ([first], [first, second])
    )
    assert [row[:2] for row in after] == [("seed bank", "a fund."), ("seed bank", "stores of seed.")]
    assert (before[0][0], before[0][2] == after[1][2] != after[0][2]) == ("seed banks", True)


def test_each_meaning_has_a_context_from_its_own_act(export):
    acts = [
        Document(f"‘seed bank’ means {what}.\n" + f"The seed bank {verb}. " * 3, verb)
        for what, verb in (("a shed", "lends"), ("a fund", "pays"))
    ]
    found = export(supergram.extract(acts), "term", "definition", "context source")
    assert [row[1:] for row in found if row[0] == "seed bank"] == [("a fund.", "pays"), ("a shed.", "lends")]


def test_another_spelling_is_a_variant_and_a_plural_is_not(export):
    found = supergram.extract(
        "An offshore farm. " * 3 + "The offshore farms. An off-shore farm. The off-shore farms."
    )
    assert dict(export(found, "term", "variants"))["offshore farm"] == "off-shore farm"


@pytest.mark.parametrize(
    ("language", "definition", "body"),
    [
        ("en", "‘bin’ means a box; and", "a box"),
        ("en", "“bin” or “tub” shall mean:\n(a) a box; or\n(b) a jar.", "(a) a box; or\n(b) a jar."),
        ("en", "bin, in relation to grain, means a box; (bac)", "in relation to grain, a box"),
        ("en", "bin or tub means a box.", "a box."),
        ("en", "‘bin’ includes a jar, which means a pot;", "includes a jar, which means a pot"),
        ("fr", "«bin», une boîte qui désigne le lot;", "une boîte qui désigne le lot"),
        ("de", "„bin“ bezeichnet eine Kiste;", "eine Kiste"),
    ],
)
def test_a_definition_does_not_repeat_its_term(language, definition, body):
    assert definition_body(definition, "bin", language) == body


def test_a_corpus_keeps_its_id_through_updates_and_another_gets_its_own(archive, command):
    archive.put("a.txt", TEXT)
    archive.update("--method", "cps2")
    first = archive.result.corpus_id
    archive.put("b.txt", GERMAN)
    for run in (archive.update, archive.extract):
        run()
        assert archive.result.corpus_id == first
    command("extract", SAMPLE, "-o", archive.out, "--method", "cps2")
    assert archive.result.corpus_id != first


FORMS = [
    ("red fox", "red foxes"),
    ("grey owl", "Grey owls"),
    ("tall elm", "tall elms"),
    ("wind farm", "wind-farms"),
]
TERMS = st.integers(0, len(FORMS) - 1)
ACTS = st.lists(st.tuples(TERMS, st.booleans(), st.integers(1, 4)), max_size=5)
EDITS = st.tuples(
    TERMS,
    st.booleans(),
    st.sampled_from(["accepted", "accepted", "rejected", "deprecated", ""]),
    st.none() | TERMS,
    st.booleans(),
)


ROUNDS = st.lists(st.tuples(ACTS, st.lists(EDITS, min_size=1, max_size=5)), min_size=1, max_size=3)


@settings(max_examples=80)
@given(ROUNDS, st.sampled_from([{}, {"method": "cps2"}, {"method": "src"}, {"scope": "document"}]))
def test_the_export_holds_exactly_the_approved_terms(tmp_path_factory, rounds, options):
    review(tmp_path_factory.mktemp("review"), rounds, lambda acts: supergram.extract(acts, **options))


@settings(max_examples=5)
@given(ROUNDS.filter(lambda rounds: len(rounds) > 1))
def test_it_does_so_through_updates(tmp_path_factory, command, rounds):
    archive = Archive(folder := tmp_path_factory.mktemp("review"), command)

    def update(acts):
        archive.put(f"{len(acts)}.txt", acts[-1])
        archive.update()
        return archive.result

    review(folder, rounds, update)


def review(folder, rounds, result_of):
    """Each round adds an act and a file of decisions and edits."""
    acts, files, approved = ["The seed bank."], [], {}
    for day, (act, edits) in enumerate(rounds, 1):
        acts.append(
            "The seed bank. " + "".join(f"The {FORMS[term][plural]}. " * times for term, plural, times in act)
        )
        lines = [HEADER]
        for minute, (term, plural, decision, instead, is_respelled) in enumerate(edits):
            seen, headword = FORMS[term][plural], f"{FORMS[term][0]} (new)" * is_respelled
            other = "" if instead is None else FORMS[instead][0]
            lines.append(f"{seen},en,{decision},{other},{headword},,,,2031-01-{day:02}T10:{minute:02}")
            approved[term] = (headword or seen) if decision == "accepted" else None
        files.insert(0, folder / f"{day}.csv")
        files[0].write_text("\n".join(lines))
        result_of(acts).export(folder / "terms.csv", decisions=files)
        table = csv_rows(folder / "terms.csv")
        held = {term for row in table for term in (row["term"], *row["synonyms"].split("; "))}
        assert held - {""} == set(approved.values()) - {None}


def test_a_term_base_given_to_exclude_loses_its_deprecated_terms_too(decide):
    base = decide("cold store,preferred", "grain silo,deprecated", header="term,status")
    assert not {"cold store", "grain silo"} & by_term(supergram.extract(TEXT, exclude=base)).keys()
