"""A method's passes, written as ordinary calls, and recorded so that any runner can run them.

    sieve = steps.scan(SieveNgrams, steps.lists, 4)
    counted = steps.scan(CountNgrams, steps.lists, sieve, 2, 4)

Nothing is counted here. Each call returns a promise, which has the type of the value to come, so that mypy
checks the order. A promise is good for nothing but to be passed to a later call.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast

from supergram.counting.lists import Lists
from supergram.counting.passes import Pass
from supergram.counting.totals import Totals

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class _Promise:
    number: int


_LISTS, _EARLIER = _Promise(0), _Promise(-1)


class Earlier(NamedTuple):
    """In an update: the stamps of the segments that the last run counted, and its totals."""

    segments: frozenset[str] = frozenset()
    totals: Totals | None = None


@dataclass(frozen=True)
class Values:
    """What the steps so far have returned for some lists, as far as a later step needs it."""

    _by_promise: dict[_Promise, object]
    counted_before: frozenset[str]  # the stamps of those segments

    @classmethod
    def of(cls, lists: Lists, earlier: Earlier) -> "Values":
        return cls({_LISTS: lists, _EARLIER: earlier.totals}, earlier.segments)

    @property
    def lists(self) -> Lists:
        return self[cast("Lists", _LISTS)]

    def __getitem__(self, given: T) -> T:
        """The value of a promise. Anything else is its own."""
        return cast("T", self._by_promise[given]) if isinstance(given, _Promise) else given

    def adding(self, promise: _Promise, value: object) -> "Values":
        return Values(self._by_promise | {promise: value}, self.counted_before)

    def only(self, promises: set[_Promise]) -> "Values":
        kept = {promise: value for promise, value in self._by_promise.items() if promise in promises}
        return Values(kept, self.counted_before)


class _Call(NamedTuple):
    promise: _Promise
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    options: dict[str, Any]

    @property
    def needs(self) -> set[_Promise]:
        return {given for given in (*self.arguments, *self.options.values()) if isinstance(given, _Promise)}

    def make(self, values: Values) -> Any:
        options = {name: values[given] for name, given in self.options.items()}
        return self.function(*(values[given] for given in self.arguments), **options)


@dataclass
class Stage:
    """The passes that share one read of the segments, and what is then derived from their values."""

    reads_reference: bool
    scans: list[_Call] = field(default_factory=list)
    derivations: list[_Call] = field(default_factory=list)
    needed_later: set[_Promise] = field(default_factory=set)

    @property
    def name(self) -> str:
        return self.scans[0].function.__name__

    @property
    def calls(self) -> list[_Call]:
        return self.scans + self.derivations

    def passes(self, values: Values) -> list[Pass[Any]]:
        return [call.make(values) for call in self.scans]

    def conclude(self, values: Values, shards: Iterable[tuple[int, int, Any]]) -> Values:
        """Each pruned shard comes after the place of its pass in this stage, and its own number."""
        by_pass: list[list[tuple[int, Any]]] = [[] for _ in self.scans]
        for place, number, shard in shards:
            by_pass[place].append((number, shard))
        for call in self.scans:
            values = values.adding(call.promise, call.make(values).conclude(by_pass.pop(0)))
        for call in self.derivations:
            values = values.adding(call.promise, call.make(values))
        return values.only(self.needed_later)


class Steps:
    def __init__(self) -> None:
        self.lists = cast("Lists", _LISTS)
        self.earlier = cast("Totals | None", _EARLIER)
        self._stages: list[Stage] = []

    def scan(self, kind: Callable[P, Pass[T]], *arguments: P.args, **options: P.kwargs) -> T:
        """A pass. It shares the read of the one before it, unless it needs what that read gives."""
        call = _Call(self._promise(), kind, arguments, options)
        reads_reference = cast("type[Pass[T]]", kind).reads_reference
        last = self._stages[-1] if self._stages else None
        if (
            not last
            or last.reads_reference != reads_reference
            or call.needs & {c.promise for c in last.calls}
        ):
            self._stages.append(Stage(reads_reference))
        self._stages[-1].scans.append(call)
        return cast("T", call.promise)

    def derive(self, function: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
        """A function of earlier values, which reads no segment."""
        self._stages[-1].derivations.append(call := _Call(self._promise(), function, arguments, options))
        return cast("T", call.promise)

    def stages_until(self, result: object) -> list[Stage]:
        """`result` is the promise whose value is wanted in the end."""
        needed = {_LISTS, cast("_Promise", result)}
        for stage in reversed(self._stages):
            stage.needed_later = set(needed)
            needed.update(*(call.needs for call in stage.calls))
        return self._stages

    def _promise(self) -> _Promise:
        return _Promise(1 + sum(len(stage.calls) for stage in self._stages))
