import bz2
import gzip
import io
import json
import re
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

import supergram
from supergram.legal.provisions import Provisions
from supergram.reading.formats import mediawiki
from supergram.reading.input_file import InputFile
from tests.conftest import SAMPLE

# Each line is followed by the provision that it belongs to.
REGULATION = """\
Regulation on beehives
Contents
Article 1 Scope
Article 2 Hives
Article 3 Amendments
ANNEX I Forms
Whereas:
(1) Bees matter. @Recital 1
(2) @Recital 2
Hives differ. @Recital 2
HAVE ADOPTED THIS REGULATION:
Article 1 @Article 1
Scope @Article 1
1. This Regulation covers: @Article 1(1)
(a) hives; @Article 1(1)(a)
(b) @Article 1(1)(b)
frames that are: @Article 1(1)(b)
(i) wooden, or @Article 1(1)(b)(i)
(ii) plastic. @Article 1(1)(b)(ii)
Article 5 shall apply to both. @Article 1(1)
1a. It covers wax. @Article 1(1a)
2. The fees are: @Article 1(2)
250. @Article 1(2)
CHAPTER II
HIVES
Section 1
Article 2 Hives @Article 2
(1) ‘hive’ means a box; @Article 2(1)
(2) ‘swarm’ means bees in flight. @Article 2(2)
Article 2a @Article 2a
Article 3 @Article 3
(1) the following is inserted: @Article 3(1)
‘Article 3a @Article 3(1)
1. Honey is sweet. @Article 3(1)
Article 4 @Article 3(1)
2. Wax is not.’; @Article 3(1)
(2) Article 9 is deleted. @Article 3(2)
Article 4 @Article 4
It applies at once. @Article 4
Done at Brussels, 1 May 2030.
(1) OJ L 1, 1.1.2029, p. 1.
ANNEX I @Annex I
Article 5 @Annex I
1. Name @Annex I, point 1
(a) in full @Annex I, point 1(a)
ANNEX II @Annex II"""

ACT = """\
An Act respecting beehives
12
1 This Act may be cited as the Hive Act. @Section 1
2 In this Act, @Section 2
hive means a box. @Section 2
2.1 This Act binds keepers. @Section 2.1
PART 2 Permits
Issue @Section 3(1)
3 (1) The Minister may @Section 3(1)
(a) issue a permit; or @Section 3(1)(a)
(a.1) renew one @Section 3(1)(a.1)
(i) that has lapsed, and @Section 3(1)(a.1)(i)
(A) is paid for. @Section 3(1)(a.1)(i)(A)
Schedule 1 @Section 3(2)
(2) The fees are: @Section 3(2)
1 Small hives, $5; @Section 3(2)
2 Large hives, $9. @Section 3(2)
4 to 6 [Repealed] @Section 4
7 Permits lapse yearly. @Section 7
SCHEDULE 1 (Section 3) @Schedule 1
1 Clover @Schedule 1, paragraph 1
2 Heather @Schedule 1, paragraph 2
RELATED PROVISIONS
9 (1) Old permits continue."""

STATUTE = """\
SECTION 1. SHORT TITLE. @Section 1
This Act may be cited as the Hive Act. @Section 1
Sec. 2. Permits. @Section 2
(a) The Secretary shall— @Section 2(a)
(1) issue permits; and @Section 2(a)(1)
(2) list them. @Section 2(a)(2)
(b) Permits lapse. @Section 2(b)
§ 101. Fees @Section 101
§ 102. Fines @Section 102"""

DOTTED = """\
1. These Rules may be cited as the Hive Rules. @Section 1
2.—(1) Hives are marked. @Section 2(1)
(2) Marks are blue. @Section 2(2)"""

FRENCH = """\
considérant ce qui suit:
(1) Le présent règlement protège les abeilles. @Recital 1
ONT ADOPTÉ LE PRÉSENT RÈGLEMENT:
Article premier @Article 1
1) «ruche», une caisse: @Article 1(1)
a) en bois. @Article 1(1)(a)
Article 1 bis @Article 1a
1 ter. La cire. @Article 1a(1b)
ANNEXE @Annex"""


def provisions_of_lines(text):
    provisions = Provisions(text)
    lines = re.finditer(r"[^\r\n]+", text)
    return [{provisions.at(line.start()), provisions.at(line.end() - 1)} for line in lines]


@pytest.mark.parametrize("marked", [REGULATION, ACT, STATUTE, DOTTED, FRENCH], ids=lambda text: text[:10])
@pytest.mark.parametrize(("line_end", "space"), [("\n", " "), ("\r\n", "\xa0"), ("\r", "\u2009")])
def test_each_line_has_its_provision(marked, line_end, space):
    lines = [line.partition(" @") for line in marked.splitlines()]
    text = line_end.join(line.replace(" ", space) for line, _, _ in lines)
    assert provisions_of_lines(text) == [{provision or None} for _, _, provision in lines]


@pytest.mark.parametrize(
    ("article", "annex"),
    [("Artikel", "ANHANG"), ("Artículo", "ANEXO"), ("Articolo", "ALLEGATO"), ("Art.", "BIJLAGE")],
)
def test_every_language_is_answered_in_english(article, annex):
    text = f"{article} 1\n(1) Eins:\na) zwei.\n{article} 2\n{article} 1 Absatz 1 gilt.\n{annex} IV"
    expected = ["Article 1", "Article 1(1)", "Article 1(1)(a)", "Article 2", "Article 2", "Annex IV"]
    assert provisions_of_lines(text) == [{provision} for provision in expected]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("i j", ["(i)", "(j)"]),
        ("i ii i", ["(h)(i)", "(h)(ii)", "(i)"]),
        ("i i ii", ["(i)", "(i)(i)", "(i)(ii)"]),
    ],
)
def test_the_letter_i_is_told_from_the_numeral(labels, expected):
    text = "Article 1" + "".join(f"\n({label}) bees" for label in [*"abcdefgh", *labels.split()])
    assert provisions_of_lines(text)[9:] == [{f"Article 1{label}"} for label in expected]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Recipe\n1. Boil water.\n2. Add oats.\n(a) Stir.",
        "Events\n1 January – A fair opens.\n2 March – It closes.\nSchedule\nDaily.",
        "Whereas bees fly, ants walk.\nArticle 5 of the treaty says so.",
    ],
)
def test_other_text_has_no_provisions(text):
    assert all(found == {None} for found in provisions_of_lines(text))


def test_offsets_outside_the_text_have_no_provision():
    provisions = Provisions("Article 1\nBees.")
    assert [provisions.at(offset) for offset in (-1, 0, 14, 15)] == [None, "Article 1", "Article 1", None]


LINES = [line.partition(" @")[0] for line in f"{REGULATION}\n{ACT}\n{STATUTE}\n{FRENCH}".splitlines()]


@given(st.lists(st.sampled_from(LINES) | st.text("19aiI(). \n", max_size=8), max_size=40))
def test_any_text_is_answered_alike_in_any_order(lines):
    text = "\n".join(lines)
    forwards, backwards, offsets = Provisions(text), Provisions(text), range(0, len(text), 3)
    found = [forwards.at(offset) for offset in offsets]
    assert found == [backwards.at(offset) for offset in reversed(offsets)][::-1]
    for name in filter(None, found):
        assert re.fullmatch(
            r"(Article|Section|Recital|Annex|Schedule)( [\w.]+)?(, \w+ [\w.]+)*(\([\w.]+\))*", name
        )


@pytest.mark.parametrize("unit", ["\n", " ", "\n(1) a:\n‘", "\nArticle 2\nANNEX", "\n(i)", ".\n "])
def test_repetitive_text_takes_linear_time(unit):
    text = "Article 1\n1. a" + unit * 30_000 + "b"
    started = time.process_time()
    Provisions(text).at(len(text) - 1)
    assert time.process_time() - started < 2


def test_the_gdpr_has_the_same_provisions_in_five_languages(data):
    found = []
    for path in (data / "formats/formex").glob("32016R0679*"):
        (document,) = supergram.read(path)
        found.append(set().union(*provisions_of_lines(document.text)))
    assert len(found) == 5
    # The Spanish and Dutch files each misprint one label.
    assert set.union(*found) - set.intersection(*found) == {"Article 45(6)", "Article 13(1)(f)"}
    assert {"Recital 173", "Article 4(7)", "Article 6(1)(a)", "Article 57(1)(i)", "Article 99(2)"} < found[0]


def test_canadian_sections_are_found(data):
    right = []
    with gzip.open(data / "canada/acts-en.jsonl.gz", "rt", encoding="utf-8") as lines:
        for text in (json.loads(line)["text"] for line in lines):
            provisions, body = Provisions(text), re.split(r"\n(?:SCHEDULE|RELATED|AMENDMENTS NOT)", text)[0]
            for match in re.finditer(r"\n(\d[\d.]*) \(1\) ", body):
                right.append(provisions.at(match.end()) == f"Section {match[1]}(1)")
    assert sum(right) > 0.995 * len(right) > 10_000


def test_wikipedia_has_no_provisions(data):
    for path in (data / "formats/wiki").iterdir():
        for article in mediawiki.read(InputFile(io.BytesIO(bz2.decompress(path.read_bytes())), "", "")):
            assert set().union(*provisions_of_lines(article.text)) == {None}, article.title


def test_the_points_of_a_definition_are_not_cited_as_those_of_its_section():
    text = (
        "1 This Act may be cited as the Kite Act.\nDefinitions\n2 In this Act,\nkite means\n(a) a toy, or\n"
    )
    text += "(b) a bird; (milan)\nline means a string. (fil)\nFlying\n3 No person shall fly a kite.\n"
    assert [Provisions(text).at(text.index(word)) for word in ("a bird", "a string")] == [
        "Section 2",
        "Section 2",
    ]


def test_a_second_act_in_a_file_is_not_cited_as_the_first_one_s_last_article():
    text = SAMPLE.read_text(encoding="utf-8") * 2
    found = [supergram.Document(text).provision(at("‘seed steward’")) for at in (text.index, text.rindex)]
    assert found == ["Article 2(7)", None]
