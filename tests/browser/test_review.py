import pyarrow as pa
import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select

import supergram
from supergram.reading.own_output import is_own_output
from supergram.reading.term_lists import read_term_list
from tests.conftest import SAMPLE
from tests.test_equivalents import EN, FR, exported_pairs
from tests.test_report import DEFINED, MARKUP, TEXTS


def test_a_new_run_honours_the_decisions(page, command, tmp_path):
    out = tmp_path / "out"
    assert command("extract", SAMPLE, "-o", out)[0] == 0
    assert command("report", out, "-o", page.path)[0] == 0
    page.open()
    kept = supergram.load(out).terms["term"][1].as_py()
    page.search("accession")
    page.find(".row").click()
    assert page.texts("#detail mark")[0].lower().startswith("accession")
    page.press("r")
    page.search(kept)
    page.press("a", "r", "u")

    page.open()
    assert page.texts("#progress") == ["1 approved · 1 rejected"]
    Select(page.find("#state")).select_by_value("rejected")
    page.wait(lambda: page.texts(".row .term") == ["accession"])
    file = page.download()
    assert file.read_bytes().startswith(b"\xef\xbb\xbfterm,language,decision,use_instead,")
    assert read_term_list(file) == [("accession", "en", False), (kept, "en", True)]

    assert command("extract", SAMPLE, "-o", out, "--exclude", file)[0] == 0
    terms = supergram.load(out).terms["term"].to_pylist()
    assert "accession" not in terms
    assert kept in terms
    assert command("report", out, "-o", page.path)[0] == 0
    page.open()
    assert page.texts("#progress") == ["1 approved · 1 rejected"]
    page.choose(state="absent")
    assert page.listed() == ["accession"]


def test_markup_is_shown_as_text(page):
    supergram.extract(TEXTS, language="en").report(page.path)
    page.open()
    page.search("harbour levy")
    assert any(MARKUP in text for text in page.texts("blockquote"))
    page.find("#show-overview").click()
    assert page.texts(".cloud button")
    assert page.texts("img") == []


def test_a_formula_is_guarded_and_read_back(page):
    result = supergram.extract(TEXTS, language="en", occurrences=False)
    term = '=sum("a", b)'
    result._tables["terms"] = result.terms.slice(0, 1).set_column(0, "term", pa.array([term]))
    result.report(page.path)
    page.open()
    page.press("a")
    file = page.download()
    assert "\"'=sum" in file.read_text(encoding="utf-8")
    assert read_term_list(file) == [(term, "en", True)]


@pytest.mark.parametrize("scope", ["corpus", "document"])
def test_filter_by_document(page, scope):
    result = supergram.extract(TEXTS, language="en", scope=scope)
    result.report(page.path)
    page.open()
    page.find("#document").send_keys(Keys.ARROW_DOWN)
    rows = result.occurrences.to_pylist()
    first = min(row["document"] for row in rows)
    expected = {row["term"] for row in rows if row["document"] == first}
    page.wait(lambda: page.texts("#count")[0].startswith(f"{len(expected)} of"))
    assert set(page.texts(".row .term")) <= expected


def test_a_phone_reviews_by_buttons_and_is_warned_without_storage(page):
    supergram.extract(TEXTS, language="en").report(page.path)
    page.browser.resize(390)
    page.browser.before_each_page("Storage.prototype.setItem = () => { throw new Error('full') }")
    page.open()
    assert "cannot save" in page.find("#warning").text
    page.find(".row").click()
    page.find("#reject").click()
    assert [term.verdict for term in read_term_list(page.download())] == [False]


def test_an_empty_result_opens(page):
    supergram.extract(["the of and"], language="en").report(page.path)
    page.open()
    page.press("j", "a", "u")
    page.find("#show-overview").click()
    assert page.texts("#count") == ["0 terms"]


def test_a_page_without_contexts_is_reviewed_as_any_other(page):
    supergram.extract([DEFINED], language="en").report(page.path, contexts=False)
    page.open()
    page.search("harbour levy")
    assert page.texts("#detail blockquote") == []
    assert "This page was made without contexts and definitions." in page.texts("#detail p")
    page.press("a")
    file = page.download()
    assert read_term_list(file) == [("harbour levy", "en", True)]
    assert is_own_output(file.read_bytes())
    page.find("#show-overview").click()
    page.wait(lambda: page.texts(".cloud .defined") == ["harbour levy"])


def test_equivalents_are_shown_side_by_side_and_can_be_judged(page, tmp_path):
    result = supergram.extract([supergram.Document(EN, "a.en"), supergram.Document(FR, "a.fr")])
    page.open(result)
    page.search("seed bank")
    assert page.texts(".translation mark")[:2] == ["seed bank", "banque de semences"]
    page.click("Right")
    page.shows(".translation .approved", "approved")
    page.search("water pump")
    page.click("Correct")
    page.find("#corrector input").clear()
    page.find("#corrector input").send_keys("motopompe", Keys.ENTER)
    page.shows(".translation .rejected", "rejected")
    page.open()
    decisions = page.download()
    assert sorted(exported_pairs(result, tmp_path / "a.csv", decisions=decisions)) == [
        ("seed bank", "banque de semences"),
        ("water pump", "motopompe"),
    ]
