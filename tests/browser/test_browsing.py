"""Filters, what a term shows, the keyboard and the layout."""

from selenium.webdriver import ActionChains, Keys

import supergram
from tests.conftest import SAMPLE
from tests.test_report import LONG_TAIL, bilingual_acts

SELECTED = ".row[aria-selected=true] .term"


def test_new_since_covers_several_updates_and_combines(page, command, tmp_path):
    out = tmp_path / "out"
    assert command("extract", SAMPLE, "-o", out)[0] == 0
    for term in ("grazing permit", "harbour levy"):
        (more := tmp_path / f"{term}.txt").write_text(f"The {term} is due. A farmer has a {term}.\n" * 8)
        assert command("update", more, "-o", out)[0] == 0
    page.open(supergram.load(out))

    def phrases():
        return {"grazing permit", "harbour levy"} & set(page.listed())

    page.choose(since="newIn 2")
    assert phrases() == {"harbour levy"}
    page.choose(since="newIn 1", state="unreviewed", accepted="1")
    assert phrases() == {"grazing permit", "harbour levy"}
    page.search("harbour levy")
    page.press("a")
    page.search("")
    assert phrases() == {"grazing permit"}


def test_a_document_shows_its_own_counts_definition_and_equivalent(page):
    page.open(supergram.extract(bilingual_acts()))
    page.search("harbour levy")
    assert "7 occurrences in 2 documents" in page.texts("#detail p")[0]
    page.choose(document="2")
    page.shows(".row:first-child .frequency", "2")
    page.wait(lambda: "2 occurrences in CELEX 32021R0002" in page.texts("#detail p")[0])
    assert {caption[:16] for caption in page.texts("#detail figcaption")} == {"CELEX 32021R0002"}
    assert page.texts(".beside .chip") == ["taxe portuaire"]
    assert "un bateau" in page.texts(".beside blockquote")[0]
    assert page.texts("#detail mark") == ["harbour levy"]
    quote = page.find("#detail .definition blockquote")
    assert page.texts("#detail .definition blockquote")[0].endswith(LONG_TAIL)
    folded = quote.size["height"]
    page.click("Show the whole")
    assert quote.size["height"] > folded


def test_search_folds_ligatures_and_finds_abbreviations(page):
    text = "The Maßnahme is new. A manœuvre is a Maßnahme. The manœuvre needs a harbour levy (HL)."
    page.open(
        supergram.extract([text + " The HL is due. See the seed bank (SB). The SB is open."], language="en")
    )
    page.search("massnahme", "Maßnahme")
    page.search("manoeuvre", "manœuvre")
    page.click("Abbreviations")
    page.shows("#pairs tbody th", "HL", "SB")
    page.press("/", "levy")
    page.shows("#pairs tbody th", "HL")
    page.click("harbour levy")
    page.shows("#detail h2", "harbour levy")


def test_keys_links_and_back(page, sample):
    page.open(sample)
    page.press(Keys.PAGE_DOWN)
    assert int(page.find(".row[aria-selected=true]").get_attribute("aria-posinset")) > 5
    page.press(Keys.END)
    assert page.texts(SELECTED) == page.listed()[-1:]
    page.shows("#detail h2", page.listed()[-1])
    page.search("seed steward")
    page.choose(length="2")
    listed = page.listed()
    page.driver.find_element("xpath", '//*[@id="detail"]//button[.="steward"]').click()
    page.shows("#detail h2", "steward")
    assert (page.find("#search").get_attribute("value"), page.listed()) == ("seed steward", listed)
    page.click("Overview")
    page.driver.back()
    page.driver.back()
    page.shows("#detail h2", "seed steward")

    page.browser.resize(390)
    page.open()
    page.press("j", Keys.ENTER)
    assert page.find("#detail").is_displayed()
    page.press("j")
    page.driver.back()
    page.wait(page.find("#list").is_displayed)
    assert page.texts(SELECTED) == page.listed()[2:3]


def test_the_order_learns_around_the_open_term_and_the_pointer(page, sample):
    page.open(sample)
    before = page.listed()
    ActionChains(page.driver).move_to_element(page.find("#row-8")).perform()
    page.press("r")
    page.wait(lambda: page.listed() != before)
    after = page.listed()
    assert (after[:2], after[8], page.texts(SELECTED)) == (before[:2], before[8], [before[1]])
    page.choose(sort="method")
    assert page.listed() == before


def test_nothing_overflows(page, sample):
    script = """return [...document.querySelectorAll("body *")].filter((one) =>
        one.getBoundingClientRect().right > innerWidth + 1).map((one) => one.id || one.className)"""
    page.open(sample)
    page.press("a", "r")
    for width in (320, 761, 768, 900, 961):
        page.browser.resize(width)
        for step in (
            "#show-overview",
            "#show-abbreviations",
            "#show-decisions",
            "#show-terms",
            ".row",
            "#edit",
        ):
            page.driver.execute_script("document.querySelector(arguments[0]).click()", step)
            assert page.driver.execute_script(script) == [], (width, step)
        page.press(Keys.ESCAPE)
