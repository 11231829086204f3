"""What each national publisher's XML means. docs/formats.md says how to add a schema."""

from typing import NamedTuple

from supergram.legal.structure import (
    ANNEX,
    ARTICLE,
    ENTRY,
    NOTE,
    POINT,
    QUOTATION,
    SCHEDULE,
    SECTION,
    STRESS,
    TERM,
)
from supergram.reading.markup.dialect import Dialect
from supergram.reading.markup.line_writer import BREAK, JOIN
from supergram.reading.markup.rendering import BLOCK, INLINE, SPACED, SUPERSCRIPT, rule_for, when
from supergram.reading.markup.tagging import END, block, inline, number, opening


class Schema(NamedTuple):
    """`roots` are names of the root element. All else but `dialect` is XPath from there, tried in order.

    `telling` finds what other files with such a root lack. `act` is the name to cite, if that is not the
    title. `styles` are those of `legal.citing`, each with its condition.
    """

    roots: str
    telling: str
    dialect: Dialect
    styles: dict[str, str]
    title: tuple[str, ...]
    act: tuple[str, ...] = ()
    date: tuple[str, ...] = ()
    eli: tuple[str, ...] = ()


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


def _is(*names: str) -> str:
    """A test of an element's name, in any namespace."""
    return "[" + " or ".join(f"local-name() = '{name}'" for name in names) + "]"


def _only(root: str, text: str) -> str:
    """The text under that root, and otherwise none. XPath 1.0 has no `if`."""
    return f"substring({text}, 1, 100 * count(self::own:{root}))"


def _label(rule: str) -> str:
    return number(BREAK + rule) + JOIN


_ALWAYS = "."
_TABLES = rule_for("caption entry row table td th tr", BLOCK)
_IN_HEADING = "parent::MarginalNote or parent::TitleText"

_JUSTICE_CANADA = Schema(
    roots="Statute Regulation",
    telling="Identification and (Body or Order)",
    dialect=Dialect(
        rules={
            **_TABLES,
            **rule_for("bilingualitemen bilingualitemfr marginalnote text titletext", BLOCK),
            **rule_for("definitionref emphasis language sub xrefexternal xrefinternal", INLINE),
            **rule_for("clause paragraph subclause subparagraph subsection subsubclause", block(POINT)),
            **rule_for("amendedtext readastext", block(QUOTATION)),
            **rule_for("formulagroup heading list provision tablegroup", block(POINT)),
            "repealed": SPACED,
            "section": block(SECTION),
            "definition": block(ENTRY),
            "schedule": when("ScheduleFormHeading/@type = 'amending'", block(NOTE), block(SCHEDULE)),
            "label": when("parent::Heading or parent::ScheduleFormHeading", number(BLOCK), _label(INLINE)),
            "definedtermen": when(f"{_IN_HEADING} or lang('fr')", INLINE, inline(TERM)),
            "definedtermfr": when(f"{_IN_HEADING} or not(lang('fr'))", INLINE, inline(TERM)),
            "sup": SUPERSCRIPT,
        },
        skipped=_names(
            "billhistory chapter consolidationdate enablingauthority footnote footnoteref historicalnote "
            "instrumentnumber note readernote recentamendments registrationdate regulationmakerorder "
            "runninghead"
        ),
    ),
    styles={"ca french": "lang('fr')", "ca": _ALWAYS},
    title=("Identification/ShortTitle", "Identification/LongTitle"),
    date=("@*[local-name() = 'pit-date']",),
)

_SOLE_SECTION = f"count(*{_is('P1')}) = 1"
_CLML_COUNTER = when(
    "../@Type = 'alpha'",
    '<xsl:number format="(a)"/>',
    when("../@Type = 'roman'", '<xsl:number format="(i)"/>', '<xsl:number format="1."/>'),
)
_CLML_ITEM = when(
    "@NumberOverride", "(<xsl:value-of select=\"translate(@NumberOverride, '()', '')\"/>)", _CLML_COUNTER
)
_CLML = Schema(
    roots="Legislation",
    telling="own:Primary | own:Secondary | own:EURetained",
    dialect=Dialect(
        rules={
            **_TABLES,
            **rule_for("text title", BLOCK),
            **rule_for(
                "addition citation citationsubref emphasis externallink inferior internallink", INLINE
            ),
            **rule_for(
                "abbreviation acronym inlineamendment repeal smallcaps span strong substitution", INLINE
            ),
            **rule_for("chapter euchapter eupart eusection part p2 p3 p4 p5 p6 p7", block(POINT)),
            **rule_for("blockamendment blockextract", block(QUOTATION)),
            # A group holds a section's heading.
            "p1group": when(_SOLE_SECTION, block(SECTION), BLOCK),
            "p1": when(f"parent::*{_is('P1group')}[{_SOLE_SECTION}]", BLOCK, block(SECTION)),
            "pnumber": when(f"parent::*{_is('P1')}", _label(INLINE), _label(f"({INLINE})")),
            "number": number(BLOCK),
            "schedule": block(SCHEDULE),
            "listitem": when(
                f"parent::*{_is('OrderedList')}", block(POINT, _label(_CLML_ITEM) + INLINE), block(ENTRY)
            ),
            "term": inline(TERM),
            "superior": SUPERSCRIPT,
            "character": when("contains(@Name, 'Space')", SPACED, INLINE),
        },
        skipped=_names(
            "commentaries commentaryref contents earlierorders explanatorynotes footnoteref footnotes "
            "marginnoteref marginnotes metadata resources versions"
        ),
        struck=f"descendant::*{_is('Repeal')}[not(@RetainText = 'true')]",
    ),
    styles={
        "uk regulations": "own:Secondary[contains(*/own:Title, 'Regulations')]",
        "uk rules": "own:Secondary[contains(*/own:Title, 'Rules')]",
        "uk order": "own:Secondary",
        "uk": _ALWAYS,
    },
    title=("*/dc:title", "*/*/own:Title"),
    date=(f"*/*{_is('valid')}", f"*/*/*{_is('EnactmentDate', 'Made')}/@Date"),
)

_IRISH_CHARACTERS = {"odq": "“", "cdq": "”", "osq": "‘", "csq": "’", "emdash": "—", "euro": "€", "pound": "£"}
_IRISH_CHARACTERS |= {f"{plain}fada": long for plain, long in zip("aeiouAEIOU", "áéíóúÁÉÍÓÚ", strict=True)}
_IRISH_STATUTE_BOOK = Schema(
    roots="act statutoryinstrument",
    telling="metadata/title and body",
    dialect=Dialect(
        rules={
            **_TABLES,
            **_IRISH_CHARACTERS,
            **rule_for("font i sb u xref", INLINE),
            "p": when("not(preceding-sibling::p) and ../parent::schedule", number(BLOCK), BLOCK),
            "sect": block(SECTION),
            "number": _label(INLINE),
            # The first paragraph repeats the section's number.
            "b": when(
                "../../number and not(preceding-sibling::node()[normalize-space()]) and "
                "translate(., '. ', '') = translate(../../number, '. ', '')",
                "",
                INLINE,
            ),
            "schedule": block(SCHEDULE),
            "su": SUPERSCRIPT,
        },
        skipped=_names("actnumber actsreferredto acttoc fn footnote marginal metadata"),
    ),
    styles={"ie": _ALWAYS},
    title=("metadata/title",),
    date=("metadata/dateofenactment",),
)

_USLM = Schema(
    roots="bill pLaw resolution statuteCompilation statutesAtLarge uscDoc lawDoc amendment cfrDoc",
    telling="contains(namespace-uri(), 'uslm')",
    dialect=Dialect(
        rules={
            **_TABLES,
            **rule_for("chapeau content continuation heading p subheading", BLOCK),
            **rule_for(
                "addedtext amendingaction b date i inline ins quotedtext ref shorttitle span sub", INLINE
            ),
            **rule_for(
                "clause item paragraph subclause subitem subparagraph subsection subsubitem", block(POINT)
            ),
            # These have numbers, which are not those of the section that they may stand in.
            **rule_for("chapter division level part subchapter subpart subtitle title", block(POINT)),
            "section": block(SECTION),
            "num": _label(INLINE),
            "quotedcontent": inline(QUOTATION),
            **rule_for("appendix schedule", block(ANNEX)),
            "term": inline(TERM),
            "sup": SUPERSCRIPT,
        },
        skipped=_names(
            "del deletedtext editorialnote endmarker endorsement footnote legislativehistory meta note notes "
            "page preface sidenote sourcecredit statutorynote toc"
        ),
        struck="descendant::*[@changed = 'deleted' or @class = 'footnoteRef']",
    ),
    styles={"us code": "self::own:uscDoc", "us": _ALWAYS},
    title=("own:meta/dc:title",),
    act=(
        _only("uscDoc", "concat(own:meta/own:docNumber, ' U.S.C.')"),
        _only("pLaw", "concat('Pub. L.', substring-after(own:meta/own:citableAs, 'Law'))"),
        "own:meta/own:citableAsShortTitle",
        "own:meta/own:citableAs",
    ),
    date=("own:meta/own:approvedDate",),
)

_CFR_TITLE = "(HEADER//IDNO[@TYPE = 'title'] | descendant-or-self::DIV1/@N)"
_ECFR = Schema(
    roots="DLPSTEXTCLASS ECFR DIV1 DIV3 DIV4 DIV5 DIV6 DIV7 DIV8",
    telling="descendant::HEAD[1]",
    dialect=Dialect(
        rules={
            **_TABLES,
            **rule_for("ent fp hed p pspace", BLOCK),
            **rule_for("b fr", INLINE),
            **rule_for("e i", inline(STRESS)),
            "div8": block(SECTION),
            "div9": block(ANNEX),
            "head": number(BLOCK),
            "extract": block(QUOTATION),
            "su": when("following-sibling::*[1][self::FTREF]", "", SUPERSCRIPT),
        },
        skipped=_names(
            "amddate appro auth cfrtoc cita crossref ednote effdnot ftnt header secauth source xref"
        ),
    ),
    styles={"us code": _ALWAYS},
    title=("HEADER//TITLE", "descendant::HEAD[1]"),
    act=(f"concat({_CFR_TITLE}, ' C.F.R.')",),
)

_GERMAN_NUMBER = "metadaten/enbez"
_GESETZE_IM_INTERNET = Schema(
    roots="dokumente",
    telling="norm/metadaten",
    dialect=Dialect(
        rules={
            **_TABLES,
            **rule_for("br dl la title", BLOCK),
            **rule_for("nb small sp sub u", INLINE),
            **rule_for("b i", inline(STRESS)),
            "norm": when(
                f"contains({_GERMAN_NUMBER}, '§') or starts-with({_GERMAN_NUMBER}, 'Art')",
                block(SECTION),
                when(f"starts-with({_GERMAN_NUMBER}, 'An')", block(ANNEX), BLOCK),
            ),
            "enbez": number(
                when("starts-with(., '(XXXX)')", '<xsl:value-of select="substring(., 7)"/>', INLINE)
            ),
            "titel": SPACED,
            "gliederungsbez": BREAK + INLINE + JOIN,
            "p": when("starts-with(normalize-space(text()), '(')", block(POINT, number("") + INLINE), BLOCK),
            # An item is a label, and then its text.
            "dt": opening(POINT) + _label(INLINE),
            "dd": BLOCK + END,
            "revision": block(QUOTATION),
            "sup": when("@class = 'Rec'", "", SUPERSCRIPT),
        },
        skipped=_names(
            "amtabk ausfertigung-datum fnr footnotes fundstelle fussnoten gliederungskennzahl jurabk "
            "kommentar noindex standangabe toc"
        ),
        struck="norm[metadaten/enbez = 'Inhaltsübersicht']",
    ),
    styles={"de": _ALWAYS},
    title=("norm/metadaten/langue", "norm/metadaten/kurzue"),
    act=("norm/metadaten/amtabk", "norm/metadaten/jurabk"),
    date=("norm/metadaten/ausfertigung-datum",),
)

_BWB = Schema(
    roots="toestand wetgeving",
    telling="descendant::citeertitel[1] | descendant::intitule[1]",
    dialect=Dialect(
        rules={
            **_TABLES,
            **rule_for("al kop", BLOCK),
            **rule_for("extref inf intref", INLINE),
            **rule_for("definitie-item li lid", block(POINT)),
            **rule_for("aanhaling artikeltekst wijziging", block(QUOTATION)),
            "artikel": block(ARTICLE),
            "bijlage": block(ANNEX),
            "label": SPACED,
            "nr": number(SPACED),
            "titel": BLOCK,
            "lidnr": _label(f"{INLINE}."),
            "li.nr": _label(INLINE),
            "term": inline(TERM, SPACED) + JOIN,
            "nadruk": inline(STRESS),
            "sup": SUPERSCRIPT,
        },
        skipped=_names("bwb-inputbestand bwb-wijzigingen meta-data noot redactie redactionele-correcties"),
    ),
    styles={"nl": _ALWAYS},
    title=("descendant::citeertitel[1]/text()", "descendant::intitule[1]/text()"),
    date=("@inwerkingtreding",),
)

_BOE = Schema(
    roots="response documento",
    telling="data/texto/bloque | data/bloque | metadatos[starts-with(identificador, 'BOE-')]",
    dialect=Dialect(
        rules={
            **_TABLES,
            **rule_for("a span strong sub", INLINE),
            "bloque": when(
                "@tipo = 'precepto'",
                block(ARTICLE),
                when("starts-with(@titulo, 'ANEXO') or starts-with(@titulo, 'Anexo')", block(ANNEX), BLOCK),
            ),
            "p": when("@class = 'articulo' or starts-with(@class, 'anexo')", number(BLOCK), BLOCK),
            "blockquote": block(QUOTATION),
            "em": inline(STRESS),
            "sup": SUPERSCRIPT,
        },
        skipped=_names("analisis metadata-eli metadatos status"),
        # A block holds every version that it has had, and the latest comes last.
        struck="descendant::version[following-sibling::version]"
        " | descendant::p[starts-with(@class, 'nota_pie')]",
    ),
    styles={"es": _ALWAYS},
    title=("descendant::metadatos/titulo",),
    act=("substring-before(descendant::metadatos/titulo, ',')",),
    date=("descendant::metadatos/fecha_disposicion",),
    eli=("descendant::metadatos/url_eli",),
)

_LEGI_ARTICLE = "META/META_SPEC/META_ARTICLE"
_LEGI = Schema(
    roots="ARTICLE",
    telling=f"{_LEGI_ARTICLE} and BLOC_TEXTUEL",
    dialect=Dialect(
        rules={
            **_TABLES,
            **rule_for("br div p", BLOCK),
            **rule_for("a b em font i span strong sub u", INLINE),
            "article": block(ARTICLE),
            "meta": number(f'Article <xsl:value-of select="../{_LEGI_ARTICLE}/NUM"/>') + BREAK,
            "contenu": BLOCK,
            "sup": SUPERSCRIPT,
        },
        skipped=_names("contexte liens nota versions"),
    ),
    styles={"fr": _ALWAYS},
    title=("CONTEXTE/TEXTE/TITRE_TXT[last()]",),
    act=("CONTEXTE/TEXTE/TITRE_TXT[last()]/@c_titre_court",),
    date=(f"{_LEGI_ARTICLE}/DATE_DEBUT",),
)

SCHEMAS = (_JUSTICE_CANADA, _CLML, _IRISH_STATUTE_BOOK, _USLM, _ECFR, _GESETZE_IM_INTERNET, _BWB, _BOE, _LEGI)
