"""The embedding model of --model. Its libraries are imported only when one is loaded."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from supergram.model.errors import UsageError

Embed = Callable[[list[str]], NDArray[np.floating]]  # A row for each text

_BATCH = 128
_EXAMPLE = "sentence-transformers/all-MiniLM-L6-v2"
# Local workers are threads. They share one model, whose tokenizer is not safe to share.
_LOCK = threading.RLock()


def load_model(model: str) -> Embed:
    """By its name on the Hugging Face Hub, or by the absolute path of its folder."""
    with _LOCK:
        return _loaded(model)


@lru_cache(maxsize=1)
def _loaded(model: str) -> Embed:
    is_folder = os.path.isabs(model)
    if is_folder and not os.path.isdir(model):
        raise UsageError(f"--model {model}: no such folder.")
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise UsageError("--model needs the model extra: pip install '.[model]' in a checkout.") from error
    try:
        with _without_progress_bars():
            embed = _embedding_by(_open(SentenceTransformer, model))
            embed(["term"])
    except Exception as error:  # The hub, the tokenizer and each format of weights have errors of their own.
        problem = (
            "this folder holds no model that sentence-transformers can load"
            if is_folder
            else f"no such folder, and no such model could be had from the Hugging Face Hub. Try {_EXAMPLE}"
        )
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise UsageError(f"--model {model}: {problem}. ({cause})") from error
    return embed


def _open(kind: Callable[..., Any], model: str) -> Any:
    """A copy that was downloaded before comes first: it needs no network, and keeps updates comparable."""
    with suppress(Exception):
        return kind(model, device="cpu", local_files_only=True)
    return kind(model, device="cpu")


def _embedding_by(encoder: Any) -> Embed:
    def embed(texts: list[str]) -> NDArray[np.floating]:
        with _LOCK:
            return encoder.encode(
                texts, batch_size=_BATCH, normalize_embeddings=True, show_progress_bar=False
            )

    return embed


@contextmanager
def _without_progress_bars() -> Iterator[None]:
    from transformers.utils import logging

    were_shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if were_shown:
            logging.enable_progress_bar()
