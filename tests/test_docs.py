import re
import shlex
import shutil

import pytest

from tests.conftest import ROOT, SAMPLE

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text()], ids=lambda p: p.name
)
def test_python_examples_run(page, tmp_path, monkeypatch, command):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    assert command("extract", SAMPLE, "-o", "out")[0] == 0
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL):
        exec(example, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    "name", ["bilingual", "check", "exports", "review", "tutorial", "updates", "../README"]
)
def test_commands_run_and_print_what_the_page_shows(name, tmp_path, monkeypatch, command):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "acts").mkdir()
    shutil.copy(SAMPLE, tmp_path / "acts")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "decisions.csv").write_text("term,language,decision\nseed steward,en,accepted\n")
    page = (ROOT / f"docs/{name}.md").read_text("utf-8")
    blocks = re.findall(r"```sh\n(.*?)```(?:\n\n```console\n(.*?)```)?", page, re.DOTALL)
    assert blocks
    for lines, shown in blocks:
        printed = ""
        for line in re.findall("^supergram ((?!watch).*)", lines, re.MULTILINE):
            status, output, messages = command(*shlex.split(line, comments=True))
            printed = output + messages
            assert status == line.startswith("check")
        assert set(shown.splitlines()) - {"…"} <= set(printed.splitlines())
