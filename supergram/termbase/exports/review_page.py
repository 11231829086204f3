"""The review page: the files of `page/` and the result's data, as one file."""

import gzip
import json
import os
import re
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from importlib.resources import files
from typing import Any

from supergram.files.temporary import replacing
from supergram.model.errors import UsageError
from supergram.store.tables import Tables
from supergram.termbase.exports.report_data import best_terms, packs_of

_MOST_TERMS = 50_000
_SCRIPTS = ("dom", "data", "decisions", "filters", "list", "detail", "overview", "app")


def write_report(
    result: Tables, path: str | os.PathLike[str], *, top: int | None = None, contexts: bool = True
) -> int:
    """Write the page with the best `top` terms, and return how many it holds.

    Without `contexts` the page quotes no passage, and so no definition or title either.
    """
    if top is not None and top < 1:
        raise UsageError("--top takes a number of 1 or more.")
    with replacing(path) as stream, ThreadPoolExecutor() as pool:
        terms = best_terms(result, top or _MOST_TERMS)
        packs = [pool.submit(_embedded, name, pack) for name, pack in packs_of(result, terms, contexts)]
        style = _source("style.css")
        script = "\n".join(['"use strict";', *(_source(f"{name}.js") for name in _SCRIPTS)])
        parts = {
            "policy": f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
            "img-src data:; base-uri 'none'; form-action 'none'",
            "style": f"<style>{style}</style>",
            "data": "\n".join(pack.result() for pack in packs),
            "script": f"<script>{script}</script>",
        }
        stream.write(re.sub(r"<!-- (\w+) -->", lambda slot: parts[slot[1]], _source("index.html")).encode())
    return len(terms)


def _embedded(name: str, pack: Any) -> str:
    """In base64, so that nothing in a document can be taken for markup."""
    text = json.dumps(pack, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    packed = b64encode(gzip.compress(text.encode(errors="replace"), 5, mtime=0)).decode()
    return f'<script type="application/gzip" id="pack-{name}">{packed}</script>'


def _source(name: str) -> str:
    return (files("supergram.termbase.exports") / "page" / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
