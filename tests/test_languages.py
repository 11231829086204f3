"""The data of each language, and telling languages apart."""

import re
from itertools import pairwise

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import supergram
from supergram import Document
from supergram.corpus import parts
from supergram.corpus.segment import tokenize
from supergram.corpus.tokenizing import FOREIGN
from supergram.language import data as languages
from supergram.language.detection import main_language
from supergram.language.detection.passages import detect
from supergram.language.tokens.scanner import scan
from tests.tables import assert_same_tables

EN = "The baker opens the shop at six and sells all of the bread before noon."
FR = "Le boulanger ouvre la boutique à six heures et il vend tout le pain avant midi dans le village."
DE = "Der Bäcker öffnet den Laden um sechs und verkauft das Brot vor dem Mittag."
RU = "Пекарь открывает лавку в шесть и продаёт хлеб, который был свежим, а также булочки для детей."
NO = "Bakeren åpner butikken klokken seks og selger brød som ble bakt av mel hos noen bønder."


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
        (RU, None),
        (NO, None),
        ("Bageren åbner butikken klokken seks og sælger brød, som blev bagt af mel fra nogle gårde.", "da"),
        ("Piekarz otwiera sklep o szóstej i sprzedaje chleb, który jest świeży, oraz bułki.", "pl"),
        ("Pekař otevírá obchod v šest hodin a prodává chléb, který je čerstvý, nebo rohlíky.", "cs"),
        ("Pekár otvára obchod o šiestej a predáva chlieb, ktorý je čerstvý, alebo rožky.", "sk"),
        ("Pekar otvara trgovinu u šest i prodaje kruh koji je svjež ili peciva za djecu.", "hr"),
        ("Pek odpre trgovino ob šestih in prodaja kruh, ki je svež, ali žemlje za otroke.", "sl"),
        ("Хлебарят отваря магазина в шест и продава хляб, който е пресен, или кифли за децата.", "bg"),
        ("Ο φούρναρης ανοίγει το κατάστημα στις έξι και πουλάει το ψωμί στους πελάτες.", "el"),
        ("O padeiro abre a loja às seis e vende o pão que não ficou com os clientes da rua.", "pt"),
        ("Bagaren öppnar butiken klockan sex och säljer allt bröd som är kvar på hyllan.", "sv"),
        ("Brutarul deschide magazinul la ora șase și vinde pâinea care este pe raft.", "ro"),
        ("Пекарь открывает лавку", None),
        ("面包师六点开门。", None),
        ("", "en"),
        ("12 34.5 α β", "en"),
        ("car door, die, war, sea", "en"),
        ("Repealed, s. 1; repealed, s. 2; s. 3, s. 4, s. 5", "en"),
        ("DE ES IT SE", "en"),
        ("bread flour yeast oven café salt water sugar butter milk", "en"),
        ("Größe Straße", "de"),
        ("Lieferung verspätet, Ware beschädigt", "de"),
        ("Rechnung bitte erneut senden", "de"),
        ("Levering vertraagd, pakket beschadigd", "nl"),
        ("Factuur opnieuw versturen", "nl"),
        ("Pedido cancelado, dirección equivocada", "es"),
        ("Consegna ritardata, pacco danneggiato", "it"),
        ("Livraison retardée, colis abîmé", "fr"),
        ("Delivery late, parcel damaged", "en"),
        ("Gearbox lubricant viscosity", "en"),
        ("Toimitus myöhässä, paketti vahingoittunut", "fi"),
        ("Mwokaji anafungua duka lake asubuhi na kuuza mikate yote kabla ya mchana.", None),
    ],
)
def test_main_language(text, expected):
    assert detect(*scan(pa.array([text]))).languages == [expected]


def test_one_language_is_not_copied():
    tokens, written = scan(pa.array([FR, FR]))
    assert detect(tokens, written).passages["fr"] is tokens


def test_no_texts_have_no_passages():
    assert detect(*scan(pa.array([], pa.string()))).passages == {}


def test_lines_without_evidence_follow_neighbours_that_agree():
    text = "\n".join([EN, EN, EN, "Flour", FR, "Yeast", FR, "Salt", EN, EN])
    assert passages(text) == {
        "en": [["The", "The", "The", "Flour", "Salt", "The", "The"]],
        "fr": [["Le", "Yeast", "Le"]],
    }


def test_a_short_line_of_the_main_language_stays_in_it():
    assert passages("\n".join([EN] * 4 + [FR, "Of the bread", FR]))["fr"] == [["Le", "Le"]]


def test_a_trace_and_an_unsupported_line_are_undetermined():
    assert passages("\n".join([EN, DE, EN, RU, EN])) == {
        "en": [["The", "The", "The"]],
        "und": [["Der", "Пекарь"]],
    }


def test_a_quoted_name_does_not_move_a_line():
    assert list(passages(f"{EN}\nThe shop is known as La Maison de la Galette.")) == ["en"]


def test_each_text_is_judged_alone():
    assert passages(FR, "", f"{EN}\n{FR}\n{EN}", RU, "") == {
        "en": [[], [], ["The", "The"], [], []],
        "fr": [["Le"], [], ["Le"], [], []],
        "und": [[], [], [], ["Пекарь"], []],
    }


def words_by_language(*texts):
    """For each text, its words in each language."""
    tokens, written = scan(pa.array(texts, pa.string()))
    found = [{} for _ in texts]
    for language, own in detect(tokens, written).passages.items():
        for row, (start, stop) in enumerate(pairwise(own.bounds)):
            if forms := list(filter(str.isalpha, written.take(own.forms[start:stop]).to_pylist())):
                found[row][language] = " ".join(forms)
    return found


def bare(*texts):
    return " ".join(re.findall(r"\w+", " ".join(texts)))


def list_sizes(result):
    return {row["language"]: row["words"] for row in result.lists.to_pylist()}


def reasons(result):
    return result.rejected["reason"].to_pylist()


@pytest.mark.parametrize("joint", ["\n", " "])
@pytest.mark.parametrize(
    ("english", "norwegian", "main"), [(3, 6, "und"), (40, 400, "und"), (1, 2, "und"), (30, 2, "en")]
)
def test_english_beside_norwegian_counts_and_the_norwegian_is_reported(english, norwegian, main, joint):
    result = supergram.extract(Document(joint.join([EN] * english + [NO] * norwegian), "act"))
    assert list_sizes(result) == {"en": 15 * english}
    assert result.documents["language"].to_pylist() == [main]
    assert reasons(result) == [
        f"Part of act, about {16 * norwegian:,} words, probably Norwegian, is {FOREIGN}"
    ]
    assert not len(result.set_aside)


def test_a_norwegian_text_that_only_quotes_english_is_rejected_whole():
    result = supergram.extract([Document("\n".join([EN] * 2 + [NO] * 20), "act"), FR])
    assert list(list_sizes(result)) == ["fr"]
    assert reasons(result) == [f"act, probably Norwegian, is {FOREIGN}"]


def test_english_beside_norwegian_keeps_its_definitions():
    text = "\n".join(["‘bread van’ means a van that is used for the sale of bread.", EN, EN, *[NO] * 6])
    assert supergram.extract(text).definitions["term"].to_pylist() == ["bread van"]


def test_the_pieces_of_a_long_norwegian_text_are_reported(monkeypatch):
    monkeypatch.setattr(parts, "PART_BYTES", 500)
    monkeypatch.setattr(parts, "PIECE_CHARACTERS", 300)
    result = supergram.extract([Document("\n".join([NO] * 10), "act"), EN])
    assert sorted(reasons(result)) == [
        f"Part of act, about {n} words, probably Norwegian, is {FOREIGN}" for n in (64, 96)
    ]


@pytest.mark.parametrize("lines", [1, 30])
@pytest.mark.parametrize("label", ["", "1.\t", "\t"])
def test_each_side_of_a_tab_has_its_own_language(label, lines):
    result = supergram.extract("\n".join([f"{label}{EN}\t{FR}"] * lines))
    assert list_sizes(result) == {"en": 15 * lines, "fr": 19 * lines + lines * (label == "1.\t")}


def test_each_side_keeps_its_own_abbreviations():
    english = f"{EN} It is for the Grain Board (GB) to decide."
    french = f"{FR} Il est membre de l'Office canadien des grains (OCG) et de son conseil."
    found = supergram.extract(f"{english}\t{french}").abbreviations.to_pylist()
    assert sorted((row["language"], row["abbreviation"]) for row in found) == [("en", "GB"), ("fr", "OCG")]


def test_a_short_cell_follows_its_column():
    rows = [(EN, FR), ("Rye flour", "Farine complète"), (EN, FR), ("Oven", "Four")]
    english, french = zip(*rows, strict=True)
    assert words_by_language("\n".join(map("\t".join, rows))) == [{"en": bare(*english), "fr": bare(*french)}]


def test_no_term_joins_the_cells_round_another_language():
    result = supergram.extract("\n".join([f"The van has the rye\t{FR}\tflour for all of the shops"] * 5))
    terms = result.terms["term"].to_pylist()
    assert "rye" in terms
    assert "rye flour" not in terms


def test_plain_english_does_not_load_the_model(monkeypatch):
    monkeypatch.delattr(main_language, "likeliest")
    texts = [EN, "Bakery Opening Hours Order", f"i.\t{EN}\nii.\t{EN}", "", "12"]
    assert detect(*scan(pa.array(texts))).languages == ["en"] * 5


PIECES = [EN, FR, DE, NO, "Rechnung senden", "Oven", "12", "\t", "\t", "\n", "\n", " "]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join), min_size=1, max_size=4))
def test_every_word_has_one_language_whatever_shares_its_batch(texts):
    together = words_by_language(*texts)
    assert together == [words_by_language(text)[0] for text in texts]
    for text, found in zip(texts, together, strict=True):
        assert sorted(" ".join(found.values()).split()) == sorted(filter(str.isalpha, bare(text).split()))


def test_updates_report_an_uncounted_part_once(tmp_path, command):
    inbox, out = tmp_path / "in", tmp_path / "out"
    inbox.mkdir()
    for name, text in {"a.txt": "\n".join([EN] * 3 + [NO] * 6), "b.txt": f"{EN}\t{FR}"}.items():
        (inbox / name).write_text(text, encoding="utf-8")
        status, _, messages = command("update", inbox, "-o", out)
        assert status == 0
        assert name != "a.txt" or "Part of a.txt, about 96 words" in messages
    result = supergram.load(out)
    assert len(result.rejected) == 1
    assert_same_tables(result, supergram.extract(supergram.read(inbox)), but=["changes"])
