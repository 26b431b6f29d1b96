"""An author's question whose answer is a number, a list or a grid."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Annotated, Any

from msgspec import Meta

from quizgen.core.authoring.blanks import EXACT_PLACES, blanks_in, ends
from quizgen.core.authoring.expressions import Scope
from quizgen.core.authoring.functions import Term, Undefined, noted, number
from quizgen.core.authoring.prose import Filling
from quizgen.core.errors import QuizgenError
from quizgen.core.exact import Fraction, Value, flat, places_to_show, rounded
from quizgen.problems.authored import _base
from quizgen.problems.authored._base import Authored, Given, Mistakes, blaming
from quizgen.problems.authored._draw_table import names_in, scope_of
from quizgen.solver.work import Work


class Options(_base.Options, frozen=True, kw_only=True):
    answer: Any  # a number or an expression; for `numbers`, a list of them
    mistakes: Mistakes = {}  # by name: { answer, feedback }
    percent: bool = False  # the answer is a proportion, asked for as a percentage
    unit: Annotated[str, Meta(max_length=60)] = ""  # printed as "Answer in …"

    def __post_init__(self) -> None:
        super().__post_init__()
        with blaming("answer"):
            names_in(self.answer, self.draw)
        if self.percent and isinstance(self.answer, int | Decimal) and not -10 < self.answer < 10:
            raise ValueError(f"with 'percent', 'answer' is a proportion. Write {self.answer}% as {self.answer / 100}")
        for name, mistake in self.mistakes.items():
            with blaming(f"mistakes.{name}.answer"):
                names_in(mistake.answer, self.later_names)

    @property
    def later_names(self) -> list[str]:
        return [*self.draw, "answer"]


class Calculation(Authored[Options]):
    def shape(self, value: Term) -> Value:
        """The value, if it is what this type asks for."""
        raise NotImplementedError

    def complete(self, o: Options, scope: Scope) -> Scope:
        with blaming("answer"):
            scope.values["answer"] = self.shape(scope.evaluate(o.answer))
        return scope

    def ask(self, g: Given, o: Options, work: Work, scope: Scope, filling: Filling) -> None:
        answer = self.shape(scope.values["answer"])
        endless = [entry * (100 if o.percent else 1) for entry in flat(answer) if not ends(entry)]
        by_hand = scope_of(o.draw, g.values, partial(_derived, work, o, _given_in_the_text(o), bool(endless)))
        work.part(
            "answer",
            self.shape(by_hand.evaluate(o.answer, work)),
            mistakes={name: partial(_mistaken, scope, name, m.answer, self.shape) for name, m in o.mistakes.items()},
            places=max((places_to_show(entry, 2) for entry in endless if not rounded(entry, 2)), default=None),
            percent=o.percent,
            unit=o.unit,
            exact_to=EXACT_PLACES,
            strict=True,
        )


def _mistaken(scope: Scope, name: str, source: Any, shape: Callable[[Term], Value]) -> Value:
    try:
        with blaming(f"mistakes.{name}.answer"):
            return shape(scope.evaluate(source))
    except Undefined:
        raise  # the mistake does not apply to this draw
    except ValueError as error:
        raise QuizgenError(f"{error}.") from None


def _given_in_the_text(o: Options) -> set[str]:
    """The names that are printed, and those that they are made from. Students never work those out."""
    given = {name for blank in blanks_in(o.text).values() for name in blank.expression.names} if o.draw else set()
    for name, entry in reversed(o.draw.items()):
        if name in given and isinstance(entry, str):
            given |= names_in(entry, o.draw)
    return given


def _derived(work: Work, o: Options, given: set[str], is_rounded: bool, name: str, scope: Scope) -> Term:
    """A value that students work out, and may round to write down."""
    if name in given or not isinstance(o.draw[name], str):
        return scope.evaluate(o.draw[name])
    value = scope.evaluate(o.draw[name], work)
    if isinstance(o.answer, str) and o.answer.strip() == name and not is_rounded:
        return value
    entries = value if isinstance(value, tuple) else (value,)
    # A step can make a question ask for two places, which an answer that comes out exactly must not.
    if not is_rounded or ends(value) or not all(isinstance(entry, Fraction) for entry in entries):
        return noted(work, value)
    places = max(places_to_show(number(entry), 2) for entry in entries)
    return work.scope("derived").step(name, value, places=places)  # type: ignore[type-var]
