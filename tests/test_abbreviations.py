import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.abbreviations import score
from supergram.legal.glossary.abbreviations import Abbreviation, find_abbreviations


def pairs(text, language="en"):
    return [found[:2] for found in find_abbreviations(text, language)]


@pytest.mark.parametrize(
    ("language", "before", "long", "after", "short"),
    [
        ("en", "Use the ", "Internal Assessment Approach", " (IAA).", "IAA"),
        ("en", "Aid for ", "small and medium-sized enterprises", " (SMEs)", "SMEs"),
        ("en", "In ", "Belgium, Netherlands, and Luxembourg", " (BeNeLux)", "BeNeLux"),
        ("en", "Levels of ", "5-hydroxytryptamine", " (5-HT) fell.", "5-HT"),
        ("en", "A ", "three-dimensional", " (3D) map", "3D"),
        ("en", "Its ", "net asset value", " [NAV] rose.", "NAV"),
        ("en", "Its ", "net asset value", " (“NAV”) rose.", "NAV"),
        ("en", "Its ", "net asset value", " (NAV; see Annex I) rose.", "NAV"),
        ("en", "Its worth (", "net asset value", ", NAV) rose.", "NAV"),
        ("en", "At noon ", "Coordinated Universal Time", " (UTC)", "UTC"),
        ("en", "The ECB (", "European Central Bank", ") acts.", "ECB"),
        ("en", "The ", "European Central Bank", " (the ‘ECB’) acts.", "ECB"),
        ("en", "The ", "European Central Bank", " (hereinafter referred to as ‘the ECB’)", "ECB"),
        ("en", "The ", "European Central Bank", ", hereinafter referred to as ‘ECB’, acts.", "ECB"),
        ("en", "The ", "Capital Requirements Regulation", " (CRR) applies.", "CRR"),
        ("en", "The ", "Grain Board", "’s (GB) levy is due.", "GB"),
        ("en", "The ", "Seed Testing Agency", "’s (STA’s) fee is due.", "STA"),
        ("en", "No ", "seed lots", " (SL's) are sold.", "SL's"),
        ("en", "The ", "Seed Marketing Regulation", " (EU) No 12/2031 (SMR)", "SMR"),
        ("en", "The ", "Seed Marketing Directive", " 2031/12/EC (SMD)", "SMD"),
        ("en", "The ", "Seed Marketing Act", ", 7 U.S.C. 1551 (SMA)", "SMA"),
        ("en", "The ", "Seed Marketing Act", ", section 4(2) (SMA)", "SMA"),
        ("en", "The ", "Seed Marketing Act", " (S.C. 2031, c. 4) (SMA)", "SMA"),
        ("en", "The ", "Convention on Seed Banks", ", done at Oslo on 4 May 2031 (CSB)", "CSB"),
        ("en", "The SMA (", "Seed Marketing Act", " 7 U.S.C. 1551)", "SMA"),
        ("en", "The ", "Seed Test Method 51", " (STM–51)", "STM-51"),
        ("en", "Levels of ", "growth factor alpha", " (GF-α)", "GF-α"),
        ("en", "Levels of ", "growth factor-β", " (GF-beta)", "GF-beta"),
        ("en", "In ", "type II seed rot", " (T2SR)", "T2SR"),
        ("en", "By ", "tandem mass spectrometry", " (TMS/TMS)", "TMS/TMS"),
        ("en", "Per gram of ", "body weight", " (b.w.)", "b.w."),
        ("en", "The ", "maximum concentration", " (Cmax)", "Cmax"),
        ("en", "It rose (by an ", "odds ratio", " (OR) of 2).", "OR"),
        ("en", "The ", "odds ratio", " (OR = 2.1)", "OR"),
        ("en", "With ", "heart failure", " (n = 12; HF)", "HF"),
        ("en", "With ", "heart failure", " (HF group)", "HF"),
        ("en", "With ", "heart failure", " (HF or CHF)", "HF"),
        ("en", "All ", "seed drying systems", " (SD systems)", "SD systems"),
        ("fr", "Selon l’", "Autorité bancaire européenne", " (ABE)", "ABE"),
        ("fr", "Dans l’", "Espace économique européen", " (ci-après dénommé « EEE »)", "EEE"),
        ("fr", "Selon l’ABE (", "Autorité bancaire européenne", ")", "ABE"),
        ("de", "Nach der ", "Datenschutz-Grundverordnung", " (DSGVO)", "DSGVO"),
        ("de", "Die ", "Europäische Zentralbank", " (im Folgenden „EZB“)", "EZB"),
        ("es", "El ", "Banco Central Europeo", " (en lo sucesivo, «BCE»)", "BCE"),
        ("it", "La ", "Banca centrale europea", " (di seguito «BCE»)", "BCE"),
        ("nl", "De ", "Europese Centrale Bank", " (hierna „de ECB” genoemd)", "ECB"),
        ("xx", "La ", "Banko Centra", " (BC)", "BC"),
    ],
)
def test_an_abbreviation_is_paired_with_its_expansion(language, before, long, after, short):
    assert pairs(before + long + after, language) == [(short, long)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "to ensure uniformity, Regulation (EU) No 575/2013 applies",
        "any asset (a) or insured income item (iii) under clause (C) or (D)",
        "The European Commission (hereinafter referred to as ‘the Commission’)",
        "harbour means a port of Canada. (port)",
        "the Directive on electronic government (2000/31/EG)",
        "the Official Journal (OJ L 176, 27.6.2013, p. 1)",
        "under the Seed Crops Act (S.C., 2031, c. 19)",
        "Ann BAS (born on August 17, 1959)",
    ],
)
def test_labels_citations_and_translations_are_not_abbreviations(text):
    assert pairs(text) == []


@pytest.mark.parametrize(
    "text", ["the average VaR (VaRavg)", "margin = rate × volume (RV)", "Cyanogen chloride ((CN)Cl)"]
)
def test_symbols_in_formulas_are_not_abbreviations(text):
    assert pairs(text) == []


def test_an_abbreviation_is_counted_with_a_dash_as_with_a_hyphen():
    assert find_abbreviations("Test Method 5 (TM-5). Use TM–5.", "en") == [("TM-5", "Test Method 5", 2)]


def test_a_pair_is_listed_once_and_counted_by_whole_tokens():
    text = "A credit\xa0 union (CU). Credit Union (CU). Two CUs, the CU’s, but not CUT, ECU or cu."
    assert find_abbreviations(text, "en") == [Abbreviation("CU", "credit union", 4)]


def test_many_abbreviations_are_counted_as_a_few_are():
    text = " ".join(
        f"{letter}ulk zone ({letter}Z), {letter}Zs, X{letter}Z." for letter in "BCDFGHJKLMNPQRSTVW"
    )
    assert [found.frequency for found in find_abbreviations(text, "en")] == [2] * 18


PIECES = ["net ", "asset ", "value ", "NAV", "(NAV)", "(N)", "Écu ", "hereinafter ", *"()[]‘’ ,.;\nİß2s-"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from(["en", "fr", "nl"]))
def test_pairs_are_distinct_and_come_from_the_text(text, language):
    found = find_abbreviations(text, language)
    tidy = " ".join(text.split())
    assert all(short in tidy and long in tidy and count > 0 for short, long, count in found)
    assert len({(short.lower(), long.lower()) for short, long, _ in found}) == len(found)


def test_precision_and_recall_on_ab3p(data):
    precision, recall = score(data / "ab3p")
    assert precision >= 0.96
    assert recall >= 0.86
