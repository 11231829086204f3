import gzip
import json
import re
from base64 import b64decode

import pytest

import supergram
from supergram.model.errors import UsageError
from tests.conftest import SAMPLE

MARKUP = "</script><img src=x><!-- data -->"
TEXTS = [
    f"The harbour levy {MARKUP} is due. A ship pays the harbour levy. The harbour levy is annual.",
    "The grazing permit is issued yearly. A farmer holds a grazing permit. The grazing permit expires.",
]


DEFINED = "‘harbour levy’ means what a ship owes.\nThe harbour levy is doubled when it is late."

LONG_TAIL = "and for the last tide."


def bilingual_acts():
    """Two acts that define one term differently. The French text has it mostly in the plural."""
    english = "Article 1\nDefinitions\n(1) ‘harbour levy’ means what {};\nArticle 2\nPayment\n{}"
    french = "Article premier\nDéfinitions\n1) «taxe portuaire»: ce que doit {};\nArticle 2\nPaiement\n{}"
    long = "a boat owes " + "for a berth at the quay, " * 60 + LONG_TAIL
    due, dues = "The harbour levy is due.\n", "Les taxes portuaires sont dues dans tous les ports.\n"
    texts = {
        ("32020R0001", "en"): english.format("a ship owes", due * 4),
        ("32020R0001", "fr"): french.format("un navire", dues * 4),
        ("32021R0002", "en"): english.format(long, due).replace(".;", "."),
        ("32021R0002", "fr"): french.format("un bateau", dues),
    }
    return [
        supergram.Document(text=text, id=f"{celex}.{code}", celex=celex)
        for (celex, code), text in texts.items()
    ]


def packs_in(path):
    found = re.findall(r'id="pack-([\w-]+)">([^<]*)<', path.read_text(encoding="utf-8"))
    return {name: json.loads(gzip.decompress(b64decode(packed))) for name, packed in found}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "report.html"


def test_text_from_documents_is_never_markup(path):
    supergram.extract(TEXTS, language="en").report(path)
    page = path.read_text(encoding="utf-8")
    assert MARKUP in json.dumps(packs_in(path))
    assert "<img" not in page
    assert "innerHTML" not in page
    assert "default-src 'none'" in page


def test_an_empty_result(path):
    assert supergram.extract(["the of and"], language="en").report(path) == 0
    assert packs_in(path)["core"]["terms"]["term"] == []


@pytest.mark.parametrize("method", ["blend", "cps2"])
def test_without_occurrences(path, method):
    assert supergram.extract(TEXTS, language="en", method=method, occurrences=False).report(path)
    packs = packs_in(path)
    assert set(packs) == {"core", "terms-0", "abbreviations", "learning"}
    assert not any("contexts" in details for details in packs["terms-0"])


def test_the_lists_of_documents_take_turns(path):
    result = supergram.extract(TEXTS, language="en", scope="document", min_score=0)
    assert result.report(path, top=4) == 4
    packs = packs_in(path)
    terms = packs["core"]["terms"]
    assert sorted(terms["list"]) == [0, 0, 1, 1]
    assert [details["contexts"][0][0] for details in packs["terms-0"]] == terms["list"]
    with pytest.raises(UsageError):
        result.report(path, top=0)


def test_an_update_is_reported(path, command, tmp_path):
    out, more = tmp_path / "out", tmp_path / "more.txt"
    more.write_text(TEXTS[1] * 5)
    assert command("extract", SAMPLE, "-o", out)[0] == 0
    assert command("update", more, "-o", out)[0] == 0
    assert "The best 200 of" in command("report", out, "-o", path, "--top", 200)[2]
    core = packs_in(path)["core"]
    change = next(change for change in core["changes"] if change["term"] == "grazing permit")
    assert (change["change"], core["terms"]["term"][change["row"]]) == ("new", "grazing permit")


def test_a_page_without_contexts_quotes_no_passage(path, command, tmp_path):
    (act := tmp_path / "act.txt").write_text(DEFINED, encoding="utf-8")
    assert command("extract", act, "-o", tmp_path / "out", "--language", "en")[0] == 0

    def passages(*options):
        assert command("report", tmp_path / "out", "-o", path, *options)[0] == 0
        packs = packs_in(path)
        assert "harbour levy" in packs["core"]["terms"]["term"]
        held = json.dumps(packs) + path.read_text(encoding="utf-8")
        return [words for words in ("means what a ship owes", "is doubled when") if words in held]

    assert passages() == ["means what a ship owes", "is doubled when"]
    assert passages("--no-contexts") == []
    assert {name for details in packs_in(path)["terms-0"] for name in details} <= {"reasons", "measures"}


def test_equivalents_come_from_the_same_act_and_are_spelled_as_it_defines_them(path):
    supergram.extract(bilingual_acts()).report(path)
    packs = packs_in(path)
    terms, acts = packs["core"]["terms"], packs["core"]["acts"]
    details = packs["terms-0"][terms["term"].index("harbour levy")]
    cards = [
        (acts[own], acts[act], term, terms["term"][row], "navire" in text)
        for own, _, [(_, term, row, act, _, text)], _ in details["equivalents"]
    ]
    assert cards == [
        ("CELEX 32020R0001", "CELEX 32020R0001", "taxe portuaire", "taxe portuaire", True),
        ("CELEX 32021R0002", "CELEX 32021R0002", "taxe portuaire", "taxe portuaire", False),
    ]


def test_decisions_go_into_the_page_and_quote_nothing_without_contexts(path, command, tmp_path):
    for document in bilingual_acts():
        (tmp_path / f"{document.id}.txt").write_text(document.text, encoding="utf-8")
    assert command("extract", *tmp_path.glob("*.txt"), "-o", tmp_path / "out")[0] == 0
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    first.write_text(
        "term,language,decision,definition,time\nharbour levy,en,accepted,a ship owes,2027-01-01\n"
    )
    second.write_text("term,language,decision\ntide table,en,rejected\n")

    def packs(*options):
        files = ["--decisions", first, "--decisions", second]
        assert command("report", tmp_path / "out", "-o", path, *files, *options)[0] == 0
        return packs_in(path)

    records = packs()["core"]["decisions"]
    assert [(one["term"], one.get("definition"), one.get("time")) for one in records] == [
        ("harbour levy", "a ship owes", "2027-01-01T00:00:00.000Z"),
        ("tide table", None, None),
    ]
    bare = packs("--no-contexts")
    assert not re.search("a ship owes|a boat owes|un navire|is due", json.dumps(bare))
    assert bare["core"]["decisions"][0]["time"] == "2026-12-31T23:59:59.999Z"
