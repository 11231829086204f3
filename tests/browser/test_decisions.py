"""Decisions are never lost, and never made by accident."""

import json

import pytest
from selenium.webdriver import ActionChains, Keys

import supergram
from tests.tables import exported_rows
from tests.test_report import TEXTS

PLURAL = "The competent authorities meet. A ship pays the harbour levy to the competent authorities.\n" * 3
SINGULAR = "A competent authority decides. The grazing permit comes from a competent authority.\n" * 9


@pytest.fixture(scope="module")
def result():
    return supergram.extract(TEXTS, language="en")


def exported(result, decisions):
    found = exported_rows(result, decisions.with_name("glossary.txt"), decisions=decisions)
    return {row["term"]: row for row in found}


def test_decisions_outlast_an_update_a_new_name_and_another_corpus(page, command, tmp_path, result):
    out, acts = tmp_path / "out", tmp_path / "acts"
    acts.mkdir()
    (acts / "first.txt").write_text(PLURAL)
    assert command("extract", acts, "-o", out, "--language", "en")[0] == 0
    page.open(supergram.load(out))
    page.search("competent authorities")
    page.press("a")
    page.search("harbour levy")
    page.press("r")
    page.shows("#pending", "2 not downloaded")

    (acts / "second.txt").write_text(SINGULAR)
    assert command("update", acts, "-o", out)[0] == 0
    updated = supergram.load(out)
    assert "competent authorities" not in updated.terms["term"].to_pylist()
    page.open(result)
    page.shows("#progress", "0 approved · 0 rejected")
    page.search("harbour levy")
    page.press("a")

    page.path = tmp_path / "acts" / "renamed.html"
    page.open(updated)
    page.shows("#progress", "1 approved · 1 rejected")
    page.search("competent authority", "competent authorities")
    assert page.texts("#detail .tag.approved") == ["approved"]
    assert list(exported(updated, page.download())) == ["competent authorities"]
    page.shows("#pending", "")
    page.press("r")
    assert page.downloaded("term", "decision") == [
        ("competent authorities", "rejected"),
        ("harbour levy", "rejected"),
    ]


def test_files_are_merged_and_conflicts_settled(page, tmp_path, result):
    files = {
        "released.csv": '\ufeffterm,language,decision\r\n"harbour levy",en,accepted\r\n'
        '"tide table",en,accepted\r\n'
        "\ufeffterm,language,decision\r\nfarmer,en,rejected\r\n",
        "excel.csv": "\ufeffterm;language;decision;note;time;key\r\nHarbour Levy;en;rejected;;;1,23E+15\r\n"
        'grazing permit;en;accepted;"a; ""b""\nc";2027-01-01T12:00:00+02:00;\r\n'
        "grazing permit;en;rejected;;2027-01-01 09:00;\r\n",
        "bad.csv": "term,language,decision\nship,en,accepted\nfarmer,en,maybe\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode())
    page.open(result)
    page.load(tmp_path / "bad.csv")
    assert "bad.csv: row 3 has the decision “maybe”" in page.texts("#notice-load")[0]
    page.load(tmp_path / "released.csv", tmp_path / "excel.csv")
    page.shows("#progress", "2 approved · 1 rejected")
    page.open()
    page.click("Settle 1 conflict")
    page.shows("#ledger button.chip", "harbour levy", "tide table")
    page.shows(".choice", "approved · as “harbour levy”", "rejected · as “Harbour Levy”")
    page.click("rejected")
    page.load(tmp_path / "released.csv")
    assert not page.find("#conflicts").is_displayed()
    assert page.downloaded("term", "decision", "note") == [
        ("Harbour Levy", "rejected", ""),
        ("farmer", "rejected", ""),
        ("grazing permit", "accepted", 'a; "b"\nc'),
        ("tide table", "accepted", ""),
    ]


def test_decisions_in_the_page_give_way_to_later_ones_in_either_tab(page, tmp_path, result):
    (file := tmp_path / "old.csv").write_text("term,language,decision\nharbour levy,en,accepted\n")
    page.open(result, decisions=[file])
    page.shows("#progress", "1 approved · 0 rejected")
    first = page.driver.current_window_handle
    page.driver.switch_to.new_window("tab")
    page.open()
    page.search("harbour levy")
    page.press("r")
    page.driver.switch_to.window(first)
    page.shows("#progress", "0 approved · 1 rejected")
    page.search("grazing permit")
    page.press("a")
    page.open()
    page.shows("#progress", "1 approved · 1 rejected")


def test_what_the_released_page_kept_is_taken_over_only_on_request(page, result):
    page.open(result)
    kept = json.dumps([["en harbour levy", "approved"], ["en tide table", "rejected"]])
    page.driver.execute_script(
        "localStorage['supergram-decisions:' + location.pathname] = arguments[0]", kept
    )
    page.open(supergram.extract([SINGULAR], language="en"))
    page.shows("#progress", "0 approved · 0 rejected")
    page.click("They are another")
    page.open()
    assert page.texts("#notices > *") == []
    page.open(result)
    page.click("Take them over")
    page.open()
    assert page.texts("#notices > *") == []
    assert page.downloaded("term", "decision") == [("harbour levy", "accepted"), ("tide table", "rejected")]


def test_no_slip_makes_or_erases_a_decision(page, result):
    page.open(result)
    page.find("#kind").send_keys("fra", Keys.ESCAPE)
    page.choose(kind="")
    page.shows("#progress", "0 approved · 0 rejected")
    first = page.listed()[0]
    ActionChains(page.driver).double_click(page.find("#accept")).perform()
    page.shows("#progress", "1 approved · 0 rejected")
    page.open()
    page.press("k", "r", "u", "u", "u")
    assert page.downloaded("term", "decision") == [(first, "accepted")]

    # An undone decision that a file already has needs a later row to overrule it.
    page.search("farmer")
    page.press("a")
    earlier = page.download()
    page.press("u")
    page.load(earlier)
    assert page.downloaded("term", "decision") == sorted([(first, "accepted"), ("farmer", "")])


def test_edits_reach_the_export(page, result):
    page.open(result)
    page.click("Decisions")
    page.find("#reviewer").send_keys("Ada")
    page.click("Terms")
    page.search("harbour levy")
    page.press("a")
    page.fill("e", headword="Harbour Levy", definition="What a ship owes.", note="-ask Bo")
    page.shows("#detail h2", "Harbour Levy")
    page.search("ship")
    page.fill("d", target="ship")
    assert "this very term" in page.texts("#editor .complaint")[0]
    page.press(Keys.ESCAPE)
    page.fill("d", target="vessel")
    page.search("farmer")
    page.fill("m", target="grazing permit")
    page.fill("+", term="tide table")
    page.shows("#detail h2", "tide table")
    page.open()
    assert page.downloaded("term", "decision", "use_instead", "headword", "note", "reviewer") == [
        ("farmer", "accepted", "grazing permit", "", "", "Ada"),
        ("grazing permit", "accepted", "", "", "", "Ada"),
        ("harbour levy", "accepted", "", "Harbour Levy", "'-ask Bo", "Ada"),
        ("ship", "deprecated", "vessel", "", "", "Ada"),
        ("tide table", "accepted", "", "", "", "Ada"),
        ("vessel", "accepted", "", "", "", "Ada"),
    ]
    entries = exported(result, page.browser.downloads / "decisions.csv")
    assert sorted(entries) == ["Harbour Levy", "grazing permit", "tide table", "vessel"]
    assert entries["Harbour Levy"]["definition"] == "What a ship owes."
    page.open(result, decisions=page.browser.downloads / "decisions.csv")
    page.shows("#progress", "4 approved · 0 rejected · 1 merged · 1 deprecated")


def test_a_whole_list_is_decided_and_undone_in_one_step(page, result):
    page.open(result)
    page.search("grazing permit")
    page.press("a")
    page.press("/", "permit", Keys.ENTER)
    others = len(page.listed()) - 1
    assert others
    page.click("Decide all")
    page.click("Reject all")
    page.shows("#progress", f"1 approved · {others} rejected")
    page.press("u")
    page.shows("#progress", "1 approved · 0 rejected")
