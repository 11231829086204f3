import math
import shutil
import subprocess
import sys
import zlib
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pyarrow as pa
import pytest
from apache_beam.options.pipeline_options import PipelineOptions

import supergram
from pipeline.runners.dataflow import check_model
from supergram.methods.blend import embedding
from supergram.methods.blend.meaning import meaning, second_opinion
from supergram.model.reasons import explain
from tests.conftest import ROOT, SAMPLE
from tests.tables import assert_same_tables, by_term, extract_on_beam, rows

NAME = "someone/bag-of-words"


class BagOfWords:
    """Stands in for SentenceTransformer. It loads NAME, and a folder that has a config.json."""

    def __init__(self, model, **_):
        if model != NAME and not Path(model, "config.json").exists():
            raise OSError("Nothing there.\nMore advice.")

    def encode(self, texts, **_):
        vectors = np.zeros((len(texts), 64), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            vector[[zlib.crc32(word.encode()) % 64 for word in text.lower().split()]] = 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.fixture(autouse=True)
def _forget_models():
    yield
    embedding._loaded.cache_clear()


@pytest.fixture
def fake_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", Mock(SentenceTransformer=BagOfWords))
    monkeypatch.setitem(sys.modules, "transformers.utils", Mock())


def added(log_odds, sure=(), lists=None):
    texts = list(log_odds)
    by_list = lists or [np.arange(len(texts))]
    found = meaning(NAME, pa.array(texts), np.array([*log_odds.values()]), by_list, np.isin(texts, sure))
    return dict(zip(texts, found.tolist(), strict=True))


def meanings(result):
    return {term: reasons["meaning"] for term, reasons in by_term(result, "reasons").items()}


FIELD = {f"seed {n}": 1.0 for n in range(20)} | {f"other {n}": -3.0 for n in range(20)}


def test_a_term_rises_with_those_that_mean_the_like(fake_extra):
    found = added(FIELD | {"seed lot": -1.0, "other matter": -1.0, "seed of": -9.0})
    assert found["seed lot"] > 0.5
    assert found["other matter"] < -0.5
    assert found["seed of"] == 0


def test_defined_terms_and_long_terms_lose_nothing(fake_extra):
    found = added(FIELD | {"other party": 1.0, "other assets held for sale": 1.0}, sure=["other party"])
    assert (found["other party"], found["other assets held for sale"]) == (0, 0)


def test_a_short_list_or_an_even_one_is_left_alone(fake_extra):
    assert set(added({"seed lot": 2.0, "other matter": -2.0}).values()) == {0}
    assert set(added(dict.fromkeys(FIELD, 0.5)).values()) == {0}
    assert added({}, lists=[np.zeros(0, int)]) == {}


def test_a_list_depends_on_no_other_list_and_on_no_order(fake_extra):
    both = dict(reversed(FIELD.items())) | {f"other thing {n}": float(n) for n in range(40)}
    assert added(both, lists=[np.arange(40), np.arange(40, 80)]).items() >= added(FIELD).items()


def test_the_second_opinion_is_a_ridge_regression_without_the_row():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(40, 5))
    target = vectors[:, 0] + random.normal(size=40)
    x, y = vectors - vectors.mean(axis=0), target - target.mean()
    ridge, plain = 10 * (x**2).sum() / 5 * np.eye(5), []
    for row in range(40):
        others, known = np.delete(x, row, axis=0), np.delete(y, row)
        plain.append(x[row] @ np.linalg.solve(others.T @ others + ridge, others.T @ known))
    expected = (plain - np.mean(plain)) / np.std(plain) * np.corrcoef(plain, y)[0, 1]
    assert second_opinion(vectors, target) == pytest.approx(expected)


def test_it_is_a_reason_like_the_others(fake_extra):
    result = supergram.extract(supergram.read(SAMPLE), model=NAME)
    assert min(meanings(result).values()) < 0 < max(meanings(result).values())
    for score, reasons in rows(result.terms, "score", "reasons"):
        assert math.log(score / (1 - score)) == pytest.approx(sum(reasons.values()), abs=0.07)
    assert explain({"meaning": 0.5}) == [(0.5, "its meaning is close to that of the best terms")]
    assert explain({"meaning": None}) == []


def test_without_the_option_it_is_0_and_nothing_is_imported():
    program = f"""
import sys, supergram
reasons = supergram.extract(supergram.read({str(SAMPLE)!r})).terms["reasons"].to_pylist()
assert {{one["meaning"] for one in reasons}} == {{0}}
assert not {{"huggingface_hub", "sentence_transformers", "torch"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True, cwd=ROOT)


@pytest.mark.parametrize("scope", ["corpus", "document"])
def test_beam_gives_the_tables_of_the_library(fake_extra, tmp_path, scope):
    lines = SAMPLE.read_text(encoding="utf-8").splitlines()
    texts = [supergram.Document("\n".join(lines[at : at + 60]), f"part {at}") for at in (0, 60, 120)]
    options = {"model": NAME, "scope": scope}
    on_beam = extract_on_beam(texts, str(tmp_path / "out"), 2, batch_size=2000, **options)
    assert_same_tables(on_beam, supergram.extract(texts, **options))


def test_an_update_keeps_the_model_until_it_is_dropped(fake_extra, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine").mkdir()
    Path("mine/config.json").write_text("{}")
    Path("new.txt").write_text("The seed steward signs for the borrower.")
    assert command("extract", SAMPLE, "-o", "out", "--model", "mine")[0] == 0
    assert command("update", "new.txt", "-o", "out")[0] == 0
    result = supergram.load("out")
    assert result.run["settings"]["model"] == str(tmp_path / "mine")
    assert result.terms == supergram.extract(supergram.read(SAMPLE, "new.txt"), model=Path("mine")).terms

    shutil.rmtree("mine")
    embedding._loaded.cache_clear()
    assert len(result.annotate("The seed steward signs."))
    assert "mine: no such folder" in command("update", "-o", "out")[2]
    assert command("update", "-o", "out", "--model", "")[0] == 0
    assert set(meanings(supergram.load("out")).values()) == {0}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "./missing"], "missing: no such folder."),
        (
            ["--model", "."],
            "this folder holds no model that sentence-transformers can load. (Nothing there.)",
        ),
        (["--model", "someone/else"], "someone/else: no such folder, and no such model could be had"),
        (["--model", NAME, "--method", "cps2"], "--method cps2 does not use --model. It is for blend."),
    ],
)
def test_a_bad_model_fails_before_any_work(fake_extra, command, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    status, _, messages = command("extract", SAMPLE, "-o", "out", *options)
    assert (status, message in messages, Path("out").exists()) == (2, True, False)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(supergram.SupergramError, match="--model needs the model extra"):
        supergram.extract(["seed"], model=NAME)


def test_dataflow_needs_an_image_for_it():
    flags = ["--runner", "DataflowRunner"]
    check_model(PipelineOptions([*flags, "--sdk_container_image", "image"]), NAME)
    with pytest.raises(supergram.SupergramError, match="--model needs --sdk_container_image"):
        check_model(PipelineOptions(flags), NAME)


def test_a_real_model_loads_from_a_folder(tmp_path):
    pytest.importorskip("sentence_transformers", reason="needs the model extra")
    from transformers import BertConfig, BertModel, BertTokenizer, set_seed

    words = sorted(set(SAMPLE.read_text(encoding="utf-8").lower().split()))
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    (tmp_path / "vocab.txt").write_text("\n".join(vocabulary), encoding="utf-8")
    BertTokenizer.from_pretrained(tmp_path).save_pretrained(tmp_path)
    set_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(tmp_path)
    assert any(meanings(supergram.extract(supergram.read(SAMPLE), model=tmp_path)).values())
