"""The recorder that a solution is written against.

`solve` passes each step through `Work` and goes on with the value handed back. What is handed back is the `Run`'s
choice: the true value, the value rounded, one mistake's value, or a student's own earlier answer.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Rational
from typing import Any, TypeAlias, TypeVar

from quizgen.answers import ChoiceField, Field, OpenField, WordField
from quizgen.core.exact import Fraction, Value, rounded

T = TypeVar("T")
V = TypeVar("V", bound=Value)
Mistakes: TypeAlias = Mapping[str, Callable[[], Any]]


class Finished(Exception):
    """The run has reached the last part that it was wanted for."""


class Rejected(Exception):
    """This draw would not make a good question. The message says why."""


@dataclass(slots=True)
class NumberPart:
    value: Value
    places: int | None
    percent: bool
    unit: str
    exact_to: int


@dataclass(slots=True)
class Run:
    """One pass through a solution: what to hand back, and what was recorded."""

    asked: Collection[str] | None = None  # the parts that get a field; None is all
    places: int | None = None  # the instructor's, in place of the type's
    drawing: bool = False
    round_to: int | None = None
    keeps_steps: bool = False  # only the parts are rounded, as when the steps stay in a calculator
    mistake: str | None = None
    last: str | None = None  # the part to stop at
    answers: Mapping[str, Any] = field(default_factory=dict)  # by part: a Value, or the index of an option

    parts: dict[str, NumberPart | Field] = field(default_factory=dict)
    part_names: list[str] = field(default_factory=list)  # asked or not
    steps: dict[str, Any] = field(default_factory=dict)
    told: dict[str, Any] = field(default_factory=dict)
    named: dict[str, None] = field(default_factory=dict)  # the mistakes met, in order
    case: str | None = None
    wanted_case: str | None = None
    rounds: bool = False  # some value handed back is not exact in two places


class Work:
    def __init__(self, run: Run, prefix: str = "") -> None:
        self._run = run
        self._prefix = prefix

    def scope(self, name: str) -> "Work":
        """The same recorder, with names under `name`, so that steps can be used twice."""
        return Work(self._run, f"{self._prefix}{name}.")

    def step(self, name: str, value: V, *, mistakes: Mistakes | None = None, places: int = 2) -> V:
        """A result that a student writes down, to `places` or more, on the way to an answer."""
        recorded = self._record(name, value, mistakes)
        return recorded if self._run.keeps_steps else self._written(recorded, places)  # type: ignore[no-any-return]

    def part(
        self,
        name: str,
        value: V,
        *,
        mistakes: Mistakes | None = None,
        places: int | None = None,
        percent: bool = False,
        unit: str = "",
        exact_to: int = 2,
    ) -> V:
        """A step with an answer box. Without `places` it is asked exactly, or to two if `exact_to` cannot write it."""
        run = self._run
        recorded = self._record(name, value, mistakes)
        if self._ask(name):
            places = places if run.places is None else run.places
            run.parts[self._prefix + name] = NumberPart(recorded, places, percent, unit, exact_to)
            recorded = self._answered(name, recorded)
        return self._written(recorded, (places or 0) + 2 * percent)  # type: ignore[no-any-return]

    def choose(
        self,
        name: str,
        options: Sequence[str],
        right: int | Sequence[int],
        *,
        mistakes: Mistakes | None = None,
        select_all: bool = False,
    ) -> int:
        """A choice among `options`, by index. Several `right` are a tie, unless `select_all` asks for them all."""
        run, full = self._run, self._prefix + name
        picked: int | Sequence[int] = self._mistaken(right, mistakes)
        chosen = (picked,) if isinstance(picked, int) else tuple(picked)
        self.prefer(select_all or len(chosen) == 1, "a tie")
        self.prefer(len(set(options)) == len(options), "two options read the same")
        run.steps[full] = chosen
        if not self._ask(name):
            return chosen[0]
        run.parts[full] = ChoiceField(part=full, options=tuple(options), right=chosen, select_all=select_all)
        return self._answered(name, chosen[0])

    def word(
        self,
        name: str,
        accepted: Sequence[str],
        *,
        mistakes: Mapping[str, Sequence[str]] | None = None,
        exact: bool = False,
    ) -> None:
        if self._ask(name):
            wrong = {mistake: tuple(words) for mistake, words in (mistakes or {}).items()}
            full = self._prefix + name
            self._run.parts[full] = WordField(part=full, accepted=tuple(accepted), mistakes=wrong, exact=exact)

    def open(self, name: str, sample: str = "") -> None:
        if self._ask(name):
            self._run.parts[self._prefix + name] = OpenField(part=self._prefix + name, sample=sample)

    def tell(self, name: str, value: V, *, places: int = 2) -> V:
        """A result that the question prints. The work goes on with it as printed. Compute it from the givens alone."""
        printed: V = _each(_exact(value), places)
        self._run.told[self._prefix + name] = self._run.steps[self._prefix + name] = printed
        return printed

    def show(self, **terms: Any) -> None:
        """Terms for the worked solution to print, so that templates do no arithmetic."""
        for name, term in terms.items():
            self._run.steps[self._prefix + name] = term

    def state(self, **facts: Any) -> None:
        """Like `show`, but the question may print them too. Make them from the givens alone."""
        self.show(**facts)
        self._run.told.update({self._prefix + name: fact for name, fact in facts.items()})

    def prefer(self, condition: object, otherwise: str = "the type's own filter") -> None:
        """Draw again unless `condition` holds. The instructor's own numbers are not filtered."""
        if self._run.drawing and not condition:
            raise Rejected(otherwise)

    def case(self, name: str) -> None:
        """Say which of the type's weighted cases these numbers fall in."""
        self._run.case = name
        self.prefer(self._run.wanted_case in (None, name), "another case")

    def _ask(self, name: str) -> bool:
        self._run.part_names.append(self._prefix + name)
        return self._run.asked is None or self._prefix + name in self._run.asked

    def _answered(self, name: str, value: T) -> T:
        if self._prefix + name == self._run.last:
            raise Finished
        return self._run.answers.get(self._prefix + name, value)  # type: ignore[no-any-return]

    def _mistaken(self, value: Any, mistakes: Mistakes | None) -> Any:
        if not mistakes:
            return value
        run = self._run
        if run.mistake is None:
            run.named.update(dict.fromkeys(mistakes))
            return value
        return mistakes[run.mistake]() if run.mistake in mistakes else value

    def _record(self, name: str, value: Any, mistakes: Mistakes | None) -> Any:
        value = self._run.steps[self._prefix + name] = _exact(self._mistaken(value, mistakes))
        return value

    def _written(self, value: Any, places: int) -> Any:
        run = self._run
        if run.round_to is not None:
            return _each(value, max(run.round_to, places))
        run.rounds = run.rounds or not _is_short(value)
        return value


def _exact(value: Any) -> Any:
    if type(value) is Fraction:
        return value
    if isinstance(value, tuple | list):
        return tuple([_exact(entry) for entry in value])
    if isinstance(value, Rational):  # a whole number, or a plugin's standard Fraction
        return Fraction(int(value.numerator), int(value.denominator))
    raise TypeError(f"a step must be exact, not {value!r}: divide Fractions, not ints, and raise them to an int")


def _each(value: Any, places: int) -> Any:
    return tuple([_each(entry, places) for entry in value]) if isinstance(value, tuple) else rounded(value, places)


def _is_short(value: Any) -> bool:
    return all(map(_is_short, value)) if isinstance(value, tuple) else 100 % value.denominator == 0
