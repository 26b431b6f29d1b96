"""Works an issued question again with a student's own answers, by today's solver."""

from collections.abc import Collection
from functools import cached_property
from typing import Any, NamedTuple

from msgspec.structs import replace

from quizgen.answers import ChoiceField, Field, NumberField
from quizgen.core.exact import HALF, Vector, shaped
from quizgen.core.schema import from_json, plain
from quizgen.record import Item, Source
from quizgen.registry import Registry
from quizgen.solver.solution import Task, keyed_fields, outcome
from quizgen.solver.work import Run

Answers = tuple[tuple[int, Vector], ...]  # by the field's index: its entries, or the index of its option

MAX_REMEMBERED = 64  # outcomes, for each question
ARITHMETIC_FAILS = "the arithmetic fails with that answer"


class CannotRework(Exception):
    """Whether an answer follows from earlier ones cannot be known. The message says why."""


class _Solved(NamedTuple):
    task: Task
    given: Any
    run: Run


class Reworker:
    """The solver is not loaded until an outcome is asked for."""

    def __init__(self, item: Item, source: Source, registry: Registry) -> None:
        self._item, self._fields, self._source, self._registry = item, item.fields, source, registry
        self._outcomes: dict[tuple[int, Answers, str | None], Any] = {}

    @cached_property
    def replaced(self) -> frozenset[int]:
        """The fields whose keys a ruling has replaced. The recorded steps still show what was issued."""
        return frozenset(
            index
            for index, field in enumerate(self._fields)
            if (
                isinstance(field, NumberField) and plain(shaped(field.key, field.shape)) != self._issued.get(field.part)
            )
            or (
                isinstance(field, ChoiceField)
                and not field.calculated
                and not field.accepts(self._issued.get(field.part, ()))
            )
        )

    @cached_property
    def keys(self) -> list[Any]:
        """Each field's outcome when nothing goes wrong."""
        return [outcome(self._solved.run.parts.get(field.part)) for field in self._fields]

    @property
    def mistakes(self) -> Collection[str]:
        return self._solved.run.named

    def outcome(self, index: int, answers: Answers, mistake: str | None = None) -> Any:
        """The field's entries or right options, or None where the arithmetic fails before it."""
        key = index, answers, mistake
        if key not in self._outcomes:
            if len(self._outcomes) >= MAX_REMEMBERED:
                self._outcomes.clear()
            self._outcomes[key] = outcome(self._run(index, answers, mistake).parts.get(self._fields[index].part))
        return self._outcomes[key]

    def field(self, index: int, answers: Answers, mistake: str | None = None) -> Field:
        """The field as it would be keyed if `answers` were right."""
        asked, (task, given, _) = self._fields[index], self._solved
        try:
            field = keyed_fields(task, given, self._run(index, answers, mistake))[asked.part]
        except Exception:
            raise CannotRework(ARITHMETIC_FAILS) from None
        if isinstance(field, NumberField) and isinstance(asked, NumberField):
            return _as_asked(field, asked)
        return field

    @cached_property
    def _issued(self) -> dict[str, Any]:
        return from_json(self._item.steps, dict[str, Any])

    @property
    def _solved(self) -> _Solved:
        if self._source.type not in self._registry:
            raise CannotRework(f"the type '{self._source.type}' is not loaded (give its file with --plugin)")
        if self._solved_as_issued is None:
            raise CannotRework(f"the type '{self._source.type}' no longer gives the key that was issued")
        return self._solved_as_issued

    @cached_property
    def _solved_as_issued(self) -> _Solved | None:
        parts = [field.part for field in self._fields if isinstance(field, NumberField | ChoiceField)]
        try:
            problem = self._registry[self._source.type]
            task, given = self._source.task(problem), from_json(self._item.given, problem.given_type)
            run = task.run(given)
            is_same = all(plain(run.steps[part]) == self._issued[part] for part in parts)
        except Exception:  # a plugin can raise anything
            return None
        return _Solved(task, given, run) if is_same else None

    def _run(self, last: int, answers: Answers, mistake: str | None) -> Run:
        task, given, _ = self._solved
        by_part: dict[str, Any] = {}
        for index, values in answers:
            field = self._fields[index]
            by_part[field.part] = shaped(values, field.shape) if isinstance(field, NumberField) else values[0]
        try:
            return task.attempt(given, answers=by_part, mistake=mistake, last=self._fields[last].part)
        except Exception:
            return Run()


def _as_asked(field: NumberField, asked: NumberField) -> NumberField:
    """The student rounds as the worksheet said, even if these numbers happen to come out exactly."""
    if asked.value_places is None or field.places is not None:
        return field
    half = HALF / 10**asked.value_places
    low, high = (tuple([entry + margin for entry in field.key]) for margin in (-half, half))
    return replace(field, places=asked.places, low=low, high=high)
