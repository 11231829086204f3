import openpyxl
import pytest

from supergram.model.errors import UsageError
from supergram.reading.term_lists import read_term_list

TBX_2008 = """<?xml version="1.0"?><!DOCTYPE martif SYSTEM "absent.dtd"><martif xml:lang="de"><text><body>
<termEntry><langSet xml:lang="en-GB"><tig><term>excise <hi>duty</hi></term></tig></langSet>
<langSet xml:lang="fr"><ntig><termGrp><term>accise</term></termGrp></ntig></langSet></termEntry>
</body></text></martif>"""
TBX_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2"><text><body><conceptEntry>
<langSec xml:lang="en"><termSec><term>excise duty</term></termSec></langSec>
<langSec xml:lang="fr"><termSec><term>accise</term></termSec></langSec></conceptEntry></body></text></tbx>"""


@pytest.fixture
def read(tmp_path):
    def write_and_read(name, text, language=None, encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return read_term_list(tmp_path / name, language)

    return write_and_read


@pytest.mark.parametrize(
    ("name", "text", "terms"),
    [
        ("a.txt", "goods, wares\n\n excise  duty \n", ["goods, wares", "excise duty"]),
        ("a.txt", "levy\nterm\nduty", ["levy", "term", "duty"]),
        ("a.tsv", "levy\tCommon_Term\nterm\tCommon_Term", ["levy", "term"]),
        ("a.csv", "levy,term\nduty,term", ["levy", "duty"]),
        ("a.tsv", "document\tterm\nA\tlevy\nB\tlevy", ["levy"]),
        ("a.csv", 'Glossary;\n\nid;Term\n1;"goods; wares"', ["goods; wares"]),
        ("a.csv", "Glossary\n\nterm\nlevy", ["levy"]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_terms_of_text_and_tables(read, name, text, terms, encoding):
    assert [entry.term for entry in read(name, text, encoding=encoding)] == terms


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("iate.csv", "E_ID|L_CODE|T_TERM\n1|en|excise duty\n1|fr|accise"),
        ("columns.csv", "id,EN-GB,fr\n1,excise duty,accise"),
        ("old.tbx", TBX_2008),
        ("new.tbx", TBX_3),
    ],
)
def test_languages(read, name, text):
    assert read(name, text) == [("excise duty", "en", None), ("accise", "fr", None)]
    assert read(name, text, "fr") == [("accise", "fr", None)]


def test_a_workbook_s_decisions_are_read_and_its_notes_are_not(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read this first"])
    sheet = workbook.create_sheet()
    for row in [["Review"], ["term", "decision"], ["levy", "Approved"], ["the", "rejected"], ["duty"]]:
        sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert read_term_list(tmp_path / "a.xlsx", "en") == [("levy", None, True), ("the", None, False)]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", "\n", "holds no terms"),
        ("a.csv", "source term,target term\nlevy,taxe", "which column"),
        ("a.csv", "1,levy\n2,duty", "which column"),
        ("a.csv", "term,decision\nlevy,perhaps", "row 2 has the decision `perhaps`"),
        ("a.tsv", "tax\tlevy\ntax\tduty\ntax\ttoll", "which column"),
        ("a.csv", "term,language\nlevy,English", "Write a code"),
        ("a.xlsx", "PK\x03\x04", "damaged"),
        ("a.tbx", TBX_3[:-9], "not well-formed"),
    ],
)
def test_a_bad_list_is_named_with_its_cause(read, name, text, cause):
    with pytest.raises(UsageError, match=f"{name}: .*{cause}"):
        read(name, text)


def test_a_missing_list_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"absent\.txt: No such file"):
        read_term_list(tmp_path / "absent.txt")


def test_an_external_entity_is_not_read(read, tmp_path):
    (other := tmp_path / "other.txt").write_text("levy")
    with pytest.raises(UsageError, match="not well-formed"):
        read("a.tbx", f'<!DOCTYPE tbx [<!ENTITY e SYSTEM "{other}">]><tbx><term>&e;</term></tbx>')
