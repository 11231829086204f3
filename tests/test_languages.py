"""The data of each language, and telling languages apart."""

import re

import pyarrow as pa
import pytest

from supergram import languages
from supergram.tokens.detection import detect
from supergram.tokens.scanner import scan
from supergram.tokens.segment import tokenize

EN = "The baker opens the shop at six and sells all of the bread before noon."
FR = "Le boulanger ouvre la boutique à six heures et il vend tout le pain avant midi dans le village."
DE = "Der Bäcker öffnet den Laden um sechs und verkauft das Brot vor dem Mittag."
PL = "Piekarz otwiera sklep o szóstej i sprzedaje chleb, który jest świeży, oraz bułki dla dzieci."


def words(text, language):
    segment = tokenize(pa.array([text]), language)
    return segment.vocabulary.words.take(segment.tokens.forms).to_pylist()


def passages(*texts):
    """For each language, the first word of each of its lines, text by text."""
    tokens, written = scan(pa.array(texts, pa.string()))
    return {
        language: [
            [
                written[int(found.forms[token])].as_py()
                for token in range(found.bounds[row], found.bounds[row + 1])
                if ("\n" + text)[found.starts[token]] == "\n"
            ]
            for row, text in enumerate(texts)
        ]
        for language, found in detect(tokens, written).passages.items()
    }


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "L’établissement qu'il", ["l'", "établissement", "qu'", "il"]),
        ("fr", "jusqu'aujourd'hui", ["jusqu'", "aujourd'hui"]),
        ("fr", "la main-d'œuvre", ["la", "main-d'œuvre"]),
        ("it", "dell'acqua un'isola", ["dell'", "acqua", "un'", "isola"]),
        ("nl", "zo'n risico’s", ["zo'n", "risico's"]),
        ("de", "geht's", ["geht", "es"]),
        ("es", "O'Donnell", ["o'donnell"]),
        ("en", "baker's", ["baker", "'", "s"]),
    ],
)
def test_apostrophes_follow_the_language(language, text, expected):
    assert words(text, language) == expected


@pytest.mark.parametrize(
    ("language", "head", "phrase"),
    [
        ("fr", "first", "NA"),
        ("es", "first", "NA"),
        ("it", "first", "NA"),
        ("de", "last", "AN"),
        ("nl", "last", "AN"),
    ],
)
def test_grammar_follows_word_order(language, head, phrase):
    assert languages.grammar(language, "head") == head
    assert re.fullmatch(languages.grammar(language, "adjectives_and_nouns"), phrase)
    links = languages.grammar(language, "term_links").split()
    assert set(links) <= set(languages.word_list(language, "stop_words.txt"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (EN, "en"),
        (FR, "fr"),
        (FR.upper(), "fr"),
        (DE, "de"),
        ("El panadero abre la tienda a las seis y vende todo el pan antes del mediodía.", "es"),
        ("Il fornaio apre il negozio alle sei e vende tutto il pane prima dell'una.", "it"),
        ("De bakker opent de winkel om zes uur en verkoopt al het brood voor de middag.", "nl"),
        (PL, None),
        ("O padeiro abre a loja às seis e vende o pão que não ficou com os clientes da rua.", None),
        ("Bagaren öppnar butiken klockan sex och säljer allt bröd som är kvar på hyllan.", None),
        ("Brutarul deschide magazinul la ora șase și vinde pâinea care este pe raft.", None),
        ("Пекарь открывает лавку", None),
        ("面包师六点开门。", None),
        ("", "en"),
        ("12 34.5 α β", "en"),
        ("car door, die, war, sea", "en"),
        ("Repealed, s. 1; repealed, s. 2; s. 3, s. 4, s. 5", "en"),
        ("DE ES IT SE", "en"),
        ("bread flour yeast oven café salt water sugar butter milk", "en"),
        ("Größe Straße", "de"),
    ],
)
def test_main_language(text, expected):
    assert detect(*scan(pa.array([text]))).languages == [expected]


def test_one_language_is_not_copied():
    tokens, written = scan(pa.array([FR, FR]))
    assert detect(tokens, written).passages["fr"] is tokens


def test_no_texts_have_no_passages():
    assert detect(*scan(pa.array([], pa.string()))) == ([], {})


def test_lines_without_evidence_follow_neighbours_that_agree():
    text = "\n".join([EN, EN, EN, "Flour", FR, "Yeast", FR, "Salt", EN, EN])
    assert passages(text) == {
        "en": [["The", "The", "The", "Flour", "Salt", "The", "The"]],
        "fr": [["Le", "Yeast", "Le"]],
    }


def test_a_short_line_of_the_main_language_stays_in_it():
    assert passages("\n".join([EN] * 4 + [FR, "Of the bread", FR]))["fr"] == [["Le", "Le"]]


def test_a_trace_and_an_unsupported_line_are_undetermined():
    assert passages("\n".join([EN, DE, EN, PL, EN])) == {
        "en": [["The", "The", "The"]],
        "und": [["Der", "Piekarz"]],
    }


def test_a_quoted_name_does_not_move_a_line():
    assert list(passages(f"{EN}\nThe shop is known as La Maison de la Galette.")) == ["en"]


def test_each_text_is_judged_alone():
    assert passages(FR, "", f"{EN}\n{FR}\n{EN}", PL, "") == {
        "en": [[], [], ["The", "The"], [], []],
        "fr": [["Le"], [], [], [], []],
        "und": [[], [], ["Le"], ["Piekarz"], []],
    }
