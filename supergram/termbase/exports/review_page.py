"""The review page: the files of `page/` and the result's data, as one file."""

import gzip
import json
import re
from base64 import b64encode
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from importlib.resources import files
from typing import Any

from supergram.files.temporary import replacing
from supergram.methods.decisions import Path, read_decisions
from supergram.model.errors import UsageError
from supergram.store.tables import Tables
from supergram.termbase.exports.report_data import best_terms, packs_of

_MOST_TERMS = 50_000
_SCRIPTS = (
    *("dom", "data", "records", "decision_file", "storage", "mirror", "decisions", "loading", "filters"),
    *("ranking", "list", "definitions", "translations", "detail", "editing", "ledger", "abbreviations"),
    *("overview", "nesting", "navigation", "keys", "app"),
)


def write_report(
    result: Tables,
    path: Path,
    *,
    top: int | None = None,
    contexts: bool = True,
    decisions: Path | Iterable[Path] | None = None,
) -> int:
    """Write the page with the best `top` terms, and return how many it holds.

    Without `contexts` the page quotes no passage, and so no definition, note or title either.
    The page merges `decisions` with those that the browser has.
    """
    if top is not None and top < 1:
        raise UsageError("--top takes a number of 1 or more.")
    decided = read_decisions(decisions, result.run["settings"]["method"]) if decisions else []
    with replacing(path) as stream, ThreadPoolExecutor() as pool:
        terms = best_terms(result, top or _MOST_TERMS)
        packs = [pool.submit(_embedded, *pack) for pack in packs_of(result, terms, contexts, decided)]
        style = page_source("style.css")
        # The learner has an element of its own, whose text the page hands to a worker.
        learner, script = _joined(["learning"]), _joined(_SCRIPTS)
        parts = {
            "policy": f"default-src 'none'; script-src {content_hash(learner)} {content_hash(script)}; "
            "worker-src blob:; "
            f"style-src {content_hash(style)}; img-src data:; base-uri 'none'; form-action 'none'",
            "style": f"<style>{style}</style>",
            "data": "\n".join(pack.result() for pack in packs),
            "script": f'<script id="learning">{learner}</script>\n<script>{script}</script>',
        }
        stream.write(
            re.sub(r"<!-- (\w+) -->", lambda slot: parts[slot[1]], page_source("index.html")).encode()
        )
    return len(terms)


def _joined(scripts: Iterable[str]) -> str:
    return "\n".join(['"use strict";', *(page_source(f"{name}.js") for name in scripts)])


def _embedded(name: str, pack: Any) -> str:
    """In base64, so that nothing in a document can be taken for markup."""
    text = json.dumps(pack, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    packed = b64encode(gzip.compress(text.encode(errors="replace"), 5, mtime=0)).decode()
    return f'<script type="application/gzip" id="pack-{name}">{packed}</script>'


def page_source(name: str) -> str:
    return (files("supergram.termbase.exports") / "page" / name).read_text(encoding="utf-8")


def content_hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
