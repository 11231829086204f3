import os

import openpyxl
import pytest
import rdflib
from lxml import etree
from rdflib.namespace import SKOS
from translate.storage.tbx import tbxfile

import supergram
from supergram import Document
from supergram.corpus import parts
from supergram.reading.term_lists import read_term_list
from supergram.termbase.exports import tbx
from tests.conftest import SAMPLE
from tests.tables import by_term, csv_rows, exported_rows, rows

ENGLISH = """Article 1
For the purposes of this Regulation:
(1) ‘seed bank’ means a store of <b>"seed"</b> & \\ grain\x07;
(2) ‘public seed bank’ means a seed bank that is open to all.
Article 2
=SUM(A1) The National Seed Office (NSO) inspects all of the seed banks, and the NSO reports on each of them.
"""
FRENCH = """Article premier
Aux fins du présent règlement, on entend par:
1) «banque de semences», un dépôt de semences et de grains qui est tenu par la commune;
2) «banque de semences publique», une banque de semences qui est ouverte à tous.
"""
TITLE = "Regulation (XU) 2031/7 of the Council"
CITED = "Regulation (XU) 2031/7 (CELEX 32031R0007), Article 1(1)"
DEFINITION = 'a store of <b>"seed"</b> & \\ grain '


@pytest.fixture(scope="module")
def result():
    return supergram.extract(
        [Document(ENGLISH, "en", title=TITLE, celex="32031R0007"), Document(FRENCH, "fr", celex="32031R0007")]
    )


@pytest.fixture(scope="module")
def gdpr(data):
    return supergram.extract(supergram.read(data / "formats/formex/32016R0679*"))


def exported(result, path, **options):
    result.export(path, **options)
    return {row["term"]: row for row in csv_rows(path)}


def test_a_csv_row_holds_a_whole_entry(result, tmp_path):
    table = exported(result, tmp_path / "terms.csv")
    row = table["seed bank"]
    assert row["definition"].rstrip(";") == DEFINITION
    assert (row["definition source"], row["variants"], row["status"]) == (
        CITED,
        "",
        "unreviewed candidate",
    )
    assert (row["fr"], "banque de semences" in table) == ("banque de semences", False)
    assert table["NSO"]["stands for"] == "National Seed Office"
    assert table["NSO"]["context"].startswith("'=SUM(A1)")
    assert (tmp_path / "terms.csv").read_bytes().startswith(b"\xef\xbb\xbfterm,language,")
    assert {listed.term for listed in read_term_list(tmp_path / "terms.csv")} >= {
        *table,
        "banque de semences",
    }


def test_xlsx_holds_the_same_and_no_formula(result, tmp_path):
    result.export(tmp_path / "terms.XLSX")
    _, *cells = openpyxl.load_workbook(tmp_path / "terms.XLSX").active.rows
    assert [row[0].value for row in cells] == list(exported(result, tmp_path / "terms.csv"))
    assert {cell.data_type for row in cells for cell in row if str(cell.value).startswith("=SUM")} == {"s"}


def test_translate_toolkit_reads_the_tbx(result, tmp_path):
    result.export(tmp_path / "terms.tbx")
    units = tbxfile.parsefile(str(tmp_path / "terms.tbx")).units
    assert [unit.source for unit in units] == list(exported(result, tmp_path / "terms.csv"))
    assert {unit.source: unit.target for unit in units}["seed bank"] == "banque de semences"


@pytest.mark.parametrize("format", ["tbx", "tbx3"])
def test_tbx_is_valid(result, gdpr, data, tmp_path, format):
    (tmp_path / "decisions.csv").write_text(
        "term,decision,use_instead,note,reviewer\nseed bank,accepted,,A note,AB\n"
        "NSO,accepted\nbin,deprecated,NSO\n"
    )
    if format == "tbx":
        schemas = [
            etree.RelaxNG(file=str(data / "tbx/2008/TBXBasicRNGV02.rng")),
            etree.DTD(str(data / "tbx/2008/TBXBasiccoreStructV02.dtd")),
        ]
    else:
        schemas = [etree.RelaxNG(file=str(path)) for path in data.glob("tbx/v3/*.rng")]
    for source, options in (
        (result, {"all": True}),
        (result, {"decisions": tmp_path / "decisions.csv", "subject": "farming", "client": "a ministry"}),
        (gdpr, {}),
    ):
        source.export(tmp_path / "terms.xml", format, **options)
        for schema in schemas:
            schema.assertValid(etree.parse(tmp_path / "terms.xml"))


def test_skos_links_terms_to_their_heads(result, tmp_path):
    result.export(tmp_path / "terms.ttl")
    graph = rdflib.Graph().parse(tmp_path / "terms.ttl")
    bank, public = (
        graph.value(None, SKOS.prefLabel, rdflib.Literal(t, "en")) for t in ("seed bank", "public seed bank")
    )
    assert {(str(label), label.language) for label in graph.objects(bank, SKOS.prefLabel)} == {
        ("seed bank", "en"),
        ("banque de semences", "fr"),
    }
    assert (graph.value(public, SKOS.broader), (bank, SKOS.narrower, public) in graph) == (bank, True)
    (english,) = (str(text) for text in graph.objects(bank, SKOS.definition) if text.language == "en")
    assert english.startswith(DEFINITION)
    assert english.endswith(f"[{CITED}]")
    labels = {str(label) for label in graph.objects(None, SKOS.prefLabel)}
    assert labels == {term for term, accepted in by_term(result, "accepted").items() if accepted}


def test_the_gdpr_gives_26_entries_in_five_languages(gdpr, tmp_path):
    gdpr.export(tmp_path / "terms.tbx")
    entries = [
        entry.xpath("langSet/tig[1]/term/text()")
        for entry in etree.parse(tmp_path / "terms.tbx").iter("termEntry")
    ]
    complete = [terms for terms in entries if len(terms) == 5]
    articles = [
        row for row in gdpr.definitions.to_pylist() if (row["provision"] or "").startswith("Article 4(")
    ]
    defined = {row["provision"]: row["term"] for row in reversed(articles) if row["language"] == "en"}
    assert len(set(defined.values()) & {terms[0] for terms in complete}) == 26
    assert "data protection officer" in {terms[0] for terms in complete}
    assert any(
        {"controller", "responsable du traitement"} <= set(terms) and "Verantwortlicher" in terms
        for terms in complete
    )


def test_nothing_is_paired_across_acts(tmp_path):
    result = supergram.extract(
        [Document(ENGLISH, "en", celex="32031R0007"), Document(FRENCH, "fr", celex="32031R0008")]
    )
    assert {"seed bank", "banque de semences"} <= exported(result, tmp_path / "terms.csv").keys()


def test_selection(result, tmp_path):
    path = tmp_path / "terms.csv"
    (tmp_path / "decisions.csv").write_text(
        "term,language,decision\nSeed banks,en,accepted\nNSO,en,rejected\n"
    )
    approved = exported(result, path, decisions=tmp_path / "decisions.csv")
    assert [(term, row["status"]) for term, row in approved.items()] == [("Seed banks", "approved")]
    assert len(exported(result, path, top=3, language="en")) == 3
    assert len(exported(result, path, all=True, language="fr")) == rows(result.lists, "terms")[1]
    new = exported(result, path, new_only=True, known_terms=tmp_path / "decisions.csv", language="en")
    assert ("seed bank" in new, "NSO" in new) == (False, True)
    with pytest.raises(supergram.SupergramError, match="needs your term base"):
        result.export(path, new_only=True)


def test_the_command_and_since(tmp_path, command):
    (tmp_path / "a.txt").write_text("red fox. red fox.")
    command("extract", tmp_path / "a.txt", "-o", tmp_path / "out", "--method", "cps2")
    (tmp_path / "a.txt").write_text("red fox. red fox. grey owl. grey owl.")
    command("update", tmp_path / "a.txt", "-o", tmp_path / "out")
    assert command("export", tmp_path / "out", "-o", tmp_path / "new.csv", "--since", "2020-01-01")[0] == 0
    assert [listed.term for listed in read_term_list(tmp_path / "new.csv")] == ["grey owl"]
    assert command("export", tmp_path / "out", "-o", tmp_path / "terms.doc")[0] == 2
    (tmp_path / "gold.txt").write_text("red fox\ntall elm\n")
    (tmp_path / "decisions.csv").write_text("term,decision\ngrey owl,accepted\ntall elm,rejected\n")
    figures = command(
        "evaluate",
        tmp_path / "out",
        "--gold",
        tmp_path / "gold.txt",
        "--decisions",
        tmp_path / "decisions.csv",
        "--json",
    )[1]
    assert '"f1": 1.0' in figures


def test_each_document_s_entry_has_its_own_context(tmp_path):
    result = supergram.extract(
        [Document("A red fox. A red fox.", "a"), Document("The red fox. The red fox.", "b")],
        method="cps2",
        scope="document",
    )
    found = exported_rows(result, tmp_path / "terms.csv")
    assert [(row["list"], row["context"][:3]) for row in found] == [("a", "A r"), ("b", "The")]


def test_a_failed_export_leaves_the_old_file(result, tmp_path, monkeypatch):
    def fail(_, stream):
        stream.write(b"half")
        raise OSError(28, "No space left on device")

    (tmp_path / "terms.tbx").write_text("old")
    monkeypatch.setattr(tbx, "write_tbx", fail)
    with pytest.raises(supergram.SupergramError, match="No space"):
        result.export(tmp_path / "terms.tbx")
    assert (os.listdir(tmp_path), (tmp_path / "terms.tbx").read_text()) == (["terms.tbx"], "old")


def test_annotate_finds_terms_and_their_variants(result):
    found = rows(result.annotate("😀 Two Public Seed Banks wrote to the NSO."), "term", "start", "end")
    assert {("public seed bank", 6, 23), ("seed bank", 13, 23), ("NSO", 37, 40)} <= set(found)
    assert ("banque de semences", 4, 23) in rows(
        result.annotate("Les banques de semences", "fr"), "term", "start", "end"
    )
    assert len(result.annotate("")) == 0


def test_annotating_the_corpus_gives_its_occurrences():
    result = supergram.extract(supergram.read(SAMPLE))
    accepted = by_term(result, "accepted")
    expected = [row for row in rows(result.occurrences, "term", "start", "end") if accepted[row[0]]]
    assert rows(result.annotate(SAMPLE.read_text(encoding="utf-8")), "term", "start", "end") == expected


def test_a_notebook_shows_terms_as_text():
    page = supergram.extract("‘<i>seed</i> bank’ means a shed.")._repr_html_()
    assert "<td>&lt;i&gt;seed&lt;/i&gt; bank</td>" in page


def test_a_long_text_is_annotated_piece_by_piece_with_offsets_into_the_whole(monkeypatch):
    result = supergram.extract("red fox. red fox.", method="cps2")
    monkeypatch.setattr(parts, "PIECE_CHARACTERS", 7)
    found = result.annotate("a red fox, 😀 red fox. A red fox")
    assert (found["start"].to_pylist(), found["end"].to_pylist()) == ([2, 13, 24], [9, 20, 31])
