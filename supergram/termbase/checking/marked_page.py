"""The drafts as one offline page, with each finding marked and listed beside its line. It has no script."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from html import escape

from supergram.files.temporary import replacing
from supergram.model.finding import Finding
from supergram.termbase.checking.linter import Checked
from supergram.termbase.exports.review_page import content_hash, page_source


def write_page(checked: Checked, path: str | os.PathLike[str]) -> None:
    style = page_source("style.css") + page_source("check.css")
    policy = f"default-src 'none'; style-src {content_hash(style)}"
    numbered = defaultdict(list)
    for number, one in enumerate(checked.findings):
        numbered[one.document].append((number, one))
    counts = Counter(one.kind for one in checked.findings)
    summary = " · ".join(f"{count:,} {kind}" for kind, count in counts.items()) or "No findings"
    links = (
        f'<li>{_tag(one)} <a class="link" href="#f{number}">{escape(one.term)}</a> '
        f'<span class="soft">{escape(", ".join(filter(None, (one.document, one.provision))))}</span></li>'
        for number, one in enumerate(checked.findings)
    )
    unread = (
        f"<p>Not checked: {escape(row['source'])}: {escape(row['reason'])}</p>"
        for row in checked.rejected.to_pylist()
    )
    page = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        f"<title>Term check · Supergram</title>\n<style>{style}</style>\n</head>",
        f'<body><main class="sheet"><section class="card"><h3>{summary}</h3>',
        *unread,
        "<ol>",
        *links,
        "</ol></section>",
        *(piece for name, text in checked.texts.items() for piece in _document(name, text, numbered[name])),
        "</main></body></html>",
    ]
    with replacing(path) as stream:
        stream.write("\n".join(page).encode(errors="replace"))


def _document(name: str, text: str, findings: list[tuple[int, Finding]]) -> Iterator[str]:
    yield f'<section class="card"><h2>{escape(name)}</h2>'
    waiting = findings[::-1]
    for line in re.finditer(r"[^\n]+", text):
        pieces, notes, done = [], [], line.start()
        while waiting and waiting[-1][1].start < line.end():
            number, one = waiting.pop()
            start, end = max(one.start, done), max(min(one.end, line.end()), done)
            pieces += [escape(text[done:start]), f'<mark id="f{number}">{escape(text[start:end])}</mark>']
            notes.append(f"<p>{_tag(one)} {escape(one.message)}</p>")
            done = end
        quoted = "".join(pieces) + escape(text[done : line.end()])
        yield f'<div class="line"><blockquote>{quoted}</blockquote><aside>{"".join(notes)}</aside></div>'
    yield "</section>"


def _tag(finding: Finding) -> str:
    return f'<span class="tag conflict">{finding.kind}</span>'
