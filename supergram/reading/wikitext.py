"""From wiki markup to plain text.

Every pattern starts with a literal, which `re` finds fast, and stops at the next opener of its own kind,
which keeps the time linear on unbalanced markup.
"""

import html
import re
from collections.abc import Callable, Collection
from functools import partial

# Every wiki knows the English names, beside those in its own language.
HIDDEN_NAMESPACES = frozenset({"file", "image", "category"})

# Stand-ins that XML cannot hold. A line break in their place would open lists and table rows.
_GAP = "\0"  # where words were removed: ends the line, so that no term spans it
_NOTE = "\1"  # where a footnote was called: parts two words, and does nothing else

_NOT_PROSE = (
    "ref|references|math|chem|ce|gallery|imagemap|timeline|graph|score|hiero|source|syntaxhighlight|"
    "mapframe|maplink|templatedata|inputbox|categorytree|includeonly|style|script"
)
_VERBATIM = ("nowiki", "pre")
_INLINE = (
    "a|abbr|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|noinclude|nowiki|onlyinclude|q|"
    "rb|ruby|s|samp|small|span|strike|strong|sub|sup|time|tt|u|var|wbr"
)
_BLOCK = (
    "blockquote|br|caption|center|d[dlt]|div|h[1-6r]|indicator|li|[ou]l|p|poem|pre|r[pt]|section|"
    f"t[dhr]|table|tbody|tfoot|thead|templatestyles|{_NOT_PROSE}"
)
_OPAQUE = re.compile(rf"<(?:!--|((?ai:{_NOT_PROSE}|{'|'.join(_VERBATIM)}))(?=[\s/>])[^<>]*+>)")
_CLOSERS = {name: re.compile(rf"</(?i:{name})\s*+>") for name in (*_NOT_PROSE.split("|"), *_VERBATIM)}
_COMMENT_END = re.compile(r"-->|\Z")
_ESCAPES = {ord(mark): f"&#{ord(mark)};" for mark in "<>[]{}|'=*#:;!_"}
_TAG = re.compile(rf"</?(?i:({_INLINE})|{_BLOCK})(?=[\s/>])[^<>]*+>")

_FLAT_TEMPLATE = re.compile(r"\{\{[^{}]*+\}\}")
_BRACES = re.compile(r"(\{\{\{*+|\}\}\}*+)")
_FLAT_LINK = re.compile(r"\[\[([^\[\]]*+)\]\]")
_BRACKETS = re.compile(r"(\[\[|\]\](?!\](?!\])))")
_WEB_LINK = re.compile(r"\[(?:(?:https?:|ftp:)?//|mailto:)[^\s\[\]]*+ *+([^\[\]\n]*+)\]")
_ADDRESS = re.compile(r"https?://[^\s<>|\0\1]*+")
_OTHER_WIKI = re.compile(r"[a-z-]++:\S")
# Dumps do not list a namespace's aliases, such as the German "Bild".
_MEDIA = re.compile(r"\.(?:jpe?g|png|gif|svg|tiff?|webp|og[gva]|webm|pdf|djvu)\s*+$", re.IGNORECASE)

_EMPHASIS = re.compile(r"'''*+")
_SWITCH = re.compile(r"__[A-ZÀ-Þ]++(?:_[A-ZÀ-Þ]++){0,4}__")
_MARKED_LINE = re.compile(r"\n[ \t:\0\1]*+(?:[|!=*#;]|\{\||----|(?<=:)|(?<=: ))[^\n]*+")
_ATTRIBUTES = re.compile(r"""(?:[\s\0]*+[a-z-]++ ?= ?(?:"[^"]*+"|[^\s"]++))++[\s\0]*+""")
_ENTITY = re.compile(r"&#?\w{1,31};")
_NOTE_IN_WORDS = re.compile(r"\x01(?<=[^\s\x01(]\x01)\x01*+(?=\w)")
_SPACES = re.compile(r"  +")
_WORD = re.compile(r"\w")


def plain_text(wikitext: str, hidden_namespaces: Collection[str] = HIDDEN_NAMESPACES) -> str:
    """The prose of a page, one block a line. Links into `hidden_namespaces`, in lower case, are dropped."""
    text = _without_opaque_tags(wikitext)
    text = _without_templates(text)
    text = _WEB_LINK.sub(lambda link: link[1] or _NOTE, text)
    text = _without_links(text, partial(_link_text, hidden_namespaces))
    text = _TAG.sub(lambda tag: "" if tag[1] else _GAP, text)
    text = _SWITCH.sub("", _EMPHASIS.sub(_apostrophe, text))
    text = _MARKED_LINE.sub(_line_text, "\n" + text)
    text = _ADDRESS.sub(_GAP, text)
    text = _NOTE_IN_WORDS.sub(" ", text).replace(_NOTE, "").replace(_GAP, "\n")
    text = _SPACES.sub(" ", _ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
    return "\n".join([line.lstrip(",;: ").strip() for line in text.split("\n") if _WORD.search(line)])


def _without_opaque_tags(text: str) -> str:
    """Removes comments and the tags whose content is not markup."""
    pieces, at = [], 0
    never_closed = set()
    while tag := _OPAQUE.search(text, at):
        pieces.append(text[at : tag.start()])
        name, at, content = (tag[1] or "").lower(), tag.end(), ""
        if not tag[0].endswith("/>") and name not in never_closed:
            if closer := _CLOSERS.get(name, _COMMENT_END).search(text, at):
                content, at = text[at : closer.start()], closer.end()
            else:
                never_closed.add(name)
        if name == "nowiki":
            pieces.append(_escaped(content))
        elif name == "pre":
            pieces += _GAP, _escaped(content), _GAP
        elif name:
            pieces.append(_NOTE if name == "ref" else _GAP)
    return "".join([*pieces, text[at:]])


def _escaped(content: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), content).translate(_ESCAPES)


def _without_templates(text: str) -> str:
    first, *rest = _BRACES.split(_FLAT_TEMPLATE.sub(_GAP, text))
    pieces = [first]
    opened: list[int] = []
    for braces, following in zip(rest[::2], rest[1::2], strict=True):
        for _ in range(len(braces) // 2):
            if braces[0] == "{":
                opened.append(len(pieces))
            elif opened:
                del pieces[opened.pop() :]
        pieces += _GAP, following
    # A parameter, {{{1}}}, leaves its outer braces behind.
    return "".join(pieces).replace(f"{{{_GAP}}}", _GAP)


def _without_links(text: str, link_text: Callable[[str], str]) -> str:
    first, *rest = _BRACKETS.split(_FLAT_LINK.sub(lambda link: link_text(link[1]), text))
    pieces = [first]
    opened: list[int] = []
    # What is left holds links or brackets itself: nearly always, a picture with its caption.
    for brackets, following in zip(rest[::2], rest[1::2], strict=True):
        if brackets == "[[":
            opened.append(len(pieces))
        elif opened:
            start = opened.pop()
            pieces[start] = link_text(pieces[start])
            if pieces[start] == _GAP:
                del pieces[start + 1 :]
        pieces.append(following)
    return "".join(pieces)


def _link_text(hidden_namespaces: Collection[str], link: str) -> str:
    target, _, label = link.partition("|")
    if ":" not in target:
        return label or target
    namespace = target.partition(":")[0].strip().lower().replace("_", " ")
    if namespace in hidden_namespaces or (namespace and _MEDIA.search(target)):
        return _GAP
    return label or (_GAP if _OTHER_WIKI.match(target) else target.lstrip(": "))


def _apostrophe(marks: re.Match[str]) -> str:
    return "'" if len(marks[0]) == len("'" + "'''") else ""


def _line_text(match: re.Match[str]) -> str:
    """A heading, list item or table row, without its marks."""
    line = match[0].lstrip("\n \t:\0\1")
    if line.startswith(("{|", "|-")):
        return ""
    if line.startswith(("|", "!")):
        row = line[2:] if line.startswith(("|+", "|}")) else line[1:]
        cells = (row.replace("!!", "||") if line[0] == "!" else row).split("||")
        return "\n" + "\n".join(map(_cell_text, cells))
    if line.startswith("="):
        return "\n" + line.strip("= \t\r\0\1")
    if line.startswith(";"):
        line = line.replace(": ", "\n", 1)
    return "\n" + line.lstrip("-" if line.startswith("----") else "*#:; ")


def _cell_text(cell: str) -> str:
    attributes, bar, content = cell.partition("|")
    # A template often supplies the bar that ends the attributes.
    return content if bar else "" if "=" in cell and _ATTRIBUTES.fullmatch(attributes) else cell
