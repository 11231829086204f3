import csv
import datetime
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import supergram
from supergram.reading import splitting
from tests.readers import read_file
from tests.tables import assert_same_tables, rows

EXPECTED = [("1", 'Seed, "café"\nbank'), ("b", "Second; text")]


def read(path, content=None, **fields):
    documents, reasons = read_file(path, content, **fields)
    return [(document.id, document.text) for document in documents], reasons


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "table",
    [
        'id,text\n1,"Seed, ""café""\nbank"\nb,Second; text\n',
        'sep=;\r\nOur acts;\r\n;\r\n ID ;Text\r\n1;"Seed, ""café""\r\nbank"\r\n;\r\nb;"Second; text";\r\n',
        'text\tid\r"Seed, ""café""\rbank"\t1\rSecond; text\tb',
    ],
)
def test_tables_as_people_save_them(tmp_path, table, encoding):
    assert read(tmp_path / "a.CSV", table.encode(encoding)) == (EXPECTED, [])


def test_a_tsv_need_not_quote(tmp_path):
    table = 'id\ttext\na\t"Bank" means a shed\nb\t"Open quote\nc\tlast\n'
    assert read(tmp_path / "a.tsv", table) == (
        [("a", '"Bank" means a shed'), ("b", '"Open quote'), ("c", "last")],
        [],
    )


def test_a_single_column_keeps_its_commas(tmp_path):
    assert read(tmp_path / "a.csv", "text\nred, green\n") == ([("a.csv:2", "red, green")], [])


def test_broken_rows_are_named(tmp_path):
    assert read(tmp_path / "a.csv", 'id,text\na,red, green\nb,blue\nc,"cut') == (
        [("b", "blue")],
        [
            "row 2 has more cells than the header. Put its text in quotes.",
            "row 4 has a quotation mark that is not closed or not doubled.",
        ],
    )


@given(st.lists(st.text('ab,;"\t \né', min_size=1).map("x{}y".format), min_size=1), st.sampled_from(",;\t"))
def test_what_a_csv_writer_writes_is_read_back(tmp_path, texts, separator):
    csv.writer(table := io.StringIO(), delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert read(tmp_path / "a.csv", table.getvalue()) == (
        [(str(n), text) for n, text in enumerate(texts)],
        [],
    )


def test_xlsx(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (
        ["Our acts"],
        [],
        [None, "ID", "Text"],
        [None, 1.0, EXPECTED[0][1]],
        [],
        [None, *EXPECTED[1]],
    ):
        workbook.active.append(row)
    workbook.create_sheet("Blank")
    workbook.create_sheet("Notes").append(["who", "when"])
    workbook.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == (
        EXPECTED,
        ['sheet "Notes": it has no field "text". Its fields are: who, when. Pass --text-field.'],
    )


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.parquet"])
def test_fields_can_be_named_and_a_missing_one_lists_the_others(tmp_path, name):
    record = {"key": "32016R0001", "body": "red fox", "title": "Foxes", "date": "2016-04-27"}
    if name.endswith("parquet"):
        pq.write_table(pa.Table.from_pylist([record]), tmp_path / name)
    else:
        table = f"{','.join(record)}\n{','.join(record.values())}"
        (tmp_path / name).write_text(
            {"a.jsonl": json.dumps(record), "a.json": json.dumps([record], indent=1)}.get(name, table)
        )
    assert 'no field "text". Its fields are: key, body, title, date.' in read(tmp_path / name)[1][0]
    assert 'no field "nr"' in read(tmp_path / name, text_field="body", id_field="nr")[1][0]
    result = supergram.extract(supergram.read(tmp_path / name, text_field="body", id_field="key"))
    assert rows(result.documents, "document", "text", "title", "celex", "date") == [
        ("32016R0001", "red fox", "Foxes", "32016R0001", datetime.date(2016, 4, 27))
    ]


def test_two_records_with_one_id_are_both_kept(tmp_path):
    (tmp_path / "a.csv").write_text("id,text\nx,red\nx,blue\n")
    assert rows(supergram.extract(supergram.read(tmp_path)).documents, "document") == ["x~1", "x~2"]


def test_large_collections_are_split_without_changing_the_result(tmp_path, monkeypatch, command):
    (folder := tmp_path / "in").mkdir()
    records = [{"text": f"red fox é {number}"} for number in range(60)]
    lines = "\n".join(map(json.dumps, records)) + "\n{broken\n"
    (folder / "a.jsonl").write_text(lines)
    (folder / "b.jsonl").write_text(lines.replace("red", "grey"), encoding="utf-16")
    pq.write_table(pa.Table.from_pylist([{"text": f"owl {n}"} for n in range(60)]), folder / "c.parquet", 7)
    monkeypatch.setattr(splitting, "SPAN_BYTES", 200)
    corpus = supergram.read(folder)
    assert [
        len(splitting.split(source, supergram.files.systems.LocalFiles())) > 3 for source in corpus.sources
    ] == [
        True,
        False,
        True,
    ]
    assert command("extract", folder, "-o", tmp_path / "out")[0] == 0
    assert_same_tables(supergram.load(tmp_path / "out"), supergram.extract(corpus))
