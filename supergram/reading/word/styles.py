"""What a document's styles say, each with what it inherits."""

from supergram.reading.markup.parsing import Element
from supergram.reading.word.package import attribute, find, is_on, setting

_LONGEST_INHERITANCE = 20


class Styles:
    def __init__(self, styles: Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in styles.iterfind("{*}style")}
        self._defaults = {
            attribute(style, "type"): name
            for name, style in self._styles.items()
            if is_on(attribute(style, "default") or "0")
        }
        self._hides_all = _is_set(find(styles, "docDefaults", "rPrDefault", "rPr", "vanish"))
        self._found: dict[tuple[str | None, tuple[str, ...]], Element | None] = {}
        self._hidden: dict[tuple[str | None, ...], bool] = {}
        self._fonts: dict[tuple[str | None, str | None], str | None] = {}
        # A style's id is in the author's language, but its name is always English.
        self.titles = {name for name, style in self._styles.items() if setting(style, "name") == "Title"}

    def default(self, kind: str) -> str | None:
        """The style of a paragraph or a table that names none."""
        return self._defaults.get(kind)

    def setting(self, style: str | None, *path: str, name: str = "val") -> str | None:
        found = self._find(style, *path)
        return None if found is None else attribute(found, name)

    def hide(self, *styles: str | None) -> bool:
        """Whether text in these table, paragraph and character styles is hidden.

        Each of them that says so toggles it, as ECMA-376, 17.7.3 has it.
        """
        if styles not in self._hidden:
            toggles = sum(_is_set(self._find(style, "rPr", "vanish")) for style in styles)
            self._hidden[styles] = self._hides_all or toggles % 2 == 1
        return self._hidden[styles]

    def font(self, paragraph: str | None, character: str | None) -> str | None:
        if (paragraph, character) not in self._fonts:
            fonts = (self.setting(style, "rPr", "rFonts", name="ascii") for style in (character, paragraph))
            self._fonts[paragraph, character] = next(filter(None, fonts), None)
        return self._fonts[paragraph, character]

    def _find(self, style: str | None, *path: str) -> Element | None:
        """In the style itself, or else in the nearest that it is based on."""
        if (style, path) not in self._found:
            found, ancestor = None, style
            for _ in range(_LONGEST_INHERITANCE):
                if found is not None or ancestor is None or ancestor not in self._styles:
                    break
                found, ancestor = (
                    find(self._styles[ancestor], *path),
                    setting(self._styles[ancestor], "basedOn"),
                )
            self._found[style, path] = found
        return self._found[style, path]


def _is_set(switch: Element | None) -> bool:
    return switch is not None and is_on(attribute(switch, "val"))
