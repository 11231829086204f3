import json
from dataclasses import fields
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

import supergram
from supergram.model.errors import UsageError
from supergram.model.settings import Settings
from transforms import ExtractTerms

TEXT = "The seed bank lends seed. Each seed bank keeps a list."


class Frame:
    """Like a DataFrame, it gives the names of its columns when it is iterated."""

    columns = ("text",)

    def __iter__(self):
        return iter(self.columns)


TABLES = [Frame(), pa.table({"text": [TEXT]}), {"text": TEXT}]


@pytest.mark.parametrize(
    "texts", [*TABLES, Path("a.txt"), [Path("a.txt")], b"seed", 5, None, [TEXT, None], np.array(5)]
)
def test_what_is_not_texts_is_refused(texts):
    with pytest.raises(UsageError, match="must be"):
        supergram.extract(texts)


@pytest.mark.parametrize("column", [pa.array, np.array, iter, lambda texts: pa.chunked_array([texts])])
def test_a_column_is_texts(column):
    result = supergram.extract(column([TEXT]), method="cps2", min_frequency=np.int64(2))
    assert result.terms["term"].to_pylist() == ["seed bank"]
    assert json.loads(json.dumps(result.run["settings"]))["min_frequency"] == 2


@pytest.mark.parametrize("name", [field.name for field in fields(Settings)])
@pytest.mark.parametrize("value", [*TABLES, object(), b"x", [None], [[1]], 1j])
def test_a_wrong_type_for_any_option_is_a_usage_error(name, value):
    method = {"reference": "src", "weights": "src", "rules": "rules"}.get(name, "blend")
    with pytest.raises(UsageError):
        ExtractTerms(**{"method": method, name: value})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_score": "0.5"}, r"min_score must be a number, not '0.5' \(str\)."),
        ({"occurrences": "no"}, "occurrences must be True or False"),
        ({"min_frequency": True}, "min_frequency must be a whole number"),
        ({"exclude": {"fr": "PEPP"}}, "exclude must be a path, a list"),
        ({"stop_words": 3}, "stop_words must be a path or a list of strings"),
    ],
)
def test_the_error_names_the_option(options, message):
    with pytest.raises(UsageError, match=message):
        supergram.extract(TEXT, **options)


def test_annotate_takes_a_string():
    with pytest.raises(UsageError, match="must be a string, not list"):
        supergram.extract(TEXT).annotate([TEXT])
