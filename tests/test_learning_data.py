import pyarrow as pa
import pytest

import supergram
from supergram.termbase.exports.learning_data import learning_signals
from tests.conftest import SAMPLE


@pytest.mark.parametrize("options", [{}, {"method": "cps2"}, {"method": "pmi"}, {"scope": "document"}])
def test_each_signal_is_a_byte_for_each_term_and_tells_some_apart(options):
    terms = supergram.extract(supergram.read(SAMPLE), **options).terms
    signals = learning_signals(terms)
    assert len(signals) >= 10
    for column in signals:
        assert len(column) == len(terms)
        assert -127 <= min(column) < max(column) <= 127
    assert learning_signals(terms.slice(0, 1)) == learning_signals(terms.slice(0, 0)) == []


def test_words_are_looked_up_in_their_own_language():
    same = {"term": "chair", "frequency": 1, "documents": 1, "words": 1, "reasons": {"noun": None}}
    schema = supergram.extract(["harbour levy"], language="en").terms.schema
    terms = pa.Table.from_pylist([same | {"language": code} for code in ("en", "fr", "xx")], schema)
    commonness, *_ = learning_signals(terms)
    assert commonness == [3, 1, -12]
