"""The table of features says how each row grows, and leaves no method out."""

import pytest

from benchmarks.features import Case, Cell, cases, growth, report
from supergram.methods import METHODS


def test_every_method_is_timed_through_every_interface():
    wanted = {Case(name, interface, "law") for name in METHODS for interface in ("python", "command", "beam")}
    assert wanted <= set(cases())


def test_growth_is_scaled_to_ten_times_the_words():
    assert growth([Cell(1, 9.0, 9.0), Cell(10, 1.0, 100.0), Cell(1000, 100.0, 400.0)]) == pytest.approx(
        (10, 2)
    )


def test_rows_that_grow_too_fast_are_listed_again():
    small = Cell(100, 1.0, 10.0)
    results = {
        Case("even", "python", "law"): [small, Cell(1000, 12.0, 10.0)],
        Case("slow", "python", "law"): [small, Cell(1000, 13.0, 10.0)],
        Case("large", "python", "law"): [small, Cell(1000, 1.0, 130.0)],
    }
    _, verdict, steep = report(results, [100, 1000]).split("\n\n")
    assert verdict == "At ten times the words, 2 of 3 rows grow more than 12 times."
    assert [line.split()[1] for line in steep.splitlines()[2:]] == ["slow", "large"]
