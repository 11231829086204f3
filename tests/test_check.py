"""`supergram check`."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

import supergram
from supergram import Document
from supergram.corpus.segment import tokenize
from supergram.termbase.matching import Matcher
from tests.conftest import SAMPLE
from tests.test_equivalents import EN, FR
from tests.test_memories import UNITS, tmx

OPENING = """Article 1
Definitions
For the purposes of this Regulation:
(1) ‘wool merchant’ means a person who buys fleeces;
(2) ‘shearing shed’ means a building for sheep.
Article 2
Duties
1. Each wool merchant shall inspect the shearing sheds.
"""
TBX = """<martif><text><body><termEntry><descrip type="definition">A person who buys fleeces.</descrip>
<langSet xml:lang="en"><tig><term>wool merchant</term></tig>
<tig><term>wool dealer</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
</langSet><langSet xml:lang="fr"><tig><term>marchand de laine</term></tig></langSet></termEntry>
<termEntry><langSet xml:lang="en"><tig><term>wool dealer licence</term></tig></langSet></termEntry>
</body></text></martif>"""


def found(text, **options):
    rows = supergram.check(text, **options).to_pylist()
    return [(row["kind"], row["provision"], text[row["start"] : row["end"]]) for row in rows]


@pytest.mark.parametrize(
    ("added", "kind", "words"),
    [
        ("2. In this Article, ‘bale press’ means a machine for wool.", "unused", "bale press"),
        ("2. Each sale shall be reported to the Market Warden.", "undefined", "Market Warden"),
        ("2. It shall be reported to the ‘market warden’ in the village.", "undefined", "market warden"),
        ("2. In this Regulation, ‘wool merchant’ means a shop for yarn.", "conflicting", "wool merchant"),
        ("2. The wool merchnat shall pay the fee.", "inconsistent", "wool merchnat"),
        ("2. The wool-merchant shall pay the fee.", "inconsistent", "wool-merchant"),
        ("2. All cooperation is the co-operation of cooperation.", "inconsistent", "co-operation"),
        ("2. An organisation may tell an organization or organisation.", "inconsistent", "organization"),
        ("2. Each sale shall be reported to the WQB by the buyer.", "abbreviation", "WQB"),
        ("2. The Wool Board (WB) is liable for the weigh bridge (WB) at all times.", "abbreviation", "WB"),
    ],
)  # fmt: skip
def test_each_fault_is_found_at_its_place(added, kind, words):
    assert found(OPENING + added) == [(kind, "Article 2(2)", words)]


@pytest.mark.parametrize(
    "added",
    [
        "",
        "2. In this Article, ‘wool merchant’ means a shop for yarn.",
        "2. In this Regulation, ‘wool merchant’ includes a shop for yarn.",
        "2. The European Parliament and the Member States shall inform the Court of Auditors.",
        "2. The label shall bear the words ‘pure wool’, and the ‘stop’ button shall be red.",
        "2. The Wool Quality Board (WQB) shall meet. The WQB shall apply ISO 9001 in the USA.",
        "2. The wool-merchant licence shall state each analysis, and all analyses.",
        "2. In this Article, ‘dyed fleece’ means red wool.\n3. Dyed or washed fleeces are sold apart.",
        "2. Regulation 5/2020 is amended as follows:\n‘(9) “bale press” means a machine for wool.’",
    ],
)
def test_what_is_in_order_raises_nothing(added):
    assert found(OPENING + added) == []


def test_a_term_must_be_used_within_its_reach():
    text = OPENING + "2. In this Article, ‘bale press’ means a machine.\nArticle 3\nA bale press is heavy."
    assert found(text) == [("unused", "Article 2(2)", "bale press")]


def test_in_a_contract_one_capital_is_enough():
    text = (
        '1. Definitions\n1.1 "Goods" means the wool.\n1.2 "Delivery Point" means the shed.\n2. Sale\n'
        "2.1 We bring the Goods to the Delivery Point, and you pay the Price at the delivery point."
    )
    assert [(kind, words) for kind, _, words in found(text)] == [
        ("undefined", "Price"),
        ("inconsistent", "delivery point"),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("base.tbx", TBX),
        ("base.csv", "term;deprecated\nwool merchant;wool dealer\nwool dealer licence"),
        ("base.csv", "term,status,use_instead\nwool dealer,deprecated,wool merchant\nwool dealer licence,,"),
        ("decisions.csv", "term,language,decision,use_instead\nwool dealer,en,deprecated,wool merchant\n"
         "wool dealer licence,en,accepted,\nfee,en,rejected,"),
    ],
)  # fmt: skip
def test_a_deprecated_term_is_found_in_any_form_and_any_base(tmp_path, name, content):
    (base := tmp_path / name).write_text(content)
    text = OPENING + "2. All wool dealers shall pay a fee for the wool dealer licence."
    (row,) = supergram.check(text, terms=base).to_pylist()
    assert (row["term"], row["message"]) == (
        "wool dealer",
        "“wool dealers” is deprecated. Use “wool merchant”.",
    )


def test_a_declined_form_is_deprecated_too(tmp_path):
    (base := tmp_path / "base.csv").write_text("term,language,status\nmłyn wodny,pl,deprecated\n", "utf-8")
    text = "Właściciel jest odpowiedzialny za utrzymanie młyna wodnego oraz za to, że nie ma szkód."
    assert found(text, terms=base) == [("deprecated", None, "młyna wodnego")]


def test_both_wordings_of_a_conflict_are_shown_and_cited(tmp_path):
    (base := tmp_path / "base.tbx").write_text(TBX)
    in_force = supergram.extract(Document(OPENING.replace("a building", "a tent"), "Wool Act"))
    rows = supergram.check(OPENING.replace("buys", "sells"), terms=base, against=in_force).to_pylist()
    assert [row["message"].partition(" is defined here as ")[2] for row in rows] == [
        "“a person who sells fleeces”, and in Wool Act, Article 1(1) as “a person who buys fleeces”.",
        "“a person who sells fleeces”, and in base.tbx as “A person who buys fleeces”.",
        "“a building for sheep”, and in Wool Act, Article 1(2) as “a tent for sheep”.",
    ]


def test_a_translation_must_have_the_approved_equivalent(tmp_path):
    (base := tmp_path / "base.tbx").write_text(TBX)
    units = [
        *UNITS,
        ("The wool merchants sleep.", "Les marchands de laine dorment."),
        ("A wool merchant.", "Un lainier."),
    ]
    (memory := tmp_path / "job.tmx").write_text(tmx(units), "utf-8")
    (row,) = supergram.check(supergram.read(memory), terms=base).to_pylist()
    assert (
        row["message"]
        == "“wool merchant” should be “marchand de laine” in job.tmx:fr, which has: Un lainier."
    )

    (base := tmp_path / "base.csv").write_text("en,fr\nseed bank,banque de semences\n", "utf-8")
    drafts = [
        Document(EN, "a.en"),
        Document(FR.replace("vendre la banque de semences", "vendre la grainothèque"), "a.fr"),
    ]
    (row,) = supergram.check(drafts, terms=base).to_pylist()
    assert (row["kind"], row["document"], row["provision"]) == ("translation", "a.en", "Article 4(3)")


def test_the_command_gates_a_build(tmp_path, command):
    (draft := tmp_path / "draft.txt").write_text(
        OPENING + "2. Tell the Market Warden <b>, and the WQB.", "utf-8"
    )
    status, out, _ = command("check", draft, "-o", page := tmp_path / "draft.html")
    assert status == 1
    assert out.splitlines()[0] == (
        "draft.txt: Article 2(2): undefined: “Market Warden” is capitalised like a defined term, and has no "
        "definition.  | 2. Tell the [Market Warden] <b>, and the WQB."
    )
    tree = html.parse(page)
    assert (tree.xpath("//mark/text()"), tree.xpath("//b | //script")) == (["Market Warden", "WQB"], [])
    (row,) = json.loads(command("check", tmp_path, "--json", "--kinds", "abbreviation,unused")[1])
    assert list(row) == ["kind", "term", "document", "provision", "start", "end", "message"]
    assert row["term"] == "WQB"

    (waivers := tmp_path / "waivers").write_text(
        "# Known\nUndefined: market warden @ Article 2\nabbreviation: WQB\n"
    )
    assert command("check", draft, "--waive", waivers)[:2] == (0, "")
    waivers.write_text("undefined: market warden @ Article 1\n")
    assert command("check", draft, "--waive", waivers, "--kinds", "undefined")[0] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["broken.pdf"], "Not checked: "),
        (["--terms", "missing.tbx"], "missing.tbx"),
        (["--against", "."], "no Supergram result"),
        (["--kinds", "typo"], "there is no kind 'typo'"),
        (["--kinds", "deprecated"], "Pass --terms FILE"),
        (["--waive", "broken.pdf"], "line 1 is no waiver"),
        (["-o", "draft.txt"], "end its name in .html"),
    ],
)
def test_status_2_says_that_it_could_not_check(tmp_path, command, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "draft.txt").write_text(OPENING, "utf-8")
    (tmp_path / "broken.pdf").write_text("%PDF-1.4 cut")
    status, _, messages = command("check", "draft.txt", *arguments)
    assert status == 2
    assert message in messages


def test_it_needs_no_beam():
    code = f"import sys, pipeline.cli; pipeline.cli.main(['check', {str(SAMPLE)!r}])"
    code += "; print('apache_beam' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.endswith(
        b"False\n"
    )


WORDS = ["wool", "shed", "sheds", "bale", "of", ",", "\n"]


@settings(max_examples=80, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(WORDS), max_size=14),
    st.lists(st.sampled_from(WORDS[:5]), min_size=1, max_size=3),
)
def test_the_matcher_finds_what_a_plain_search_does(words, term):
    plain, wanted = ([word.removesuffix("s") for word in own] for own in (words, term))
    starts = [
        len(" ".join([*words[:at], ""])) for at in range(len(words)) if plain[at : at + len(term)] == wanted
    ]
    assert Matcher([" ".join(term)], "en").find(tokenize([" ".join(words)], "en")).starts.tolist() == starts
