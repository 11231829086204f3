import io
import tarfile

import pytest
import xlsxwriter
from matplotlib.figure import Figure

from supergram.model.ruleset import RuleSet
from supergram.reading.own_output import START_BYTES, is_own_output
from supergram.termbase.exports.writers import WRITERS
from supergram.termbase.training import save_rules
from tests.conftest import ROOT, SAMPLE


def test_what_the_first_release_wrote():
    with tarfile.open(ROOT / "tests/fixtures/outputs-0.1.0.tar.gz") as archive:
        known = {file.name for file in archive if is_own_output(archive.extractfile(file).read(START_BYTES))}
    assert known == {
        *("terms.csv", "terms.xlsx", "terms.tbx", "terms.tbx3", "terms.ttl", "review.html", "decisions.csv"),
        *("plot.png", "plot.svg", "plot.pdf", "figures.txt", "figures.json", "rules.json"),
    }


def test_what_is_written_now(command, tmp_path):
    out, gold, folder = tmp_path / "out", tmp_path / "gold.csv", tmp_path / "written"
    assert command("extract", SAMPLE, "-o", out)[0] == 0
    assert command("export", out, "-o", gold)[0] == 0
    calls = [
        *(("export", out, "--all", "--format", name, "-o", folder / name) for name in WRITERS),
        *(("evaluate", out, "--gold", gold, "--plot", folder / f"a.{end}") for end in ("png", "svg", "pdf")),
        ("evaluate", out, "--gold", gold, "--json"),
        ("report", out, "-o", folder / "page"),
        ("train", SAMPLE, "--gold", gold, "-o", folder / "rules"),
    ]
    for call in calls:
        status, printed, _ = command(*call)
        assert status == 0
        assert not printed or is_own_output(printed.encode())
    save_rules(RuleSet(()), folder / "no rules")
    assert [is_own_output(path.read_bytes()) for path in folder.iterdir()] == [True] * (len(WRITERS) + 6)


def workbook():
    with xlsxwriter.Workbook(stream := io.BytesIO()) as book:
        sheet = book.add_worksheet("Terms")
        sheet.set_column(0, 0, 36)
        sheet.write_row(0, 0, ["term", "language", "text"])
    return stream.getvalue()


def chart():
    figure = Figure(figsize=(8, 4.5))
    figure.subplots().set(xlabel="Seed banks from the top of the list")
    figure.savefig(stream := io.BytesIO(), format="pdf")
    return stream.getvalue()


USERS_FILES = {
    "empty": b"",
    "act": SAMPLE.read_bytes(),
    "table": b"term,language,decision,text\r\nlevy,en,upheld,The levy is due.\r\n",
    "notes": "The page is called <title>Term review · Supergram</title>.\nterm,language,decision\n".encode(),
    "page": b'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Term review</title>',
    "rules of court": b'{"format_version": 1, "rules": [{"text": "A party may appeal."}]}',
    "term base": b'<?xml version="1.0"?><martif type="TBX"><martifHeader><fileDesc><sourceDesc><p>Ours</p>',
    "thesaurus": b"@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n@prefix : <urn:acme:> .\n",
    "workbook": workbook(),
    "damaged workbook": b"PK\x03\x04\x18\0\0\0xl/worksheets/sheet1.xml\xff\xff\xff",
    "chart": chart(),
}


@pytest.mark.parametrize("name", USERS_FILES)
def test_a_users_file_is_not_ours(name):
    assert not is_own_output(USERS_FILES[name])


def test_decisions_with_edits_are_ours():
    assert is_own_output("\ufeffterm,language,decision,use_instead,headword,definition,note\r\n".encode())
