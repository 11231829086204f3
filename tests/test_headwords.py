import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import supergram
from supergram.language import data as languages
from supergram.language.lexicon.ending_rules import rules
from supergram.language.lexicon.nouns import GENDERS, UNKNOWN
from supergram.language.lexicon.word_forms import AGREEMENTS
from supergram.methods.headwords.building import Goal
from supergram.methods.headwords.gender import genders_of
from supergram.methods.headwords.phrases import Phrases
from supergram.methods.term_columns import columns_of, keys_of
from tests.tables import by_term, csv_rows, rows

GERMAN = """\
Die Behörde handelt im öffentlichen Interesse. Die Daten werden im öffentlichen Interesse gespeichert.
Ein öffentliches Interesse liegt vor, wenn die Ernte gefährdet ist.
Jede Person hat das Recht auf einen gerichtlichen Rechtsbehelf.
Sie kann einen gerichtlichen Rechtsbehelf einlegen.
Die Kosten des Amtshilfeersuchens trägt das Land. Die Ablehnung eines Amtshilfeersuchens ist zu begründen.
"""
THREE = ["öffentliches Interesse", "gerichtlicher Rechtsbehelf", "Amtshilfeersuchen"]


def extract(tmp_path, text, language, **options):
    (tmp_path / "text.txt").write_text(text, encoding="utf-8")
    return supergram.extract(supergram.read(tmp_path / "text.txt"), language=language, **options)


def lines(**counts):
    return "".join(f"{form.replace('_', ' ')}.\n" * count for form, count in counts.items())


def built(text, language, *, stays_plural=False):
    phrases = Phrases(pa.array(["a b", text]), language)
    goal = Goal(phrases, genders_of(phrases), phrases.is_plural & stays_plural)
    return goal.build(goal.can_be_built.nonzero()[0][-1:])[0] if goal.can_be_built[1] else None


@pytest.mark.parametrize(
    ("language", "seen", "headword"),
    [
        ("de", "standardisierten Formats", "standardisiertes Format"),
        ("de", "amtlichen Saatgutprüfungen", "amtliche Saatgutprüfung"),
        ("de", "örtlichen Ämtern", "örtliches Amt"),
        ("de", "förmlichen Beschlusses", "förmlicher Beschluss"),
        ("de", "betrieblichen Abfallbeauftragten", "betrieblicher Abfallbeauftragter"),
        ("de", "Lagerung gefährlicher Stoffe", "Lagerung gefährlicher Stoffe"),
        ("de", "Antrags des Züchters", "Antrag des Züchters"),
        ("de", "ökologischen", "ökologisch"),
        ("nl", "openbare registers", "openbaar register"),
        ("nl", "wettelijke verplichtingen", "wettelijke verplichting"),
        ("nl", "derde landen", "derde land"),
        ("nl", "risico's", "risico"),
        ("fr", "semences certifiées", "semence certifiée"),
        ("fr", "canaux principaux", "canal principal"),
        ("fr", "banques de semences", "banque de semences"),
        ("fr", "États membres d'accueil", "État membre d'accueil"),
        ("es", "autoridades nacionales competentes", "autoridad nacional competente"),
        ("es", "órdenes de pago", "orden de pago"),
        ("it", "aziende agricole biologiche", "azienda agricola biologica"),
        ("it", "impianti industriali", "impianto industriale"),
        ("it", "gestione rifiuti", "gestione rifiuti"),
        ("en", "growers' organisations", "growers' organisation"),
        ("en", "bodies of experts", "body of experts"),
        ("en", "financial assets held for trading", "financial asset held for trading"),
        ("en", "selection criteria", "selection criterion"),
        ("en", "research centre", "research centre"),
    ],
)
def test_the_singular_nominative(language, seen, headword):
    assert built(seen, language) == headword


@pytest.mark.parametrize(
    ("seen", "headword"),
    [
        ("personenbezogener Daten", "personenbezogene Daten"),
        ("ländlichen Gebieten", "ländliche Gebiete"),
        ("baulichen und betrieblichen Maßnahmen", "bauliche und betriebliche Maßnahmen"),
    ],
)
def test_the_plural_nominative(seen, headword):
    assert built(seen, "de", stays_plural=True) == headword


def test_an_adjective_is_not_declined_for_an_unknown_gender():
    assert built("amtlichen Xqzv", "de") is None


@pytest.mark.parametrize(
    ("language", "text", "is_plain"),
    [
        ("en", "seed banks of Europe", True),
        ("en", "deferred tax assets that rely on future profitability", False),
        ("en", "financial assets designated at fair value through profit or loss", False),
        ("en", "products containing nuts", False),
        ("en", "rights and duties", False),
        ("fr", "semences qui germent", False),
        ("fr", "normes de qualité applicables", False),
        ("es", "terceros países", False),
    ],
)
def test_where_more_than_the_head_depends_on_the_number(language, text, is_plain):
    assert Phrases(pa.array([text]), language).is_plain.tolist() == [is_plain]


@pytest.mark.parametrize(
    ("counts", "headword", "variants"),
    [
        ({"seed_brokers": 30, "seed_broker": 1}, "seed broker", ["seed brokers"]),
        ({"seed_brokers": 10}, "seed broker", ["seed brokers"]),
        ({"seed_brokers": 2}, "seed brokers", []),
        ({"seed_brokers": 60}, "seed brokers", []),
        ({"seed_brokers": 200, "seed_broker": 1}, "seed brokers", ["seed broker"]),
        ({"harvest_proceeds": 10}, "harvest proceeds", []),
        ({"breeding_rights": 10, "breeding_right": 1}, "breeding rights", ["breeding right"]),
        ({"the_Grain_Growers": 10}, "Grain Growers", []),
    ],
)
def test_the_corpus_decides_the_number(tmp_path, counts, headword, variants):
    assert by_term(extract(tmp_path, lines(**counts), "en"), "variants")[headword] == variants


def test_a_defined_term_keeps_the_form_that_defines_it(tmp_path):
    text = "‘seed lots’ means batches of one variety.\n" + lines(a_seed_lot=9)
    assert by_term(extract(tmp_path, text, "en"), "variants")["seed lots"] == ["seed lot"]


def test_a_built_headword_has_the_occurrences_of_its_forms(tmp_path):
    result = extract(tmp_path, GERMAN, "de")
    assert [by_term(result, "variants")[term] for term in THREE] == [
        ["öffentlichen Interesse"],
        ["gerichtlichen Rechtsbehelf"],
        ["Amtshilfeersuchens"],
    ]
    assert [by_term(result, "gender")[term] for term in THREE] == ["neuter", "masculine", "neuter"]
    assert [rows(result.occurrences, "term").count(term) for term in THREE] == [3, 2, 2]


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("de", "Amtshilfeersuchen Amtshilfeersuchens"),
        ("de", "Zertifizierungsrechtsakt Zertifizierungsrechtsakte Zertifizierungsrechtsakten"),
        ("de", "Notifizierung Notifizierungen"),
        ("de", "festgelegte festgelegtem festgelegten festgelegter festgelegtes"),
        ("nl", "doorgifte doorgiften doorgiftes"),
        ("nl", "bevoegd bevoegde"),
        ("it", "principio principi"),
        ("it", "persona persone"),
        ("it", "compostiera compostiere"),
        ("es", "dictamen dictámenes"),
    ],
)
def test_forms_share_a_key(language, forms):
    assert len(set(keys_of(forms.split(), language))) == 1


@pytest.mark.parametrize(
    ("language", "term", "gender"),
    [
        ("de", "Saatgutverkehrsgesetz", "neuter"),
        ("de", "Recht der Züchter", "neuter"),
        ("de", "Testdaten", None),
        ("fr", "banque de gènes", "feminine"),
        ("fr", "nouveau cultivar", "masculine"),
        ("fr", "génétiquement", None),
        ("es", "sistema de riego", "masculine"),
        ("it", "ulteriore certificazione", "feminine"),
        ("nl", "keuring", "common"),
        ("nl", "akker", None),
        ("en", "seed bank", None),
    ],
)
def test_gender_from_the_text_alone(language, term, gender):
    assert columns_of(pa.array([term]), language)["gender"].to_pylist() == [gender]


def test_gender_from_the_articles(tmp_path):
    text = lines(het_vruchtbare_perceel=3, de_percelen=9, de_akker=2)
    genders = by_term(extract(tmp_path, text, "nl"), "gender")
    assert (genders["vruchtbaar perceel"], genders["akker"]) == ("neuter", "common")


def test_show_and_exports(tmp_path, command, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text(GERMAN, encoding="utf-8")
    decisions = "term,language,decision\n" + "".join(f"{term},de,accepted\n" for term in THREE)
    (tmp_path / "decisions.csv").write_text(decisions, encoding="utf-8")
    command("extract", "a.txt", "-o", "out")
    page = command("show", "out", "gerichtlicher Rechtsbehelf")[1]
    assert page.startswith("gerichtlicher Rechtsbehelf (masculine)\n  also: gerichtlichen Rechtsbehelf\n")
    assert page.count("[gerichtlichen Rechtsbehelf]") == 2
    for name in ("a.csv", "a.tbx", "a.ttl"):
        assert command("export", "out", "--decisions", "decisions.csv", "-o", name)[0] == 0
    exported = {row["term"]: (row["gender"], row["frequency"]) for row in csv_rows("a.csv")}
    assert [exported[term] for term in THREE] == [("neuter", "3"), ("masculine", "2"), ("neuter", "2")]
    genders = etree.parse("a.tbx").xpath("//termNote[@type='grammaticalGender']/text()")
    assert sorted(genders) == ["masculine", "neuter", "neuter"]
    assert '"Amtshilfeersuchen: noun, neuter"@en' in (tmp_path / "a.ttl").read_text(encoding="utf-8")


def test_tbx_has_no_common_gender(tmp_path):
    extract(tmp_path, lines(de_keuring=5), "nl").export(tmp_path / "a.tbx", top=1)
    assert etree.parse(tmp_path / "a.tbx").xpath("//termNote[@type='grammaticalGender']/text()") == ["other"]


def test_a_term_is_not_new_when_its_headword_turns_up(tmp_path, command, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text(GERMAN, encoding="utf-8")
    (tmp_path / "b.txt").write_text("Das Amtshilfeersuchen ist an die Behörde zu richten.", encoding="utf-8")
    command("extract", "a.txt", "-o", "out", "--min-score", "0")
    command("update", "b.txt", "-o", "out")
    result = supergram.load("out")
    assert by_term(result)["Amtshilfeersuchen"] == 3
    assert [term for term in rows(result.changes, "term") if term.startswith("Amtshilfe")] == []


@pytest.mark.parametrize("language", languages.supported_languages())
def test_rules_have_labels_that_the_code_knows(language):
    labels = {"key": {"suffix", "unlisted", "spelling", "letter", "prefix", "first", "stem"}}
    labels |= {"noun": {"plural", "case", "plural case", "bound", "spelling"}}
    labels |= {"adjective": set(AGREEMENTS), "gender": set(GENDERS)}
    for kind, *_ in languages.table(language, "inflection.tsv"):
        assert {rule.label for rule in rules(language, kind)} <= labels[kind]


WORDS = {
    "de": "hohen hohe Ämtern Daten der und Straßen Strasse ÄMTER EU-Staaten Beauftragten 5 İs",
    "en": "covered bodies SMEs of and held analyses colours data by-laws 5 İs",
    "fr": "nouveaux travaux publics d'État et eaux usées prix sous-traitants de 5",
    "it": "principi tecniche nuove di e città rifiuti urbani dell'acqua 5",
    "nl": "openbare risico's van en registers derde betrokkenen 5",
}


@settings(max_examples=60)
@given(st.sampled_from(sorted(WORDS)), st.data())
def test_building_keeps_the_key(language, data):
    phrase = st.lists(st.sampled_from(WORDS[language].split()), min_size=1, max_size=4).map(" ".join)
    texts = data.draw(st.lists(phrase, min_size=1, max_size=6))
    phrases = Phrases(pa.array(texts), language)
    genders = genders_of(phrases, data.draw(st.integers(0, UNKNOWN)))
    goal = Goal(phrases, genders, phrases.is_plural & data.draw(st.booleans()))
    places = goal.can_be_built.nonzero()[0]
    assert keys_of(goal.build(places), language) == keys_of([texts[at] for at in places], language)
