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


@pytest.mark.parametrize("page", ["README.md", "docs/review.md", "docs/exports.md", "docs/updates.md"])
def test_commands_run(page, tmp_path, monkeypatch, command):
    shutil.copytree(ROOT / "examples", tmp_path / "acts")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "decisions.csv").write_text("term,language,decision\nseed steward,en,accepted\n")
    blocks = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
    commands = [
        shlex.split(line, comments=True) for line in re.findall("^supergram ((?!watch).*)", blocks, re.M)
    ]
    assert commands
    assert [command(*arguments)[0] for arguments in commands] == [0] * len(commands)
