"""The `draw` table of an author's question: each name is a range, a list to pick from, or an expression."""

from collections.abc import Callable, Collection, Iterator, Mapping
from decimal import Decimal
from typing import Annotated, Any
from unicodedata import normalize

from msgspec import Meta, field

from quizgen.core.authoring.blanks import ends
from quizgen.core.authoring.expressions import Scope, parse
from quizgen.core.authoring.functions import MAX_ENTRIES, Term, Undefined, number, term_of
from quizgen.core.errors import QuizgenError
from quizgen.core.exact import Fraction, places_of
from quizgen.core.rng import Rng
from quizgen.core.schema import Model, convert

MAX_CHOICES = 1000
MAX_RANGE = 10**15
_RESERVED = ("answer", "and", "or", "not", "if", "else", "in")


class Range(Model, frozen=True):
    """Both ends are included. Each may be an expression of the names above it."""

    low: Any = field(name="from")
    high: Any = field(name="to")
    step: Any = None  # one in the last place written: 1 from 2 to 9, and 0.1 from 0.0 to 1.0
    size: Annotated[int, Meta(ge=1, le=MAX_ENTRIES)] | None = None  # for a list of so many
    distinct: bool = False

    def spacing(self, scope: Scope) -> tuple[Fraction, Fraction, int]:
        """The first value, the step, and how many values there are."""
        low, high = number(scope.evaluate(self.low)), number(scope.evaluate(self.high))
        step = self._last_place(low, high) if self.step is None else number(scope.evaluate(self.step))
        if step <= 0 or not ends((low, step)):
            raise Undefined("'step' must be above 0, and it and 'from' must be decimals that end")
        count = (high - low) // step + 1
        needed = self.size if self.size and self.distinct else 1
        if not needed <= count <= MAX_RANGE:
            raise Undefined(f"the range holds too {'many' if count > MAX_RANGE else 'few'} values from 'from' to 'to'")
        return low, step, count

    def draw(self, rng: Rng, scope: Scope) -> Term:
        low, step, count = self.spacing(scope)
        picked: list[int] = []
        while len(picked) < (self.size or 1):
            if (index := rng.below(count)) not in picked or not self.distinct:
                picked.append(index)
        scope.steps += len(picked)
        values = tuple([low + step * index for index in picked])
        return values if self.size else values[0]

    def _last_place(self, low: Fraction, high: Fraction) -> Fraction:
        written = [-int(end.as_tuple().exponent) for end in (self.low, self.high) if isinstance(end, Decimal)]
        return Fraction(1, 10 ** min(max(places_of(low) or 0, *written, 0), 15))


def names_in(source: Any, known: Collection[str]) -> set[str]:
    """The names that a number, an expression or a list of them uses. Raises ValueError unless all are known."""
    if isinstance(source, list | tuple):
        term_of([[0] * len(entry) if isinstance(entry, list) else 0 for entry in source])  # checks its size
        return set().union(*[names_in(entry, known) for entry in source])
    if not isinstance(source, str):
        term_of(source)
        return set()
    parse(source).require_names(known)
    return set(parse(source).names)


def check_entry(name: str, entry: Any, above: Collection[str]) -> None:
    if not name.isidentifier() or name != normalize("NFKC", name) or name in _RESERVED or name.startswith("_"):
        raise ValueError("that cannot be a name. Use letters, digits and _, such as batch_size")
    if isinstance(entry, dict):
        try:
            span = convert(entry, Range)
        except QuizgenError as error:
            raise ValueError(str(error)) from None
        if not names_in([span.low, span.high, 1 if span.step is None else span.step], above):
            span.spacing(Scope())
    elif isinstance(entry, list):
        if not 0 < len(entry) <= MAX_CHOICES:
            raise ValueError(f"the list must hold 1 to {MAX_CHOICES} values")
        for choice in entry:
            term_of(choice)
    else:
        names_in(entry, above)


def draw_values(table: Mapping[str, Any], rng: Rng, scope: Scope) -> dict[str, Any]:
    """Fills the scope, and returns what chance decided."""
    for name, entry in table.items():
        try:
            if isinstance(entry, dict):
                scope.values[name] = convert(entry, Range).draw(rng, scope)
            else:
                scope.values[name] = term_of(rng.pick(entry)) if isinstance(entry, list) else scope.evaluate(entry)
        except ValueError as error:
            raise type(error)(f"'draw.{name}': {error}") from None
    return {name: scope.values[name] for name in drawn_names(table)}


def drawn_names(table: Mapping[str, Any]) -> Iterator[str]:
    return (name for name, entry in table.items() if isinstance(entry, dict | list))


def scope_of(
    table: Mapping[str, Any], drawn: Mapping[str, Any], derive: Callable[[str, Scope], Term] | None = None
) -> Scope:
    """The drawn values, and those derived from them: exactly, or by `derive`."""
    if drawn.keys() != set(drawn_names(table)):
        raise ValueError(f"'values' must give each drawn name and no other: {', '.join(drawn_names(table))}")
    scope = Scope()
    for name, entry in table.items():
        if name in drawn:
            scope.values[name] = term_of(drawn[name])
        else:
            scope.values[name] = scope.evaluate(entry) if derive is None else derive(name, scope)
    return scope
