"""Translation memories, and tables with a column for each language."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import supergram
from supergram.reading.memories import sides

UNITS = [
    ("The wool merchant shall keep a ledger.", "Le marchand de laine tient un cahier."),
    ("A toll is paid by the wool merchant.", "Un péage est versé par le marchand de laine."),
]
SIDES = {"en": "\n".join(en for en, _ in UNITS), "fr": "\n".join(fr for _, fr in UNITS)}


def tmx(units=UNITS, codes=("en-GB", "FR-fr"), attribute="xml:lang"):
    body = "".join(
        '<tu><prop type="x-client">Acme</prop><note>Check this</note>'
        + "".join(
            f'<tuv {attribute}="{code}"><seg>{text}</seg></tuv>'
            for code, text in zip(codes, unit, strict=True)
        )
        + "</tu>"
        for unit in units
    )
    return (
        f'<?xml version="1.0"?>\n<tmx version="1.4"><header srclang="{codes[0]}"/><body>{body}</body></tmx>'
    )


def xliff_1(body, target="fr"):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">'
        f'<file source-language="en" target-language="{target}"><body>{body}</body></file></xliff>'
    )


def plain_units(units):
    return "".join(f"<trans-unit><source>{a}</source><target>{b}</target></trans-unit>" for a, b in units)


def texts_of(path):
    return {document.id.rpartition(":")[2]: document.text for document in supergram.read(path)}


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.tmx", tmx(), "utf-8"),
        ("a.TMX", tmx(attribute="lang"), "utf-16"),
        ("a.xml", tmx(), "utf-16"),
        ("a.tmx", tmx().replace("wool merchant", "wool&#x1E;merchant"), "utf-8-sig"),
        ("a.tmx", tmx().replace("The wool", '<bpt>&lt;b font="Arial"&gt;</bpt>The<ph>br</ph>wool'), "utf-8"),
        ("a.mqxliff", xliff_1(plain_units(UNITS)), "utf-8"),
        (
            "a.sdlxliff",
            xliff_1(
                "<trans-unit><source>All</source><seg-source>"
                + " ".join(f'<mrk mtype="seg" mid="{at}">{en}</mrk>' for at, (en, _) in enumerate(UNITS))
                + '</seg-source><target><mrk mtype="seg" mid="0"><mrk mtype="x-sdl-deleted">Non </mrk>'
                + f'{UNITS[0][1]}</mrk><g><mrk mtype="seg" mid="1">{UNITS[1][1]}</mrk></g></target>'
                + '<alt-trans><target>Autre</target></alt-trans></trans-unit>'
                + '<trans-unit translate="no"><source>printf</source></trans-unit>'
            ),
            "utf-8",
        ),
        (
            "a.xlf",
            '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="fr"><file><unit>'
            + "<originalData><data>Arial</data></originalData>"
            + "".join(
                f"<segment><source><pc>{a}</pc></source><target>{b}</target></segment>" for a, b in UNITS
            )
            + "</unit></file></xliff>",
            "utf-8",
        ),
        ("a.tsv", "en\tfr\n" + "\n".join(map("\t".join, UNITS)), "utf-8"),
        ("a.csv", "Texts\n\nid;English;FR-ca\n" + "\n".join(f"1;{a};{b}" for a, b in UNITS), "utf-16"),
    ],
)  # fmt: skip
def test_each_language_is_a_text_without_codes_or_metadata(tmp_path, name, content, encoding):
    (path := tmp_path / name).write_text(content, encoding=encoding)
    assert texts_of(path) == SIDES


def test_parquet_with_a_column_for_each_language(tmp_path):
    pq.write_table(pa.table(list(zip(*UNITS, strict=True)), ["en", "fr"]), path := tmp_path / "a.parquet")
    assert texts_of(path) == SIDES


def test_what_was_never_translated_leaves_its_line_empty(tmp_path):
    (path := tmp_path / "a.xlf").write_text(xliff_1(plain_units([("Wool", ""), ("Toll", "Toll"), *UNITS])))
    assert texts_of(path) == {"en": f"Wool\nToll\n{SIDES['en']}", "fr": f"\n\n{SIDES['fr']}"}
    assert supergram.extract(supergram.read(path)).alignments["start"].to_pylist() == [10, 49]


def test_codes_are_believed_and_a_foreign_one_is_reported(tmp_path):
    (path := tmp_path / "a.tmx").write_text(
        tmx([("Menu", "Table", "Меню файла")], ("en", "fr", "ru")), "utf-8"
    )
    result = supergram.extract(supergram.read(path))
    assert result.terms.select(["language", "term"]).to_pylist()[-1] == {"language": "fr", "term": "Table"}
    assert result.rejected["reason"][0].as_py().startswith("a.tmx:ru, probably Russian")


def test_one_language_of_a_memory_can_be_asked_for(tmp_path):
    (path := tmp_path / "a.tmx").write_text(tmx(), "utf-8")
    result = supergram.extract(supergram.read(path), language="fr")
    assert result.documents["document"].to_pylist() == ["a.tmx:fr"]
    assert result.set_aside["document"].to_pylist() == ["a.tmx:en"]


def test_a_long_memory_is_cut_alike_in_each_language(tmp_path, monkeypatch):
    monkeypatch.setattr(sides, "_MOST_CHARACTERS", 10)
    (path := tmp_path / "a.tmx").write_text(tmx(), "utf-8")
    aligned = supergram.extract(supergram.read(path)).alignments
    assert aligned["document"].to_pylist() == ["a.tmx:2:en", "a.tmx:en"]
    assert aligned["other_document"].to_pylist() == ["a.tmx:2:fr", "a.tmx:fr"]


def test_a_memory_that_breaks_off_keeps_its_whole_units(tmp_path):
    (path := tmp_path / "a.tmx").write_text(tmx()[:-40], "utf-8")
    result = supergram.extract(supergram.read(path))
    assert result.documents["text"].to_pylist() == list(UNITS[0])
    assert "cut short" in result.rejected["reason"][0].as_py()


def test_a_memory_never_opens_another_file(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden words")
    entity = f'<!DOCTYPE tmx [<!ENTITY far SYSTEM "{secret.as_uri()}">]><tmx'
    (path := tmp_path / "a.tmx").write_text(tmx().replace("<tmx", entity).replace("ledger", "&far;"), "utf-8")
    assert "hidden" not in "".join(document.text for document in supergram.read(path))


def test_two_files_with_one_source_both_pair_with_it(tmp_path):
    german = [
        (UNITS[0][0], "Der Wollhändler führt ein Heft."),
        (UNITS[1][0], "Eine Maut zahlt der Wollhändler."),
    ]
    (tmp_path / "fr.xlf").write_text(xliff_1(plain_units(UNITS)), "utf-8")
    (tmp_path / "de.xlf").write_text(xliff_1(plain_units(german), "de"), "utf-8")
    result = supergram.extract(supergram.read(tmp_path))
    assert len(result.set_aside) == 1
    assert [
        (row["other_language"], row["equivalent"])
        for row in result.equivalents.to_pylist()
        if (row["term"], row["rank"]) == ("wool merchant", 1)
    ] == [("de", "Wollhändler"), ("fr", "marchand de laine")]
