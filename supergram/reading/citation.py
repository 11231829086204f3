"""What a terminologist cites an act by, and how much of it a title gives."""

import datetime
import re
from typing import NamedTuple

from supergram.legal.structure import Structure
from supergram.reading.document import Document
from supergram.reading.input_file import InputFile

# English, French, German, Dutch, Spanish, Italian and Portuguese.
_MONTH_NAMES = (
    "january janvier januar januari enero gennaio janeiro",
    "february février februar februari febrero febbraio fevereiro",
    "march mars märz maart marzo março",
    "april avril abril aprile",
    "may mai mei mayo maggio maio",
    "june juin juni junio giugno junho",
    "july juillet juli julio luglio julho",
    "august août augustus agosto",
    "september septembre septiembre settembre setembro",
    "october octobre oktober octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december décembre dezember diciembre dicembre dezembro",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_WRITTEN_DATE = re.compile(r"\b(\d\d?)(?:er|\.?[º°]|\.)? (?:de )?([^\W\d]+) (?:de )?(\d{4})\b")
_OWN_DATE_WITHIN = 130  # characters; a later date is that of another act which the title names

# Decisions are left out: their CELEX letter depends on their subject.
_KIND = (
    r"(?:(?:council|commission|implementing|delegated|delegierte|gedelegeerde) )*"
    r"(?:durchführungs|uitvoerings)?"
    r"(?:(?P<R>regulation|règlement|verordnung|verordening|reglamento|regolamento|regulamento)"
    r"|directive|richtlinie|richtlijn|directiva|direttiva|diretiva)"
    r"(?: (?:d['’]exécution|de ejecución|di esecuzione|de execução|d[eé]l[eé]g\w+))? "
)
_TREATY = r"(?:EU|UE|EC|CE|EG|EEC|CEE|EWG|EEG|Euratom)\b"
_NUMBERED = [
    re.compile(_KIND + number, re.IGNORECASE)
    for number in (
        rf"\({_TREATY}[^)]{{0,12}}\) (?P<year>20\d\d)/(?P<number>\d{{1,4}})\b",
        rf"\({_TREATY}[^)]{{0,12}}\) n[or.º° ]{{1,4}}(?P<number>\d{{1,4}})/(?P<year>\d{{4}}|[5-9]\d)\b",
        rf"(?P<year>\d{{4}}|[5-9]\d)/(?P<number>\d{{1,4}})/{_TREATY}",
    )
]


class Citation(NamedTuple):
    title: str | None = None
    celex: str | None = None
    eli: str | None = None
    date: datetime.date | None = None
    structure: Structure | None = None

    def document(self, text: str, file: InputFile) -> Document:
        details = (self.title, self.celex, self.eli, self.date)
        return Document(text, file.name, file.source, *details, structure=self.structure)

    def completed_by(self, other: "Citation") -> "Citation":
        return Citation._make(own or theirs for own, theirs in zip(self, other, strict=True))


def cite_act(heading: str) -> Citation:
    """From the lines of an act's title, without those in brackets after it, which are remarks."""
    lines = heading.splitlines()
    while len(lines) > 1 and lines[-1].startswith("(") and lines[-1].endswith(")"):
        lines.pop()
    title = " ".join(lines)
    return Citation(title or None, _celex(title), date=_written_date(title))


def iso_date(text: str | None) -> datetime.date | None:
    """No other form is taken, since 01/02/2024 is ambiguous."""
    try:
        return datetime.date.fromisoformat((text or "")[:10])
    except ValueError:
        return None


def _written_date(title: str) -> datetime.date | None:
    match = _WRITTEN_DATE.search(title[:_OWN_DATE_WITHIN])
    return iso_date(f"{match[3]}-{_MONTHS.get(match[2].lower(), 0):02}-{match[1]:0>2}") if match else None


def _celex(title: str) -> str | None:
    for pattern in _NUMBERED:
        if match := pattern.match(title):
            year = match["year"] if len(match["year"]) == 4 else f"19{match['year']}"
            return f"3{year}{'R' if match['R'] else 'L'}{match['number']:0>4}"
    return None
