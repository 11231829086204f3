import pytest
from hypothesis import given
from hypothesis import strategies as st

import supergram
from benchmarks.definitions import score
from supergram.legal.glossary.definitions import Definition, find_definitions


def terms(text, language="en"):
    return [row.term for row in find_definitions(text, language)]


def definitions(text):
    return [row.definition for row in find_definitions(text, "en")]


def test_a_definition_has_its_offsets_and_provision():
    assert find_definitions("Article 2\nDefinitions\n(1) ‘kite’ means a toy;\n", "en") == [
        Definition("kite", "‘kite’ means a toy;", "Article 2(1)", 26, 45, False)
    ]


@pytest.mark.parametrize("quotes", ["‘’", "“”", '""', "''", "«»", "„“", "„”", "`'"])
def test_any_quotation_marks_will_do(quotes):
    assert terms(f"(a) {quotes[0]}flyer's kite{quotes[1]} means a toy;") == ["flyer's kite"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(a) ‘kite’ shall mean a toy;", ["kite"]),
        ("(a) ‘kite’: any toy on a string;", ["kite"]),
        ("(a) ‘tail’ of a kite means its ribbon;", ["tail"]),
        ("(a) ‘kite’ or ‘glider’ means a toy;", ["kite", "glider"]),
        ("(3) Kite.—The term “kite” means a toy.", ["kite"]),
        ("kite means a toy;\nstring includes a wire.", ["kite", "string"]),
        ("tail, in relation to a kite, means its ribbon.", ["tail"]),
        ("2 In this Act,\nkite has the same meaning as in the Toys Act.", ["kite"]),
        ("(2) In this section, box kite means a toy.", ["box kite"]),
        ("kite or balloon festival means a fair.", ["kite or balloon festival"]),
        ("This means that the kite flies.", []),
        ("Kites fly by means of a string.", []),
        ("The price includes a string.", []),
        ("Strong wind means that kites fly.", []),
        ("Other means\n5 A kite may be towed.", []),
    ],
)
def test_english_forms(text, expected):
    assert terms(text) == expected


@pytest.mark.parametrize(
    ("language", "text", "term"),
    [
        ("fr", "On entend par:\n1) « cerf-volant », un jouet;", "cerf-volant"),
        ("fr", "cerf-volant\u2002Jouet qui vole.\u2002(kite)", "cerf-volant"),
        ("de", "Hier bezeichnet der Ausdruck:\n1. „Drachen“ ein Spielzeug;", "Drachen"),
        ("es", "Se entenderá por «cometa» un juguete.", "cometa"),
        ("it", "Ai fini del presente regolamento s'intende per:\n1) «aquilone» un giocattolo;", "aquilone"),
        ("nl", "Hier wordt verstaan onder:\n1) „vlieger” speelgoed;", "vlieger"),
    ],
)
def test_other_languages(language, text, term):
    assert terms(text, language) == [term]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_sub_paragraphs_belong_to_a_definition(newline):
    kite = newline.join(["‘kite’ means:", "(a) a toy; or", "(b) a bird;"])
    text = newline.join([f"(1) {kite}", "(2) ‘tail’ means a ribbon.", "Article 3", "Scope"])
    assert definitions(text) == [kite, "‘tail’ means a ribbon."]


def test_a_translation_is_left_out():
    assert definitions("kite means\n(a) a toy, or\n(b) a bird. (cerf-volant)\nScope") == [
        "kite means\n(a) a toy, or\n(b) a bird."
    ]


def test_definitions_on_one_line_end_where_the_next_begins():
    assert definitions("The term “kite” means a toy. The term “tail” means a ribbon.") == [
        "“kite” means a toy.",
        "“tail” means a ribbon.",
    ]


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("has the same meaning as in section 2 of the Toys Act.", True),
        ("means a kite as defined in point (1) of Article 4 of Regulation (EU) 2030/1;", True),
        ("has the same meaning as in section 9 of this Act.", False),
        ("means a toy as defined in the Toys Act, but not a balloon.", False),
        ("means a toy.", False),
    ],
)
def test_a_mere_reference_to_another_act_is_marked(rest, expected):
    assert [row.refers_elsewhere for row in find_definitions(f"‘kite’ {rest}", "en")] == [expected]


PIECES = ["‘kite’", "kite", " means ", " includes ", "a toy", "(a) ", "1. ", "In this Act, ", "entend par "]


@given(
    st.lists(st.sampled_from([*PIECES, *"\n\r\u2002 .;:,'«»()²"])).map("".join), st.sampled_from(["en", "fr"])
)
def test_a_definition_is_the_text_at_its_offsets_and_holds_its_term(text, language):
    for row in find_definitions(text, language):
        assert row.definition == text[row.start : row.end]
        assert row.term
        assert row.term in row.definition


@pytest.mark.parametrize(
    ("name", "language", "article", "count"),
    [
        ("eurlex/32016R0679.en.xhtml", "en", 4, 26),
        ("eurlex/32016R0679-2016layout.en.html", "en", 4, 26),
        ("eurlex/32024R1689.en.xhtml", "en", 3, 68),
        ("formats/formex/32016R0679_gdpr.fmx.xml", "en", 4, 26),
        *[
            (f"formats/formex/32016R0679_L_2016119{code.upper()}.01000101.xml", code, 4, 26)
            for code in ("de", "es", "fr", "nl")
        ],
    ],
)
def test_every_point_of_an_article_of_definitions_is_found(data, name, language, article, count):
    (document,) = supergram.read(data / name)
    found = {row.provision for row in find_definitions(document.text, language)}
    assert found >= {f"Article {article}({point})" for point in range(1, count + 1)}


@pytest.mark.parametrize("plain_spaces", [False, True])
def test_the_entries_of_canadas_definition_lists_are_found(data, plain_spaces):
    precision, recall = score(data / "canada", plain_spaces=plain_spaces)
    assert precision >= 0.82  # The list omits those in mid-sentence and in treaties.
    assert recall >= 0.97


@pytest.mark.parametrize(
    "entry", ["‘kite {}’ means a toy;\n", "— ‘kite {}’ means a toy\n", "‘kite {}’ means a toy; "]
)
def test_thirty_thousand_definitions_in_one_article(entry):
    text = "Article 1\nScope\nArticle 2\n1. Here:\n" + "".join(map(entry.format, range(30_000)))
    found = find_definitions(text, "en")
    assert (len(found), found[-1].term, found[-1].provision) == (30_000, "kite 29999", "Article 2(1)")
