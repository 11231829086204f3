"""The options of an extraction, shared by the library, the transforms and the command line."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from supergram.model.arguments import wrong_type
from supergram.model.ruleset import RuleSet
from supergram.model.user_terms import UserTerms

DEFAULT_METHOD = "blend"
SCOPES = ("corpus", "document")
TERM_LISTS = ("known_terms", "exclude")
IN_MEMORY = "(texts given in Python)"
_NO_TERMS = UserTerms()


class Fields(NamedTuple):
    """The fields of a collection that hold each document's text and id. None means `text` and `id`."""

    text: str | None = None
    id: str | None = None

    @classmethod
    def checked(cls, text_field: object, id_field: object) -> "Fields":
        if not isinstance(text_field, str | None):
            raise wrong_type("text_field", "a string", text_field)
        if not isinstance(id_field, str | None):
            raise wrong_type("id_field", "a string", id_field)
        return cls(text_field, id_field)


class Reference(NamedTuple):
    """A reference corpus: files or an earlier result, or else IN_MEMORY with its `texts`."""

    path: str
    texts: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`plan.options` makes and checks them. Word lists are held as words, so that workers need no files."""

    method: str = DEFAULT_METHOD
    scope: str = "corpus"
    language: str | None = None
    source_language: str | None = None
    min_frequency: int | None = None
    min_score: float | None = None
    max_candidates: int = 1_000_000
    stop_words: tuple[str, ...] | None = None
    invalid_words: tuple[str, ...] | None = None
    add_stop_words: tuple[str, ...] = ()
    add_invalid_words: tuple[str, ...] = ()
    reference: tuple[Reference, ...] = ()
    weights: tuple[float, ...] | None = None
    rules: RuleSet | None = None
    model: str | None = None  # A name on the model hub, or the absolute path of a folder
    known_terms: UserTerms = _NO_TERMS
    exclude: UserTerms = _NO_TERMS
    no_verb_edges: bool = False
    all_versions: bool = False
    id_pattern: str | None = None
    text_field: str | None = None
    id_field: str | None = None
    occurrences: bool = True
    definitions: bool = False
    max_rejected: float | None = None
    batch_size: int = 4 << 20

    def to_json(self) -> dict[str, Any]:
        """What `settings_from` takes back."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        values["reference"] = [reference.path for reference in self.reference]
        values["rules"] = self.rules and self.rules.to_json()
        values |= {name: values[name].to_json() for name in TERM_LISTS}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}

    @property
    def fields(self) -> Fields:
        return Fields(self.text_field, self.id_field)
