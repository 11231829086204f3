import textwrap

import pytest

import supergram
from supergram import Document
from supergram.legal.celex import celex_in, parse_celex
from tests.conftest import SAMPLE
from tests.tables import rows

ACT = SAMPLE.read_text(encoding="utf-8")
FIRST, SECOND = ACT[: len(ACT) // 2], ACT[len(ACT) // 2 :]


def set_aside(*documents):
    made = [
        Document(text, f"d{at}", f"/acts/d{at}", celex=celex) for at, (text, celex) in enumerate(documents)
    ]
    return dict(rows(supergram.extract(made, method="cps2").set_aside, "document", "reason"))


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("CELEX%3A32031D0101%2801%29%3AEN%3ATXT.pdf", "32031D0101(01)"),
        ("celex_32031d0101(03)r(01)_en_txt.html", "32031D0101(03)R(01)"),
        ("32031R0007R(02).html", "32031R0007R(02)"),
        ("CELEX:12016E/TXT", "12016E/TXT"),
        ("CELEX_12016E_TXT_EN_TXT.pdf", "12016E/TXT"),
        ("12016E%2FPRO%2F01.html", "12016E/PRO/01"),
        ("02016E_TXT-20300301.html", "02016E/TXT-20300301"),
        ("12006E044.html", "12006E044"),
        ("02031A0103(01)-20330101.xml", "02031A0103(01)-20330101"),
        ("72031L0007FRA_123456.html", "72031L0007FRA_123456"),
        ("32031R0007_L_2031119EN.01009901.xml", "32031R0007"),
        ("L_2031119EN.01000101.xml", None),
        ("report-2031.pdf", None),
    ],
)
def test_celex_numbers_in_names(name, number):
    assert celex_in(name) == number


@pytest.mark.parametrize(
    ("adopted", "consolidated"),
    [
        ("12016E/TXT", "02016E/TXT-20300301"),
        ("22031A0103(01)", "02031A0103(01)-20330101"),
        ("CELEX:32031R0007", "02031R0007-20330101"),
        ("42031X0103", "02031X0103-20330101"),
    ],
)
def test_a_consolidation_supersedes_its_act_in_any_sector(adopted, consolidated):
    assert set_aside((FIRST, adopted), (ACT, consolidated)) == {"d0": "an older version of d1"}


def test_a_corrigendum_or_a_judgment_is_another_document():
    numbers = ["32031D0101", "32031D0101(01)", "32031D0101R(01)", "32031D0101(01)R(01)", "82031D0101"]
    assert len({parse_celex(number).act for number in numbers}) == 5


def test_a_consolidation_leaves_another_sector_s_decision_of_that_number():
    documents = (FIRST, "22031D0001"), (SECOND, "32031D0001"), (SECOND + "Amended.", "02031D0001-20330101")
    assert set_aside(*documents) == {"d1": "an older version of d2"}


def test_chunks_and_annexes_of_an_act_all_count():
    assert set_aside(*((ACT[at : at + 700], "32031R0007") for at in range(0, len(ACT), 600))) == {}


def test_a_copy_in_another_layout_and_an_excerpt_do_not():
    copy = textwrap.fill(ACT.upper().replace("(", "").replace("‘", '"')[200:])
    assert set_aside((ACT, "32031R0007"), (copy, "32031R0007"), (ACT[3000:5000], "32031R0007")) == {
        "d1": "another copy of d0",
        "d2": "a part of d0",
    }


def test_a_version_in_chunks_is_measured_whole():
    chunks = [(ACT[at : at + 1000], "02031R0007-20330101") for at in range(0, len(ACT), 1000)]
    assert set_aside((ACT, "32031R0007"), *chunks).keys() == {"d0"}
