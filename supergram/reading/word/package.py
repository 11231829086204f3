"""The XML parts of a DOCX file, within the limits on size and nesting."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator

from lxml import etree

from supergram.errors import DAMAGED, UnreadableError
from supergram.reading.containers import OLE_SIGNATURE, ZIP_ENCRYPTED
from supergram.reading.limits import MARKUP_DEPTH, TOO_DEEP, check_size
from supergram.reading.markup.parsing import Element

_ENCRYPTED = "it is protected by a password. Save a copy without one."
_NOT_WORD = "it is not a Word document. Save it as DOCX, or under its true extension."


def attribute(element: Element, name: str) -> str | None:
    return element.get(f"{element.tag.partition('}')[0]}}}{name}")


def setting(element: Element, *path: str) -> str | None:
    """The `val` of a descendant."""
    found = element.find("/".join(f"{{*}}{step}" for step in path))
    return None if found is None else attribute(found, "val")


class Package:
    def __init__(self, data: bytes) -> None:
        if data.startswith(OLE_SIGNATURE):
            if "EncryptedPackage".encode("utf-16-le") in data:
                raise UnreadableError(_ENCRYPTED)
            raise UnreadableError("it is an old Word file, or has a password. Save it as DOCX without one.")
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except zipfile.BadZipFile:
            raise UnreadableError(DAMAGED if data.startswith(b"PK") else _NOT_WORD) from None
        self._members = {member.filename.lower(): member for member in self._archive.infolist()}
        self._unpacked = 0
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

    def _related(self, part: str) -> dict[str, str]:
        folder, name = posixpath.split(part)
        paths = {}
        for link in self._tree(posixpath.join(folder, "_rels", f"{name}.rels")):
            path = posixpath.normpath(posixpath.join(folder, link.get("Target", "")))
            paths[link.get("Type", "").rpartition("/")[2]] = path.lstrip("/").lower()
        return paths

    def _tree(self, path: str) -> Element:
        root = etree.Element("none")
        for _, element in self._events(path):
            root = element
        return root

    def _events(self, path: str) -> Iterator[tuple[str, Element]]:
        if not (member := self._members.get(path)):
            return
        if member.flag_bits & ZIP_ENCRYPTED:
            raise UnreadableError(_ENCRYPTED)
        # zipfile unpacks no more than the size that a member declares.
        self._unpacked += member.file_size
        check_size(self._unpacked)
        depth = 0
        try:
            with self._archive.open(member) as stream:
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
        except (etree.XMLSyntaxError, zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise UnreadableError(TOO_DEEP if "Excessive depth" in str(error) else DAMAGED) from None
