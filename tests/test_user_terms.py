import pytest

import supergram
from supergram.plan.options import updated_settings

ENGLISH = "The PEPP is a pension product. Each PEPP has a provider, and the provider of the PEPP keeps it. "
FRENCH = "Le PEPP est un produit de retraite. Chaque PEPP a un fournisseur, qui gère le PEPP. "
TEXTS = [ENGLISH * 20, FRENCH * 20]
TBX = """<martif><text><body><termEntry><langSet xml:lang="en"><tig><term>poison</term></tig></langSet>
<langSet xml:lang="{}"><tig><term>PEPP</term></tig></langSet></termEntry></body></text></martif>"""


def pepp(result):
    return {
        row["language"]: row["known"] for row in result.terms.to_pylist() if row["term"].upper() == "PEPP"
    }


@pytest.mark.parametrize("code", ["fr", "FR-ca", "fra", "fre"])
def test_a_known_term_is_known_in_its_language(tmp_path, code):
    (tmp_path / "base.tbx").write_text(TBX.format(code))
    assert pepp(supergram.extract(TEXTS, known_terms=tmp_path / "base.tbx")) == {"en": False, "fr": True}


def test_a_language_that_is_no_code_is_refused(tmp_path):
    (tmp_path / "base.tbx").write_text(TBX.format("French"))
    with pytest.raises(supergram.SupergramError, match="the language `French`"):
        supergram.extract(TEXTS, known_terms=tmp_path / "base.tbx")


@pytest.mark.parametrize("method", ["blend", "cooccurrence"])
def test_terms_of_another_language_change_nothing(method):
    lists = {"known_terms": {"de": ["provider"]}, "exclude": {"de": ["PEPP"]}}
    assert (
        supergram.extract(TEXTS, method=method, **lists).terms
        == supergram.extract(TEXTS, method=method).terms
    )


def test_decisions_keep_their_language_through_an_update(tmp_path, command):
    inbox, out, decisions = tmp_path / "in", tmp_path / "out", tmp_path / "decisions.csv"
    inbox.mkdir()
    decisions.write_text("term,language,decision\nPEPP,fr,rejected\nPEPP,en,accepted\n")
    (inbox / "fr.txt").write_text(TEXTS[1], encoding="utf-8")
    assert command("update", inbox, "-o", out, "--exclude", decisions, "--known-terms", decisions)[0] == 0
    (inbox / "en.txt").write_text(TEXTS[0], encoding="utf-8")
    assert command("update", inbox, "-o", out)[0] == 0
    assert pepp(supergram.load(out)) == {"en": True}
    assert supergram.load(out).run["settings"]["exclude"] == {"fr": ["PEPP"]}


def test_a_stored_plain_list_is_for_every_language_and_stays_plain():
    settings = updated_settings({"method": "blend", "known_terms": ["PEPP"], "exclude": []})
    assert settings.known_terms.of("en") == settings.known_terms.of("fr") == ["PEPP"]
    assert (settings.to_json()["known_terms"], settings.to_json()["exclude"]) == (["PEPP"], [])
