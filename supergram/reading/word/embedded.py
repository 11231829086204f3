"""The web pages and texts that a program may put into a DOCX file whole, for Word to convert on opening."""

import codecs
import email
import io
import mimetypes
from contextlib import suppress

from supergram.model.errors import UnreadableError
from supergram.reading.decoding import decode
from supergram.reading.markup.parsing import parse_html, read_markup
from supergram.reading.markup.web_page import read_page

_PAGES = ("text/html", "application/xhtml+xml")
_ARCHIVES = ("message/rfc822", "multipart/related")  # MHT


def embedded_text(data: bytes, path: str, content_type: str) -> str:
    content_type = content_type or mimetypes.guess_type(path)[0] or "of an unknown type"
    if data.startswith(b"{\\rtf"):
        raise UnreadableError("it is RTF.")
    if content_type in _ARCHIVES:
        content_type, data = _first_text(data)
    if content_type in _PAGES:
        return read_page(parse_html(read_markup(io.BytesIO(data))))[0]
    if content_type == "text/plain":
        return decode(data)
    raise UnreadableError(f"it is {content_type}.")


def _first_text(archive: bytes) -> tuple[str, bytes]:
    """The page of a web archive. Its other parts are pictures, styles and running headers."""
    message = email.message_from_bytes(archive.removeprefix(codecs.BOM_UTF8).lstrip())
    for part in message.walk():
        data = part.get_payload(decode=True)
        if (
            "Content-Type" in part
            and part.get_content_type() in (*_PAGES, "text/plain")
            and isinstance(data, bytes)
        ):
            # With a byte order mark, which outranks whatever the page itself declares.
            with suppress(LookupError, UnicodeError):
                data = data.decode(part.get_content_charset("ascii")).encode("utf-8-sig")
            return part.get_content_type(), data
    raise UnreadableError("it is a web archive with no page.")
