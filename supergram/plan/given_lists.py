"""The options that give words, terms or texts, each as a path or as the things themselves."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from supergram.files.systems import is_remote
from supergram.methods import METHODS
from supergram.model.arguments import items_of, strings_of, wrong_type
from supergram.model.decision import ACCEPTED, REJECTED
from supergram.model.errors import UsageError
from supergram.model.settings import DEFAULT_METHOD, IN_MEMORY, Reference
from supergram.model.user_terms import ANY_LANGUAGE, UserTerms
from supergram.reading.document import Document
from supergram.reading.term_lists import is_language_code, read_list_rows
from supergram.reading.word_lists import read_word_list

_WANTED = "a path, a list of strings, or a dict from language codes to lists"


def words_from(given: Any, name: str) -> tuple[str, ...]:
    listed = read_word_list(given) if isinstance(given, str | os.PathLike) else given
    return strings_of(listed, name, "a path or a list of strings")


def user_terms_from(given: Any, name: str, method: str) -> UserTerms:
    """Decisions serve as either list: the rejected terms are excluded, and the accepted ones known."""
    if isinstance(given, UserTerms):
        return given
    if isinstance(given, str | os.PathLike):
        given = _read([given], name, method)
    elif isinstance(given, list | tuple) and given and all(isinstance(one, os.PathLike) for one in given):
        given = _read(given, name, method)
    lists = given if isinstance(given, Mapping) else {ANY_LANGUAGE: given}
    for code in lists:
        if not isinstance(code, str) or not is_language_code(code):
            raise wrong_type(f"Each key of {name}", "a language code such as fr", code)
    pairs = ((code, strings_of(lists[code], name, _WANTED)) for code in sorted(lists))
    return UserTerms(tuple(pair for pair in pairs if pair[1]))


def _read(paths: Iterable[str | os.PathLike[str]], name: str, method: str) -> dict[str, list[str]]:
    wanted, decided = [], []
    for path in paths:
        rows = read_list_rows(path)
        if all(row.decision is not None for row in rows):
            decided += [(os.fspath(path), row) for row in rows]
        else:  # A term base, which may deprecate some of its terms.
            wanted += [row for row in rows if row.decision is None or name == "exclude"]
    if decided:
        from supergram.methods.decisions import merged

        decision = REJECTED if name == "exclude" else ACCEPTED
        wanted += [
            row
            for row in merged(decided, method if method in METHODS else DEFAULT_METHOD)
            if row.decision == decision
        ]
    lists: dict[str, list[str]] = defaultdict(list)
    for row in wanted:
        lists[row.language or ANY_LANGUAGE] += {row.term, row.term if name == "exclude" else row.spelling}
    return lists


def references_from(given: Any) -> tuple[Reference, ...]:
    """A path, a Result or what `read` returns, or a list of those and of lists of texts."""
    is_several = isinstance(given, list | tuple) and not isinstance(given, Reference)
    return tuple(map(_reference, given if is_several else [given]))


def _reference(given: Any) -> Reference:
    if isinstance(given, Reference):
        return given
    if isinstance(given, str | os.PathLike):
        path = str(given)
        return Reference(path if is_remote(path) or path == IN_MEMORY else os.path.abspath(path))
    if isinstance(given, Document):
        raise UsageError("A reference of texts goes in a list of its own: reference=[[text, text]].")
    listed = given.documents["text"] if hasattr(type(given), "documents") else given
    items = items_of(listed, "A reference", "a path, a Result or a list of texts")
    texts = tuple(item.text if isinstance(item, Document) else item for item in items)
    for text in texts:
        if not isinstance(text, str):
            raise wrong_type("A text of the reference", "a string or a Document of one", text)
    return Reference(IN_MEMORY, texts)
