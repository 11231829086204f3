"""MediaWiki XML dumps, streamed: one document an article."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from supergram.model.errors import UnreadableError
from supergram.model.rejection import Rejection
from supergram.reading.document import Document
from supergram.reading.input_file import InputFile
from supergram.reading.limits import MARKUP_DEPTH, check_size
from supergram.reading.wikitext import HIDDEN_NAMESPACES, plain_text

_BLOCK_BYTES = 1 << 18
_FILE_AND_CATEGORY_KEYS = ("6", "14")
_PAGE_FIELDS = ("title", "ns", "id", "redirect")
_REVISION_FIELDS = ("timestamp", "model", "text")
_REDIRECT = re.compile(r"\s*#redirect\s*:?\s*\[\[", re.IGNORECASE)


def read(file: InputFile) -> Iterator[Document | Rejection]:
    dump, found_any = _Dump(file.source), False
    while True:
        block = file.stream.read(_BLOCK_BYTES)
        try:
            dump.feed(block)
        except expat.ExpatError as error:
            yield from dump.take_articles()
            raise UnreadableError(
                f"the dump is cut short or damaged at line {error.lineno}. Download it again."
            ) from error
        for article in dump.take_articles():
            found_any = True
            yield article
        if not block:
            break
    if not found_any:
        raise UnreadableError("the dump holds no article with text. Use a pages-articles dump.")


class _Dump:
    """Builds no tree, and keeps one revision of a page, so that dumps with full history fit in memory."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._articles: list[Document] = []
        self._namespaces: dict[str, str] = {}
        self._key = ""
        self._page: dict[str, str] = {}
        self._revision: dict[str, str] = {}
        self._path = [""]
        self._pieces: list[str] = []
        self._bytes_since_tag = 0
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._pieces.append
        self._parser.EntityDeclHandler = _refuse_entity

    def feed(self, block: bytes) -> None:
        """An empty block ends the dump."""
        self._bytes_since_tag += len(block)
        check_size(self._bytes_since_tag)
        self._parser.Parse(block, not block)

    def take_articles(self) -> list[Document]:
        articles, self._articles = self._articles, []
        return articles

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._path) > MARKUP_DEPTH:
            raise UnreadableError(f"its elements nest more than {MARKUP_DEPTH} deep. Export it again.")
        self._path.append(name)
        self._key = attributes.get("key", "")
        self._pieces.clear()
        self._bytes_since_tag = 0

    def _end(self, name: str) -> None:
        self._path.pop()
        parent = self._path[-1]
        if parent == "revision" and name in _REVISION_FIELDS:
            self._revision[name] = "".join(self._pieces)
        elif parent == "page" and name in _PAGE_FIELDS:
            self._page[name] = "".join(self._pieces).strip()
        elif name == "revision":
            if self._revision.get("timestamp", "") >= self._page.get("timestamp", ""):
                self._page |= {"text": "", **self._revision}
            self._revision = {}
        elif name == "page":
            self._add_page(self._page)
            self._page = {}
        elif name == "namespace":
            self._namespaces[self._key] = "".join(self._pieces).lower()

    def _add_page(self, page: dict[str, str]) -> None:
        if not self._is_article(page):
            return
        local_names = {self._namespaces.get(key) or "file" for key in _FILE_AND_CATEGORY_KEYS}
        if text := plain_text(page.get("text", ""), HIDDEN_NAMESPACES | local_names):
            title = page.get("title")
            self._articles.append(Document(text, page.get("id") or title, self._source, title))

    def _is_article(self, page: dict[str, str]) -> bool:
        if "redirect" in page or _REDIRECT.match(page.get("text", "")):
            return False
        if "ns" in page:
            return page["ns"] == "0" and page.get("model", "wikitext") == "wikitext"
        # Older dumps give the namespace only in the title.
        prefix, colon, _ = page.get("title", "").lower().partition(":")
        return not (colon and prefix in self._namespaces.values())


def _refuse_entity(*_: object) -> None:
    raise UnreadableError("it declares XML entities, which no MediaWiki dump does. Export it again.")
