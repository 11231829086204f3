"""Before lxml 6.1.3, a parameter entity could pull a local file into a document or a term list."""

import pytest

import supergram
from supergram.model.errors import UsageError
from supergram.reading.term_lists import read_term_list


@pytest.fixture
def doctype(tmp_path):
    (other := tmp_path / "other.dtd").write_text('<!ENTITY outside "harbour levy">')
    return f'<!DOCTYPE tbx [<!ENTITY % more SYSTEM "{other.as_uri()}"> %more;]>'


def test_a_document_cannot_pull_in_another_file(doctype, tmp_path):
    (folder := tmp_path / "acts").mkdir()
    (folder / "a.xml").write_text(f"{doctype}<tbx>The &outside; is due.</tbx>")
    (folder / "b.txt").write_text("The grazing permit expires.")
    result = supergram.extract(supergram.read(folder), language="en")
    assert result.documents["text"].to_pylist() == ["The grazing permit expires."]
    assert result.rejected["source"].to_pylist() == [str(folder / "a.xml")]


def test_a_term_list_cannot_pull_in_another_file(doctype, tmp_path):
    (path := tmp_path / "a.tbx").write_text(f"{doctype}<tbx><term>&outside;</term></tbx>")
    with pytest.raises(UsageError, match="not well-formed"):
        read_term_list(path)
