"""Works an issued question again with a student's own answers, by today's solver."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from quizgen.core.exact import Fraction, Vector, shaped
from quizgen.core.fields import ChoiceField, Field, NumberField
from quizgen.core.schema import from_json, plain
from quizgen.core.solver import keyed_fields, outcome
from quizgen.core.work import Run
from quizgen.record import Item, Source
from quizgen.registry import Registry

Answers = tuple[tuple[int, Vector], ...]  # by the field's index: its entries, or the index of its option

MAX_RUNS = 64  # kept for each question


class CannotRework(Exception):
    """Whether an answer follows from earlier ones cannot be known. The message says why."""


class Reworker:
    def __init__(self, item: Item, source: Source, registry: Registry) -> None:
        if source.type not in registry:
            raise CannotRework(f"the type '{source.type}' is not loaded (give its file with --plugin)")
        self._fields = item.fields
        self._runs: dict[tuple[Answers, str | None], Run] = {}
        self._keyed: dict[tuple[Answers, str | None], dict[str, Field]] = {}
        try:
            problem = registry[source.type]
            self._task, self._given = source.task(problem), from_json(item.given, problem.given_type)
            self._true = self._task.run(self._given)
            # The steps, not the fields, show what was issued: a ruling may have replaced a field's key.
            issued = from_json(item.steps, dict[str, Any])
            parts = [field.part for field in item.fields if isinstance(field, NumberField | ChoiceField)]
            is_same = all(plain(self._true.steps[part]) == issued[part] for part in parts)
        except Exception:  # a plugin can raise anything
            is_same = False
        if not is_same:
            raise CannotRework(f"the type '{source.type}' no longer gives the key that was issued")
        self.mistakes = tuple(self._true.named)

    def is_replaced(self, index: int) -> bool:
        """Whether the instructor has replaced this field's key, so that the solver's way to it is in question."""
        field, solved = self._fields[index], self.outcome(index, ())
        return bool(solved != field.key if isinstance(field, NumberField) else not set(solved) <= set(outcome(field)))

    def outcome(self, index: int, answers: Answers, mistake: str | None = None) -> Any:
        """The field's entries or right options, or None where the arithmetic fails before it."""
        field = self._fields[index]
        part = self._run(answers, mistake).parts.get(field.part)
        return outcome(_as_printed(part, field) if isinstance(part, ChoiceField) else part)

    def field(self, index: int, answers: Answers, mistake: str | None = None) -> Field | None:
        """The field as it would be keyed if `answers` were right."""
        run, recorded = self._run(answers, mistake), self._fields[index]
        if (keyed := self._keyed.get((answers, mistake))) is None:
            try:
                keyed = self._keyed[answers, mistake] = keyed_fields(self._task, self._given, run)
            except Exception:
                return None
        field = keyed.get(recorded.part)
        if isinstance(field, ChoiceField):
            return _as_printed(field, recorded)
        if isinstance(field, NumberField) and isinstance(recorded, NumberField):
            return _as_asked(field, recorded)
        return None

    def _run(self, answers: Answers, mistake: str | None) -> Run:
        if (run := self._runs.get((answers, mistake))) is None:
            if len(self._runs) >= MAX_RUNS:
                self._runs.clear()
                self._keyed.clear()
            try:
                run = self._task.attempt(self._given, answers=self._by_part(answers), mistake=mistake)
            except Exception:
                run = Run()
            self._runs[answers, mistake] = run
        return run

    def _by_part(self, answers: Answers) -> Mapping[str, Any]:
        by_part: dict[str, Any] = {}
        for index, values in answers:
            field = self._fields[index]
            if isinstance(field, NumberField):
                by_part[field.part] = shaped(values, field.shape)
            elif isinstance(field, ChoiceField):
                by_part[field.part] = _same_options(values, field, self._true.parts[field.part])[0]
        return by_part


def _as_printed(solved: ChoiceField, printed: Any) -> ChoiceField:
    return replace(solved, right=_same_options(solved.right, solved, printed))


def _same_options(indices: tuple[Any, ...], field: ChoiceField, other: Any) -> tuple[int, ...]:
    """Options may have been shuffled for printing."""
    if sorted(field.options) != sorted(other.options):
        return indices
    return tuple([other.options.index(field.options[index]) for index in indices])


def _as_asked(field: NumberField, asked: NumberField) -> NumberField:
    """The student rounds as the worksheet said, even if these numbers happen to come out exactly."""
    if asked.places is None or field.places is not None:
        return field
    half = Fraction(1, 2 * 10 ** (asked.value_places or 0))
    low, high = (tuple([entry + margin for entry in field.key]) for margin in (-half, half))
    return replace(field, places=asked.places, low=low, high=high)
