"""Markdown, without its markup."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from supergram.model.errors import UnreadableError
from supergram.reading.citation import Citation, iso_date
from supergram.reading.decoding import decode
from supergram.reading.document import Document
from supergram.reading.input_file import InputFile
from supergram.reading.label_styles import opens_item
from supergram.reading.limits import read_whole
from supergram.reading.title_page import cite

_DEEPEST = 100  # The parser recurses, and past this depth it drops text without a word.
_LONGEST_FRONT_MATTER = 100_000
_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?=[\w#\"'][^\n]*[:\n])(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL
)
_TOML_FRONT_MATTER = re.compile(r"\+\+\+\n.*?\n\+\+\+\n", re.DOTALL)
_FOOTNOTE = re.compile(r"^ {0,3}\[\^[^\]\s]{1,50}\]:", re.MULTILINE)
_CALL = re.compile(r"\[\^[^\]\s]{1,50}\]|<sup>[\d*†, ()]{1,9}</sup>")
_HEADING_ATTRIBUTES = re.compile(r" \{#[^{}]*\}$")
_INLINE_MARKUP = re.compile(r"[\\`*_~\[<&\n]")
_NOT_TEXT = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_TAG = re.compile(r"<[/!?]?([a-zA-Z]\w*)[^<>]*>")
_LINE_ENDING_TAG = re.compile(
    r"br|hr|p|div|li|t[dhr]|d[dt]|h[1-6]|blockquote|caption|summary|pre", re.IGNORECASE
)
_SOFT_BREAK = "\r"


def read(file: InputFile) -> Iterator[Document]:
    source = re.sub(r"\r\n?", "\n", decode(read_whole(file.stream)))
    fields, source = _split_front_matter(source)
    blocks = list(_blocks(_CALL.sub("", _FOOTNOTE.sub("\n", source))))
    if not (text := "\n".join(text for _, text in blocks)):
        raise UnreadableError("it holds markup but no text. Check that it is the right file.")
    heading = next((text for tag, text in blocks[:3] if tag == "h1"), None)
    declared = Citation(
        fields.get("title"), fields.get("celex"), fields.get("eli"), iso_date(fields.get("date"))
    )
    yield declared.completed_by(cite(text, heading)).document(text, file)


def _split_front_matter(source: str) -> tuple[dict[str, str], str]:
    if match := _TOML_FRONT_MATTER.match(source, 0, _LONGEST_FRONT_MATTER):
        return {}, source[match.end() :]
    if match := _FRONT_MATTER.match(source, 0, _LONGEST_FRONT_MATTER):
        with suppress(yaml.YAMLError, RecursionError):
            # This loader builds only strings, lists and mappings.
            if isinstance(fields := yaml.load(match[1], yaml.BaseLoader), dict):
                strings = {key.lower(): value for key, value in fields.items() if isinstance(value, str)}
                return strings, source[match.end() :]
    return {}, source


def _blocks(source: str) -> Iterator[tuple[str, str]]:
    """The tag and text of each block."""
    # In a legal text, an indent marks a sub-point and not code.
    parser = (
        MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"]).disable("code")
    )
    references: dict[str, Any] = {}
    tokens: list[Token] = []
    parser.block.parse(source, parser, references, tokens)
    tag = label = ""
    numbers: list[int] = []
    for token in tokens:
        text = ""
        if token.level >= _DEEPEST - 1:
            raise UnreadableError(f"it is nested more than {_DEEPEST} levels deep. Save it as plain text.")
        if token.type == "ordered_list_open":
            numbers.append(0)
        elif token.type == "ordered_list_close":
            numbers.pop()
        elif token.type == "list_item_open" and token.info:
            # Authors either write the true numbers, gaps and all, or "1." throughout.
            numbers[-1] = max(int(token.info), numbers[-1] + 1)
            # Contracts cite the second item of the third as 3.2.
            label += f"{'.'.join(map(str, numbers))}{token.markup * (len(numbers) == 1)} "
        elif token.type == "inline":
            text = _inline(_HEADING_ATTRIBUTES.sub("", token.content), parser, references)
        elif token.type == "html_block":
            text = html.unescape(_without_tags(token.content.replace("\n", " ")))
        elif token.type == "fence":
            text = token.content
        elif token.nesting > 0:
            tag = token.tag
        if text.strip() or (label and token.type == "list_item_close"):
            lines = (" ".join(line.split()) for line in (label + text).split("\n"))
            yield tag, "\n".join(filter(None, lines))
            label = ""


def _inline(content: str, parser: MarkdownIt, references: dict[str, Any]) -> str:
    if not _INLINE_MARKUP.search(content):
        return content
    pieces = []
    for token in parser.inline.parse(content, parser, references, []):
        if token.type in ("text", "text_special", "code_inline"):
            pieces.append(token.content)
        elif token.type == "html_inline":
            pieces.append(_without_tags(token.content))
        elif token.type in ("softbreak", "hardbreak"):
            pieces.append(_SOFT_BREAK if token.type == "softbreak" else "\n")
    lines = "".join(pieces).split(_SOFT_BREAK)
    befores = ["", *lines]
    return "".join(
        ("\n" if opens_item(before, line) else " ") + line
        for before, line in zip(befores, lines, strict=False)
    )


def _without_tags(markup: str) -> str:
    return _TAG.sub(lambda tag: "\n" * bool(_LINE_ENDING_TAG.fullmatch(tag[1])), _NOT_TEXT.sub("", markup))
