"""The XML parts of a DOCX file, within the limits on size and nesting."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import BinaryIO, cast
from urllib.parse import unquote

from lxml import etree

from supergram.model.errors import DAMAGED, UnreadableError
from supergram.reading.containers import OLE_SIGNATURE, ZIP_ENCRYPTED
from supergram.reading.limits import (
    CONTAINER_DEPTH,
    MARKUP_DEPTH,
    TOO_DEEP,
    WHOLE_BYTES,
    check_size,
    read_whole,
)
from supergram.reading.markup.parsing import Element

_ENCRYPTED = "it is protected by a password. Save a copy without one."
_NOT_WORD = "it is not a Word document. Save it as DOCX, or under its true extension."


def attribute(element: Element, name: str) -> str | None:
    return element.get(f"{element.tag.partition('}')[0]}}}{name}")


def find(element: Element, *path: str) -> Element | None:
    return element.find("/".join(f"{{*}}{step}" for step in path))


def setting(element: Element, *path: str) -> str | None:
    """The `val` of a descendant."""
    found = find(element, *path)
    return None if found is None else attribute(found, "val")


def is_on(value: str | None) -> bool:
    """Of a switch that is there. It needs no value to be on."""
    return value not in ("0", "false", "off")


class Package:
    """A document that is embedded in an `outer` one counts towards that one's limit on size."""

    def __init__(self, data: bytes, outer: "Package | None" = None) -> None:
        self._depth: int = outer._depth + 1 if outer else 0
        self._outermost: Package = outer._outermost if outer else self
        if self._depth > CONTAINER_DEPTH:
            raise UnreadableError(f"it is embedded more than {CONTAINER_DEPTH} levels deep.")
        if data.startswith(OLE_SIGNATURE):
            if "EncryptedPackage".encode("utf-16-le") in data:
                raise UnreadableError(_ENCRYPTED)
            raise UnreadableError("it is an old Word file, or has a password. Save it as DOCX without one.")
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except zipfile.BadZipFile:
            raise UnreadableError(DAMAGED if data.startswith(b"PK") else _NOT_WORD) from None
        self._members = {member.filename.lower(): member for member in self._archive.infolist()}
        self._unpacked: int = 0
        self._targets: dict[tuple[str, str | None], str] = {}
        self._parts = self._related("")
        main = self._parts.setdefault("officeDocument", "word/document.xml")
        if main not in self._members or main.startswith(("xl/", "ppt/")):
            raise UnreadableError(_NOT_WORD)
        self._parts = self._related(main) | self._parts

    def tree(self, kind: str) -> Element:
        """A whole part, or an empty element if there is none of that kind."""
        return self._tree(self._parts.get(kind, ""))

    def events(self, kind: str) -> Iterator[tuple[str, Element]]:
        """The start and end of each element of a part."""
        return self._events(self._parts.get(kind, ""))

    def target(self, kind: str, link: str) -> str:
        """The path that a part's link leads to, or the link's own id if it leads nowhere."""
        return self._targets.get((self._parts[kind], link), link)

    def content(self, path: str) -> bytes:
        if path not in self._members:
            raise UnreadableError("it is not in the file.")
        with self._opened(self._members[path]) as stream:
            return read_whole(stream)

    def content_type(self, path: str) -> str:
        return self._types.get(f"/{path}") or self._types.get(path.rpartition(".")[2], "")

    @property
    def is_too_large(self) -> bool:
        return self._outermost._unpacked > WHOLE_BYTES

    @cached_property
    def _types(self) -> dict[str, str]:
        return {
            one.get("PartName", one.get("Extension", "")).lower(): one.get("ContentType", "").lower()
            for one in self._tree("[content_types].xml")
        }

    def _related(self, part: str) -> dict[str, str]:
        folder, name = posixpath.split(part)
        paths = {}
        for link in self._tree(posixpath.join(folder, "_rels", f"{name}.rels")):
            path = posixpath.normpath(posixpath.join(folder, link.get("Target", "")))
            path = path.lstrip("/").lower()
            path = path if path in self._members else unquote(path)
            paths[link.get("Type", "").rpartition("/")[2]] = self._targets[part, link.get("Id")] = path
        return paths

    def _tree(self, path: str) -> Element:
        root = etree.Element("none")
        for _, element in self._events(path):
            root = element
        return root

    def _events(self, path: str) -> Iterator[tuple[str, Element]]:
        if not (member := self._members.get(path)):
            return
        depth = 0
        with self._opened(member) as stream:
            for event, element in etree.iterparse(
                stream,
                events=("start", "end"),
                resolve_entities=False,
                remove_comments=True,
                remove_pis=True,
                huge_tree=True,
            ):
                depth += 1 if event == "start" else -1
                if depth > MARKUP_DEPTH:
                    raise UnreadableError(TOO_DEEP)
                yield event, element

    @contextmanager
    def _opened(self, member: zipfile.ZipInfo) -> Iterator[BinaryIO]:
        if member.flag_bits & ZIP_ENCRYPTED:
            raise UnreadableError(_ENCRYPTED)
        # zipfile unpacks no more than the size that a member declares.
        self._outermost._unpacked += member.file_size
        check_size(self._outermost._unpacked)
        try:
            with self._archive.open(member) as stream:
                yield cast(BinaryIO, stream)
        except (etree.XMLSyntaxError, zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise UnreadableError(TOO_DEEP if "Excessive depth" in str(error) else DAMAGED) from None
