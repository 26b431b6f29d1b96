"""Runs one written solution several ways, to get its keys, their accepted intervals and each mistake's values."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec.structs import replace

from quizgen.answers import ChoiceField, Field, NumberField
from quizgen.core.errors import QuizgenError, suggest
from quizgen.core.exact import HALF, Fraction, Vector, fits, flat, shape_of
from quizgen.solver.problem import AnyProblem
from quizgen.solver.work import Finished, NumberPart, Run, Work

UNDEFINED = (ArithmeticError, ValueError, IndexError)  # what a wrong method or a student's numbers can run into
STEP_PLACES = (2, 3, 4)  # what students round their steps to; more places land between these and the exact value


@dataclass(frozen=True, slots=True)
class Task:
    """A problem type as the instructor set it."""

    problem: AnyProblem
    options: Any
    parts: tuple[str, ...] | None = None
    places: int | None = None

    def run(self, given: Any, **how: Any) -> Run:
        """One pass through the solution; `how` sets the fields of `Run`."""
        run = Run(self.parts, self.places, **how)
        self.problem.solve(given, self.options, Work(run))
        return run

    def attempt(self, given: Any, **how: Any) -> Run:
        """Like `run`, but where the arithmetic stops being defined, the parts before that are the result."""
        run = Run(self.parts, self.places, **how)
        try:
            self.problem.solve(given, self.options, Work(run))
        except (Finished, *UNDEFINED):
            pass
        return run


@dataclass(frozen=True, slots=True)
class Solution:
    given: Any
    fields: tuple[Field, ...]
    run: Run  # the true one, with its steps
    mistakes: Mapping[str, Run]


def solve(task: Task, given: Any, **how: Any) -> Solution:
    run = task.run(given, **how)
    for name in task.parts or ():
        if name not in run.part_names:
            raise QuizgenError(f"'parts': there is no part {name!r}. {suggest(name, run.part_names)}")
    mistakes = {name: task.attempt(given, mistake=name) for name in run.named}
    fields = keyed_fields(task, given, run).values()
    return Solution(given, tuple(_with_mistakes(field, mistakes) for field in fields), run, mistakes)


def keyed_fields(task: Task, given: Any, run: Run) -> dict[str, Field]:
    """The fields of a finished run, by part, each accepting whatever rounding the steps on the way would give."""
    again = partial(task.attempt, given, answers=run.answers, mistake=run.mistake, last=run.last)
    others = [again(round_to=places) for places in (STEP_PLACES if run.rounds and len(run.steps) > 1 else ())]
    if others and len(run.part_names) > 1:
        others.append(again(round_to=2, keeps_steps=True))
    return {name: _keyed(name, part, [other.parts.get(name) for other in others]) for name, part in run.parts.items()}


def outcome(part: NumberPart | Field | None) -> Any:
    """What a run gave for one part: its entries, its right options, or None."""
    if isinstance(part, NumberPart):
        return flat(part.value)
    return part.right if isinstance(part, ChoiceField) else None


def _keyed(name: str, part: NumberPart | Field, after_rounding: Iterable[NumberPart | Field | None]) -> Field:
    outcomes = [outcome(other) for other in after_rounding if other is not None]
    if isinstance(part, NumberPart):
        return _number_field(name, part, outcomes)
    if isinstance(part, ChoiceField) and outcomes and not part.select_all:
        return replace(part, right=tuple(dict.fromkeys(part.right + sum(outcomes, ()))))
    return part


def _number_field(name: str, part: NumberPart, after_rounding: list[Vector]) -> NumberField:
    key = low = high = flat(part.value)
    moved = [values for values in after_rounding if values != key and len(values) == len(key)]
    places, scale = part.places, 2 * part.percent
    if places is None and (moved or not all(fits(entry, part.exact_to + scale) for entry in key)):
        places = 2
    if places is not None:
        unit = Fraction(1, 10 ** (places + scale))
        spans = [(min(entries), max(entries)) for entries in zip(key, *moved, strict=True)]
        margins = [unit * (HALF if least == most else 3 * HALF) for least, most in spans]
        low = tuple(least - margin for (least, _), margin in zip(spans, margins, strict=True))
        high = tuple(most + margin for (_, most), margin in zip(spans, margins, strict=True))
    shape = shape_of(part.value)
    return NumberField(
        part=name, key=key, low=low, high=high, shape=shape, places=places, percent=part.percent, unit=part.unit
    )


def _with_mistakes(field: Field, runs: Mapping[str, Run]) -> Field:
    if not isinstance(field, NumberField | ChoiceField):
        return field
    outcomes = {name: outcome(run.parts.get(field.part)) for name, run in runs.items()}
    return replace(field, mistakes={name: got for name, got in outcomes.items() if got and not field.accepts(got)})
