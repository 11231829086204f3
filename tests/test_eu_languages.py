"""The languages whose nouns have cases, other alphabets, and what a language's folder must hold."""

import logging
import subprocess
import sys

import pytest

import supergram
from benchmarks import eu_languages
from supergram import Document
from supergram.language import data as languages
from supergram.legal.glossary.definition_wording import wording_of

EU = "bg cs da de el en es et fi fr ga hr hu it lt lv mt nl pl pt ro sk sl sv"


def test_every_language_of_the_union_has_its_data():
    assert " ".join(languages.supported_languages()) == EU
    for code in EU.split():
        assert languages.word_list(code, "stop_words.txt")
        assert languages.grammar(code, "noun_phrase")
        assert wording_of(code).opener.pattern != "(?i:(?:(?!)))\\s*$"


@pytest.mark.parametrize(
    ("language", "text", "headword", "frequency"),
    [
        (
            "cs",
            "Obilní sklad je velký. Stojí u obilního skladu. Zrno je v obilním skladu.",
            "obilní sklad",
            3,
        ),
        ("pl", "To jest młyn wodny. Idzie do młyna wodnego. Stoi za młynem wodnym.", "młyn wodny", 3),
        ("sl", "To je vodna črpalka. Gre do vodne črpalke. Dela z vodno črpalko.", "vodna črpalka", 3),
        ("hr", "To je poljska cesta. Ide do poljske ceste. Vozi na poljskoj cesti.", "poljska cesta", 3),
        ("fi", "Se on viljavarasto. Se on viljavarastossa tai viljavaraston takana.", "viljavarasto", 3),
        ("sv", "Det är en vattenpump. Se på vattenpumpen och på vattenpumparna.", "vattenpump", 3),
        ("bg", "Това е водна помпа. Той е до водната помпа и до водните помпи.", "водна помпа", 3),
        ("ro", "Este o stație electrică. El vede o staţie electrică.", "stație electrică", 2),
        ("pt", "É uma bomba manual. Ele tem as bombas manuais e a bomba manual.", "bomba manual", 3),
    ],
)
def test_case_forms_are_one_term_under_the_nominative(language, text, headword, frequency):
    terms = supergram.extract(text, language=language).terms.to_pylist()
    assert {row["term"].lower(): row["frequency"] for row in terms}[headword] == frequency


@pytest.mark.parametrize(
    ("language", "lines", "point"),
    [
        ("el", ["Άρθρο 2", "Ορισμοί", "Για τους σκοπούς του παρόντος κανονισμού νοούνται ως:",
                "α) «σιλό»: ο πύργος για τα σιτηρά,", "β) «μύλος»: το κτίριο για την άλεση."], "(b)"),
        ("bg", ["Член 2", "Определения", "За целите на настоящия регламент:",
                "а) „силоз“ означава кула за зърно;", "б) „мелница“ означава сграда за мелене."], "(b)"),
        ("hu", ["2. cikk", "Fogalommeghatározások", "E rendelet alkalmazásában:",
                "1. „siló”: a gabona tornya;", "2. „malom”: az őrlés épülete."], "(2)"),
        ("lv", ["2. pants", "Definīcijas", "Šajā regulā:",
                "1) “tornis” ir graudu glabātava;", "2) graudu “malšana” ir to smalcināšana."], "(2)"),
        ("lt", ["2 straipsnis", "Apibrėžtys", "Šiame reglamente:",
                "1) bokštas – grūdų saugykla;", "2) malūnas –", "pastatas grūdams malti."], "(2)"),
    ],
)  # fmt: skip
def test_definitions_are_cited_in_any_alphabet_and_word_order(language, lines, point):
    found = supergram.extract("\n".join(lines), language=language).definitions
    assert len(found) == 2
    assert found["provision"][1].as_py() == f"Article 2{point}"


def test_a_short_record_leans_on_its_corpus():
    record = Document("Pedido cancelado, cliente ausente", "record")
    for code, text in {
        "es": "El panadero abre la tienda a las seis y vende todo el pan antes del mediodía. ",
        "pt": "O padeiro abre a loja às seis e vende o pão que não ficou com os clientes da rua. ",
    }.items():
        corpus = [Document(f"{text * 3}{number}", str(number)) for number in range(5)]
        assert set(supergram.extract([*corpus, record]).documents["language"].to_pylist()) == {code}


def test_an_english_run_loads_no_other_lexicon():
    code = (
        "import supergram; from supergram.language.lexicon.word_table import lexicon_of as of;"
        "supergram.extract('The baker opens the shop at six and sells all of the bread.');"
        "print(of.cache_info().currsize)"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b"1"
    )


@pytest.mark.parametrize("language", ["bg", "cs", "el", "fi", "ga", "hu", "lt", "lv", "mt", "sv"])
def test_the_gdpr_has_its_definitions_and_articles(language, data, caplog):
    caplog.set_level(logging.ERROR)
    (document,) = supergram.read(data / f"eu24/32016R0679.{language}.xml")
    assert eu_languages.structure_of(document) == [language, "26", "99"]
