"""Definitions, provisions and citations in each country's law, from markup and from text."""

import logging
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import supergram
from benchmarks.national import tally
from benchmarks.national_gold import gold_of
from supergram.corpus import parts
from supergram.legal.glossary.definition_body import definition_body
from supergram.legal.glossary.definitions import find_definitions
from supergram.reading.markup.line_writer import BREAK, FIRST_MARK, JOIN, tidy, tidy_with_marks
from tests.conftest import ROOT, SAMPLE
from tests.tables import assert_same_tables, by_term, csv_rows, extract_on_beam, rows
from tests.test_xml import AKOMA_NTOSO, read

LAW = ROOT / "tests/fixtures/law"
SCHEMAS = ROOT / "tests/fixtures/schemas"


def defined(name, *columns):
    return rows(supergram.extract(supergram.read(LAW / name)).definitions, *columns)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("dot-quotes.txt", "grain lender @Article 4(1)(1); seed broker @Article 4(1)(2)"),
        (
            "labelled-unquoted.txt",
            "Dealer @Section 2(a); Grain bin @Section 2(b); Scale ticket @Section 2(c)",
        ),
        ("doubled-quotes.txt", "grain elevator @Section 2(1); dealer @Section 2(2)"),
        ("swallowed.txt", "occupier @Section 1; abandoned @Section 1; owner @Section 1"),
        (
            "us-definitions.txt",
            "grain bank @Section 901(a); seed broker @Section 901(b); farm lender @Section 901(c); "
            "silo @Section 901(d); barn @Section 901(e)",
        ),
        ("us-items.md", "grain claim @Section 902(a)(2)(A); seed claim @Section 902(b)(1)"),
        (
            "uk-definitions.txt",
            "harbour dues @Section 1(1); berth holder @Section 1(2); small craft @Section 1(3); pilot boat "
            "@Section 1(4); mooring @Section 2(1); tidal waters @Section 2(1); Harbour master @Section 2(2)",
        ),
        (
            "contract.txt",
            "Supplier @None; Customer @None; Delivery Date @Section 1.1; Business Day @Section 1.2; "
            "Goods @Section 1.3",
        ),
        (
            "german-statute.txt",
            "Saatguthändler @Section 2(1); Basissaatgut @Section 2(2)(1); Vermehrer @Section 2(2)(2)",
        ),
        ("colon-list.txt", "bijenstand @Article 1(a); houder @Article 1(b)"),
        ("national-list.txt", "Rucher @Article 2(1); Apiculteur @Article 2(2)"),
        ("article-number.txt", "rucher @Article L211-2"),
        ("clml.xml", "apiary @Section 2(1)(a); keeper @Section 2(1)(b)"),
        ("canada.xml", "sugar bush @Section 2; product to which this Act applies @Section 2"),
        (
            "canada-pair.en.xml",
            "seed broker @Section 2(1); locality of a grower @Section 2(1); "
            "subject to a recall @Section 2(1)",
        ),
        ("canada-pair.fr.xml", "courtier en semences @Section 2(1)"),
        ("bwb.xml", "bijenstand @Article 1(2)"),
    ],
)
def test_each_term_is_found_at_its_provision(name, expected):
    assert "; ".join("{} @{}".format(*row) for row in defined(name, "term", "provision")) == expected


@pytest.mark.parametrize(
    ("name", "term", "definition"),
    [
        ("swallowed.txt", "occupier", "“occupier” includes a person who controls the land;"),
        ("us-definitions.txt", "silo", "“silo” means a tower for grain under title X.1"),
        ("clml.xml", "apiary", "“apiary” means a place where hives are kept;"),
        ("contract.txt", "Customer", 'Beta GmbH (hereinafter referred to as the "Customer")'),
    ],
)
def test_a_definition_ends_where_the_next_begins(name, term, definition):
    assert dict(defined(name, "term", "definition"))[term] == definition


@pytest.mark.parametrize(
    ("name", "citation"),
    [
        ("clml.xml", "Apiaries Act 2031, s 2(1)(a)"),
        ("canada-pair.en.xml", "Seed Act, s. 2(1)"),
        ("canada-pair.fr.xml", "Loi sur les semences, art. 2(1)"),
        ("bwb.xml", "art. 1 lid 2 Wet op de bijenhouderij"),
        ("german-statute.txt", "§ 2 Abs. 1 Saatgutgesetz"),
        ("article-number.txt", "Code des ruchers, art. L211-2"),
        ("us-items.md", "us-items.md, § 902(a)(2)(A)"),
    ],
)
def test_a_citation_is_that_of_its_country(name, citation):
    assert defined(name, "citation")[0] == citation


def test_a_definition_knows_its_reach():
    assert defined("uk-definitions.txt", "reach") == ["act", "Section 1", None, "act", "act", "act", None]
    text = "Hive Act\nPART 2\nHives\n1 (1) In this Part,\nhive means a box.\n"
    text += "(2) In sections 3 to 5, bee means a drone.\n"
    text += "2 The Minister shall count hives under this Act."
    assert [row.reach for row in find_definitions(text, "en")] == ["Part 2", "sections 3 to 5"]


@pytest.mark.parametrize(
    ("definition", "term", "language", "body"),
    [
        ('Acme Ltd (the "Supplier")', "Supplier", "en", "Acme Ltd"),
        ("A ship is a “tender” if it is small.", "tender", "en", "A ship is a “tender” if it is small."),
        ("Imker im Sinne dieses Gesetzes ist, wer Bienen hält.", "Imker", "de", "wer Bienen hält."),
        ("houder: wie bijen verzorgt;", "houder", "nl", "wie bijen verzorgt"),
    ],
)
def test_an_export_has_the_definition_without_its_frame(definition, term, language, body):
    assert definition_body(definition, term, language) == body


@pytest.mark.parametrize(
    ("name", "text", "citation"),
    [
        ("usc", "Title 7— Farms\n§ 90. Terms\n(e) (8) The term “silo” means a tower.", "7 U.S.C. § 90(e)(8)"),
        ("ecfr", "§ 9.1 Terms.\n(a) Silo of a farm means a tower that is on the farm.", "7 C.F.R. § 9.1(a)"),
        ("irish", "2. Terms\n(1) In this Act “silo” means a tower of the Dáil.", "Silo Act 2031, s. 2(1)"),
        ("german", "§ 3\nIm Sinne dieses Gesetzes ist\n2. Silo ein Turm für das Korn.", "§ 3 Nr. 2 SiloG"),
        (
            "boe",
            "Artículo 3 bis. Silos.\n1. Se entiende por «silo» una torre para el grano.",
            "art. 3 bis.1, Ley 9/2031",
        ),
        (
            "legi",
            "Article L211-2\nOn entend par « silo » une tour pour le grain.",
            "Code des silos, art. L211-2",
        ),
    ],
)
def test_a_schema_gives_the_law_alone_and_its_citation(name, text, citation):
    (document,) = supergram.read(SCHEMAS / f"{name}.xml")
    assert document.text == text
    assert rows(supergram.extract(document).definitions, "citation") == [citation]


def test_what_is_not_the_law_gives_no_terms():
    result = supergram.extract(supergram.read(*(LAW / name for name in ("gii.xml", "uslm.xml", "bwb.xml"))))
    terms = by_term(result)
    assert terms["levee repair project"] == 2
    assert [term for term in terms if any(junk in term for junk in ("STAT", "oderb", "und2", "2031"))] == []
    assert rows(result.documents, "title")[:2] == [
        "Wet op de bijenhouderij",
        "Verordnung über die Haltung von Bienen",
    ]


def test_an_article_s_number_is_no_accepted_term():
    assert not by_term(supergram.extract(supergram.read(LAW / "article-number.txt")), "accepted").get(
        "L211-2"
    )


def provisions(document):
    lines = document.text.split("\n")
    return [
        document.provision(sum(map(len, lines[:at])) + at + len(line) - 1) for at, line in enumerate(lines)
    ]


def test_markup_keeps_a_quoted_amendment_and_a_schedule_apart():
    section = "<P1><Pnumber>{}</Pnumber><P1para><Text>Text.</Text>{}</P1para></P1>"
    quoted = f"<BlockAmendment>{section.format('2', '')}</BlockAmendment>"
    part = f"<Part><Number>PART 2</Number>{section.format('4', '<P3><Pnumber>a</Pnumber>Hives.</P3>')}</Part>"
    document = read(
        f"<Legislation><Primary><Body>{section.format('1', quoted)}</Body>"
        f"<Schedule><Number>SCHEDULE 1</Number>{part}</Schedule></Primary></Legislation>"
    )
    assert provisions(document) == [
        *["Section 1", "Section 1", "Schedule 1", "Schedule 1, Part 2"],
        *["Schedule 1, Part 2, paragraph 4", "Schedule 1, Part 2, paragraph 4(a)"],
    ]


def test_akoma_ntoso_labels_need_no_punctuation_and_its_notes_have_no_provision():
    assert provisions(read(AKOMA_NTOSO)) == [None, "Article 1", "Article 1", "Article 1(1)", None]


def test_a_second_list_with_the_same_labels_is_not_cited():
    text = (
        "Article 1\n1. Hives are:\n(a) marked;\n(b) dry.\nFrames are:\n(a) wooden;\n(b) light.\n2. Bees fly."
    )
    assert provisions(supergram.Document(text))[2:] == [
        f"Article 1{one}" for one in ("(1)(a)", "(1)(b)", *["(1)"] * 3, "(2)")
    ]


def test_the_footnotes_of_a_consolidated_act_are_not_in_its_last_annex(data):
    (act,) = supergram.read(data / "eurlex/02014R0596-20160703.en.html")
    assert act.provision(act.text.rindex("Correlation table")) == "Annex II"
    assert act.provision(len(act.text) - 1) is None


BARREN = "Article 1\nScope\nArticle 2\nDefinitions\n" + "".join(
    f"({number}) ¤hive number {number}¤ stands for a box of bees;\n" for number in range(1, 7)
)


def test_an_article_of_definitions_that_gives_none_is_named(tmp_path, command, caplog):
    (tmp_path / "hives.txt").write_text(BARREN, encoding="utf-8")
    status, _, message = command("extract", tmp_path / "hives.txt", SAMPLE, "-o", tmp_path / "out", "--quiet")
    assert (status, message.count("is headed as definitions")) == (0, 1)
    assert "hives.txt: Article 2 is headed as definitions, but almost none was found" in message
    with caplog.at_level(logging.WARNING):
        assert rows(supergram.extract(BARREN).documents, "warning")[0].startswith("Article 2 is headed")


@pytest.mark.parametrize("method", ["cps2", "frequency", "src"])
def test_any_method_fills_the_glossary_on_request(method):
    plain, asked, blend = (
        supergram.extract(supergram.read(SAMPLE), **options)
        for options in ({"method": method}, {"method": method, "definitions": True}, {})
    )
    assert (len(plain.definitions), len(plain.abbreviations)) == (0, 0)
    assert (asked.definitions, asked.abbreviations, asked.terms) == (
        blend.definitions,
        blend.abbreviations,
        plain.terms,
    )
    assert min(len(asked.definitions), len(asked.abbreviations)) > 0


def test_structure_is_stored_and_outlives_its_file(tmp_path, command):
    act, out = tmp_path / "act.xml", tmp_path / "out"
    shutil.copy(SCHEMAS / "usc.xml", act)
    assert command("extract", act, "-o", out, "--method", "cps2")[0] == 0
    act.unlink()
    assert command("update", SAMPLE, "-o", out, "--method", "blend")[0] == 0
    assert "7 U.S.C. § 90(e)(8): “silo” means a tower." in command("show", out, "silo")[1]
    assert command("export", out, "-o", tmp_path / "a.csv")[0] == 0
    sources = {row["term"]: row["definition source"] for row in csv_rows(tmp_path / "a.csv")}
    assert sources["silo"] == "7 U.S.C. § 90(e)(8)"


def test_beam_gives_the_same_tables(tmp_path):
    documents = list(supergram.read(LAW))
    options = {"method": "cps2", "definitions": True}
    assert_same_tables(
        extract_on_beam(documents, tmp_path, **options), supergram.extract(documents, **options)
    )


def test_a_text_in_pieces_keeps_its_structure(monkeypatch):
    section = "<Section><Label>{0}</Label><Text><DefinedTermEn>hive {0}</DefinedTermEn>"
    section += " means a box for the bees.</Text></Section>"
    body = "".join(map(section.format, range(1, 31)))
    document = read(
        f"<Statute><Identification><ShortTitle>Hive Act</ShortTitle></Identification>"
        f"<Body>{body}</Body></Statute>"
    )
    monkeypatch.setattr(parts, "PART_BYTES", 400)
    monkeypatch.setattr(parts, "PIECE_CHARACTERS", 150)
    result = supergram.extract(document)
    assert len(result.documents) > 3
    assert rows(result.definitions, "term", "citation") == [
        (f"hive {n}", f"Hive Act, s. {n}") for n in range(1, 31)
    ]
    assert result.citation("a", document.text.index("hive 29")) == "Hive Act, s. 29"


@given(st.lists(st.sampled_from(["a", "(1)", "é.", " ", "\n", BREAK, JOIN, chr(FIRST_MARK)])).map("".join))
def test_marks_change_no_text_and_stand_before_what_followed_them(marked):
    text, marks, offsets = tidy_with_marks(marked)
    pieces = [tidy(piece) for piece in marked.split(chr(FIRST_MARK))]
    assert text == tidy(marked.replace(chr(FIRST_MARK), ""))
    assert len(marks) == len(pieces) - 1
    for at, offset in enumerate(offsets, 1):
        assert "".join(text[offset:].split()) == "".join("".join(pieces[at:]).split())


@pytest.mark.parametrize(
    "name",
    [
        "ca/S-8.fr",
        "de/krwg",
        "ie/finance-act-2024",
        "nl/awir",
        "uk/ukpga-1998-42-human-rights",
        "us/COMPS-1088",
    ],
)
def test_real_laws_against_their_markup(data, name):
    path = data / f"national/{name}.xml"
    gold, (document,) = gold_of(path), supergram.read(path)
    for text, terms, sections in ((document, 0.95, 0.99), (supergram.Document(gold.pasted), 0.85, 0.95)):
        counts = tally(text, gold)
        assert counts["found"] >= terms * counts["terms"] > 0
        assert counts["cited"] >= sections * counts["passages"] > 0


def test_a_contract_s_nested_list_gives_its_clauses(data):
    result = supergram.extract(supergram.read(data / "national/contracts"))
    found = dict(rows(result.definitions, "term", "citation"))
    assert (len(found), found["Usage Data"]) == (33, "Cloud Service Agreement, cl. 13.32")
