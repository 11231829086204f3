"""Reads a law in any of the schemas that `national_schemas` describes."""

import re

from lxml import etree

from supergram.legal.structure import Structure
from supergram.reading.citation import Citation, iso_date
from supergram.reading.markup.national_schemas import SCHEMAS, Schema
from supergram.reading.markup.parsing import Element, local_name

_OWN_PREFIX = re.compile(r"\bown:")


def schema_of(root: Element) -> Schema | None:
    named = (schema for schema in SCHEMAS if local_name(root.tag) in schema.roots.split())
    return next((schema for schema in named if _value(root, f"boolean({schema.telling})") == "true"), None)


def read_national(root: Element, schema: Schema) -> tuple[str, Citation]:
    title, act, date, eli = (
        _first(root, paths) for paths in (schema.title, schema.act, schema.date, schema.eli)
    )
    style = next(style for style, test in schema.styles.items() if _value(root, f"boolean({test})") == "true")
    text, tags = schema.dialect.read(root)
    return text, Citation(title, None, eli, iso_date(date), Structure(tags, style, act or title or ""))


def _first(root: Element, paths: tuple[str, ...]) -> str | None:
    return next(filter(None, (_value(root, path) for path in paths)), None)


def _value(root: Element, path: str) -> str:
    """The prefix `own:` is the root's namespace, which a file may lack."""
    namespace = etree.QName(root).namespace
    found = root.xpath(
        f"string({path if namespace else _OWN_PREFIX.sub('', path)})",
        namespaces={"own": namespace or "none", "dc": "http://purl.org/dc/elements/1.1/"},
    )
    return " ".join(found.split())
