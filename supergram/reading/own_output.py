"""Knows the files that Supergram writes by how they start, so that they are not read back as documents.

When a writer changes, add its new start and keep the old one: users still have those files.
"""

import re
import zlib

START_BYTES = 8192

_TEXTS = {
    "review page": r"<!doctype html>\s*<html lang=\"en\">\s*<head>\s*(?:<meta [^>]*>\s*)+"
    r"<title>Term (?:review|check) · Supergram</title>",
    "findings": r'\[\s*\{\s*"kind": "\w+",\s*"term": ',
    "decisions": r"term,language,decision(?:,use_instead,|\r?\n)",
    "CSV": r"term,language,status,variants,abbreviation,stands for,definition,definition source,context,",
    "TBX": r"<\?xml[^>]*>\s*(?:<!DOCTYPE[^>]*>\s*)?<(?:martif|tbx) [^>]*>\s*<\w+Header>\s*<fileDesc>\s*"
    r"<sourceDesc>\s*<p>Extracted by Supergram</p>",
    "SKOS": r"@prefix skos: \S+ \.\s+@prefix : <urn:supergram:> \.",
    "rules": r'\{\s*"format_version": \d+,\s*"rules": \[\s*(?:\]\s*\}\s*\Z|\{\s*"conditions": \[)',
    "train's figures": r"[\d,]+ of [\d,]+ candidates are listed terms\. Saved [\d,]+ rules? in ",
    "evaluate's figures": r"[\d,]+ strings? listed, [\d,]+ accepted\. The list holds [\d,]+ of [\d,]+ gold ",
    "evaluate's JSON": r'\{"precision_at_100": [^,]+, "precision_at_500": [^,]+, "average_precision": ',
}
# Matplotlib at the plot's size. Another chart of that size is no loss, since pictures are never read.
_PICTURES = {
    "PNG": rb"\x89PNG\r\n.{6}IHDR\0\0\x04\xb0\0\0\x02\xa3.{13}tEXtSoftware\0Matplotlib",
    "SVG": rb'<\?xml[^>]*>\s*<!DOCTYPE svg[^>]*>\s*<svg [^>]*viewBox="0 0 576 324".{0,600}>Matplotlib v',
}
_STARTS = re.compile(
    b"|".join([f"(?:\ufeff)?(?:{'|'.join(_TEXTS.values())})".encode(), *_PICTURES.values()]), re.DOTALL
)

# A workbook's strings come last, so it is known by the widths of its first columns.
_SHEET = re.compile(rb"PK\x03\x04.*?\x18\0\0\0xl/worksheets/sheet1\.xml", re.DOTALL)
_WIDTHS = [b"%d" % width for width in (36, 10, 21, 26, 14, 22, 70, 36, 70, 36, 11, 12, 8)]

_PLOT_PAGE = re.compile(rb"%PDF-.*?/MediaBox \[ 0 0 576 324 \].*?stream\n", re.DOTALL)
_AXIS_LABEL = b"stringsfromthetopofthelist"


def is_own_output(start: bytes) -> bool:
    """Whether Supergram wrote the file whose first `START_BYTES` bytes these are."""
    start = start[:START_BYTES]
    if sheet := _SHEET.match(start):
        columns = _inflated(start[sheet.end() :], -zlib.MAX_WBITS)
        return re.findall(rb'<col [^>]*width="(\d+)\.7109375"', columns)[: len(_WIDTHS)] == _WIDTHS
    if page := _PLOT_PAGE.match(start):
        # Kerning cuts a label into several strings, each in brackets.
        strings = re.findall(rb"\((?:\\.|[^\\)])*\)", _inflated(start[page.end() :], zlib.MAX_WBITS))
        return _AXIS_LABEL in re.sub(rb"[^A-Za-z]", b"", b"".join(strings))
    return bool(_STARTS.match(start))


def _inflated(packed: bytes, window_bits: int) -> bytes:
    try:
        return zlib.decompressobj(window_bits).decompress(packed, 2 * START_BYTES)
    except zlib.error:
        return b""
