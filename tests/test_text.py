import textwrap
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import supergram
from supergram.reading.wrapping import unwrap
from tests.conftest import SAMPLE
from tests.tables import by_term

CLEAN = SAMPLE.read_text(encoding="utf-8") + "The café owner's crème jar. The café owner's crème jar.\n"


def terms(path, content):
    path.write_bytes(content)
    return by_term(supergram.extract(supergram.read(path), method="cps2"))


def wrapped(text, width, **options):
    return "\n".join(textwrap.fill(line, width, **options) for line in text.splitlines())


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        *(
            CLEAN.replace(plain, odd).encode()
            for plain, odd in [
                ("\n", "\r\n"),
                (" ", "\u00a0"),
                (" s", "\u2009s"),
                ("ee", "e\u00ade"),
                ("-", "\u2011"),
                ("'", "’"),
            ]
        ),
        unicodedata.normalize("NFD", CLEAN).encode(),
        wrapped(CLEAN, 72).encode(),
        wrapped(CLEAN, 100, subsequent_indent="   ", break_on_hyphens=False).replace("\n", "\r\n").encode(),
    ],
    ids=range(13),
)
def test_text_as_people_save_it_gives_the_same_terms(tmp_path, saved):
    assert terms(tmp_path / "b.TXT", saved) == terms(tmp_path / "a.txt", CLEAN.encode())


def test_a_file_may_be_ascii_for_its_first_megabytes(tmp_path):
    content = b"1 2 3 4 5\n" * 300_000 + "Le café crème est très apprécié.\n".encode()
    (tmp_path / "a.txt").write_bytes(content)
    assert next(iter(supergram.read(tmp_path))).text.endswith("café crème est très apprécié.\n")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "annual seed storage report template\nregional seed library member list\n" * 20,
        "seed lots held in the\tbarley and oats for\n" * 20,
    ],
)
def test_headings_and_rows_of_an_unwrapped_file_stay_lines(text):
    assert "".join(unwrap([text])) == text


@given(st.lists(st.integers(3000, len(CLEAN)), max_size=5))
def test_unwrapping_does_not_depend_on_the_blocks(cuts):
    text = wrapped(CLEAN, 72).replace("\n", "\r\n")
    bounds = [0, *sorted(cuts), len(text)]
    assert "".join(unwrap(text[a:b] for a, b in pairwise(bounds))) == "".join(unwrap([text]))


def test_a_wrapped_regulation_keeps_its_top_terms(tmp_path, data):
    text = (data / "thesis/regulation-680-2014.txt").read_text(encoding="utf-8")
    top = [set(list(terms(tmp_path / "a.txt", form.encode()))[:100]) for form in (text, wrapped(text, 72))]
    assert len(top[0] & top[1]) >= 90
