"""`check` with a base of 50,000 terms, beside `extract` on the same draft."""

import argparse
import random
import re
import tempfile
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks import markdown
from benchmarks.commands import extract_command, module_command
from benchmarks.measure import measure

_TERMS, _ROUNDS = 50_000, 5
_DEPRECATED = '<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>'


def write_bases(words: list[str], folder: Path) -> list[Path]:
    """Entries of two terms each. One in ten deprecates its second."""
    chance = random.Random(0)
    pairs = [
        [" ".join(chance.sample(words, chance.choice((2, 2, 3)))) for _ in "ab"] for _ in range(_TERMS // 2)
    ]
    entries = (
        f'<termEntry><langSet xml:lang="en"><descrip type="definition">a kind of {escape(other)}</descrip>'
        f"<tig><term>{escape(term)}</term></tig>"
        f"<tig><term>{escape(other)}</term>{_DEPRECATED * (at % 10 == 0)}</tig></langSet></termEntry>\n"
        for at, (term, other) in enumerate(pairs)
    )
    (tbx := folder / "base.tbx").write_text(
        f"<martif><text><body>{''.join(entries)}</body></text></martif>", "utf-8"
    )
    rows = (
        f"{term},,a kind of {other}\n{other},{'deprecated' * (at % 10 == 0)},\n"
        for at, (term, other) in enumerate(pairs)
    )
    (table := folder / "base.csv").write_text("term,status,definition\n" + "".join(rows), "utf-8")
    return [tbx, table]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.checking_speed", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with eu24/ and bilingual/ in it")
    data = parser.parse_args().data.resolve()
    draft = data / "eu24/32016R0679.en.xml"
    texts = (path.read_text("utf-8") for path in sorted(data.glob("bilingual/texts/*.en.txt")))
    words = sorted({word for text in texts for word in re.findall("[a-z]{4,}", text)})
    with tempfile.TemporaryDirectory() as name:
        commands = {"`extract`": extract_command([draft], Path(name) / "out")}
        for base in write_bases(words, Path(name)):
            commands[f"`check`, {base.suffix[1:].upper()}"] = module_command(
                "pipeline", "check", draft, "--terms", base
            )
        rounds = [
            [measure(command, statuses=(0, 1)) for command in commands.values()] for _ in range(_ROUNDS)
        ]
    rows = [
        [
            label,
            f"{min(one.cpu_seconds for one in costs):.2f}",
            f"{min(one.wall_seconds for one in costs):.2f}",
        ]
        for label, *costs in zip(commands, *rounds, strict=True)
    ]
    print(markdown.table(["Command", "CPU s", "Wall s"], rows))


if __name__ == "__main__":
    main()
