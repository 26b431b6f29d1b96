"""What an author's own questions share: Markdown text, a draw with conditions, a solution and named mistakes."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Annotated, Any, ClassVar, TypeVar

from msgspec import Meta

from quizgen.answers import DecimalMark
from quizgen.core.authoring.blanks import blanks_in
from quizgen.core.authoring.expressions import Scope
from quizgen.core.authoring.functions import Undefined, term_of
from quizgen.core.authoring.prose import Filling, plain_text
from quizgen.core.errors import QuizgenError
from quizgen.core.rng import Rng, digest
from quizgen.core.schema import Model, to_json
from quizgen.problems.authored._draw_table import check_entry, draw_values, drawn_names, names_in, scope_of
from quizgen.solver.problem import BaseOptions, Problem
from quizgen.solver.work import Rejected, Work

Text = Annotated[str, Meta(max_length=20_000)]
# The draw filter counts its tries, so a cheap condition gets several goes in each.
_STEPS_A_TRY, _STEPS_A_FAILURE = 400, 10


class Mistake(Model, frozen=True):
    answer: Any
    feedback: Text = ""


class Options(BaseOptions, frozen=True, kw_only=True):
    text: Text  # the question, in Markdown
    solution: Text = ""  # the worked solution, in Markdown
    draw: Annotated[dict[str, Any], Meta(max_length=50)] = {}  # by name: a range, a list or an expression
    where: str | Annotated[tuple[str, ...], Meta(max_length=50)] = ()  # conditions on the draw
    lines: Annotated[int, Meta(ge=0, le=30)] | None = None  # of room to work or write in
    decimal: DecimalMark = "point"  # set at the top of the quiz, not here

    def __post_init__(self) -> None:
        if not self.text.strip():
            raise ValueError("'text' is empty. Write the question there")
        for place, (name, entry) in enumerate(self.draw.items()):
            with blaming(f"draw.{name}"):
                check_entry(name, entry, list(self.draw)[:place])
        if self.conditions and not self.draw:
            raise ValueError("'where' sets conditions on 'draw', which is missing. Add it")
        with blaming("where"):
            names_in(self.conditions, self.later_names)
        for key, text in self.shown():
            self._check_blanks(key, text, list(self.draw))
        for key, text in self.withheld():
            self._check_blanks(key, text, self.later_names)

    @property
    def conditions(self) -> tuple[str, ...]:
        return (self.where,) if isinstance(self.where, str) else self.where

    @property
    def later_names(self) -> list[str]:
        """What conditions, solutions and mistakes may use."""
        return list(self.draw)

    def named_mistakes(self) -> Mapping[str, Mistake]:
        return getattr(self, "mistakes", {})

    def shown(self) -> Iterator[tuple[str, str]]:
        """The texts that students are handed, each with its key in the quiz file."""
        yield "text", self.text

    def withheld(self) -> Iterator[tuple[str, str]]:
        yield "solution", self.solution
        for name, mistake in self.named_mistakes().items():
            yield f"mistakes.{name}.feedback", mistake.feedback

    def shown_blanks(self, g: "Given") -> Filling:
        return _filling(self, self.shown(), scope_of(self.draw, g.values))

    def _check_blanks(self, key: str, text: str, known: list[str]) -> None:
        with blaming(key):
            for blank in blanks_in(text).values() if self.draw else ():
                blank.expression.require_names(known)


Mistakes = Annotated[dict[Annotated[str, Meta(pattern=r"^\w[\w -]{0,59}\Z")], Mistake], Meta(max_length=20)]
O = TypeVar("O", bound=Options)  # noqa: E741


class Given(Model, frozen=True):
    values: dict[str, Any] = {}
    order: tuple[int, ...] = ()  # of shuffled options
    question: str = ""  # tells it from another question that drew the same values

    def __post_init__(self) -> None:
        for value in self.values.values():
            term_of(value)


class Authored(Problem[Given, O]):
    """Subclass as `Authored[Options]` and write `ask`."""

    wording: ClassVar[Collection[str]] = ("text", "solution", "mistakes", "lines", "difficulty")
    example: ClassVar[Mapping[str, Any]]  # options that make a question, for showing the type

    def ask(self, g: Given, o: O, work: Work, scope: Scope, filling: Filling) -> None:
        raise NotImplementedError

    def complete(self, o: O, scope: Scope) -> Scope:
        """Adds the values that follow from the draw, such as the answer."""
        return scope

    def is_random(self, o: O) -> bool:
        return any(drawn_names(o.draw))

    def must_show(self, mistake: str, o: O) -> bool:
        return False  # to insist that a skipped ReLU shows would make every answer 0

    def draw(self, rng: Rng, o: O) -> Given:
        scope = Scope()
        while True:
            try:
                values = draw_values(o.draw, rng, scope)
                self.complete(o, scope)
                for condition in o.conditions:
                    if not scope.evaluate(condition):
                        raise Undefined(f"the condition {condition!r} does not hold")
                return Given(values, question=f"{digest(o.text, to_json(o.draw)) % 16**8:08x}")
            except Undefined as error:
                scope.steps += _STEPS_A_FAILURE
                if not any(drawn_names(o.draw)):
                    raise
                if scope.steps > _STEPS_A_TRY:
                    raise Rejected(str(error)) from None

    def solve(self, g: Given, o: O, work: Work) -> None:
        try:
            scope = self.complete(o, scope_of(o.draw, g.values))
            filling = _filling(o, chain(o.shown(), o.withheld()), scope)
        except ValueError as error:
            work.prefer(not isinstance(error, Undefined), str(error))
            raise QuizgenError(f"{str(error).rstrip('.')}. Change that or 'draw'.") from None
        for inside, blank in blanks_in(o.text).items() if o.draw else ():
            # A key comes from the numbers as printed, so the question prints none rounded.
            cause = f"{inside.strip()!r} would be rounded in the text: give it a name in 'draw', with round(…, 2)"
            work.prefer(blank.is_exact(scope.evaluate(blank.expression.text)), cause)
        work.show(blanks=filling)
        self.ask(g, o, work, scope, filling)

    def explain(self, g: Given, o: O) -> Mapping[str, str]:
        texts = {name: mistake.feedback for name, mistake in o.named_mistakes().items() if mistake.feedback}
        filling = _filling(o, iter(texts.items()), self.complete(o, scope_of(o.draw, g.values))) if texts else {}
        return {name: plain_text(text, filling) for name, text in texts.items()}


@contextmanager
def blaming(key: str) -> Iterator[None]:
    """Names the key of the quiz file in a ValueError."""
    try:
        yield
    except (ValueError, TypeError) as error:
        raise (Undefined if isinstance(error, Undefined) else ValueError)(f"{key!r}: {error}") from None


def _filling(o: Options, texts: Iterator[tuple[str, str]], scope: Scope) -> dict[str, str]:
    """Without a draw, braces are plain text."""
    blanks = {inside: blank for _, text in texts if o.draw for inside, blank in blanks_in(text).items()}
    return {inside: blank.text(scope.evaluate(blank.expression.text), o.decimal) for inside, blank in blanks.items()}
