"""Compares a reading with one field's key and its recorded mistakes. It knows nothing of the other fields."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from quizgen.answers.fields import ChoiceField, Field, NumberField, OpenField, WordField
from quizgen.answers.marks import Verdict
from quizgen.answers.reading import Reading
from quizgen.core.exact import ONE, ZERO, Fraction, Vector

if TYPE_CHECKING:
    from quizgen.record import Scoring

_RANKS = {"correct": 4, "carried": 3, "rounding": 2, "partial": 1}


class Credit(Struct, frozen=True, gc=False):
    verdict: Verdict
    share: Fraction

    def beats(self, other: Credit) -> bool:
        return (self.share, _RANKS.get(self.verdict, 0)) > (other.share, _RANKS.get(other.verdict, 0))


CORRECT, WRONG = Credit("correct", ONE), Credit("wrong", ZERO)


def credit(field: Field, reading: Reading, scoring: Scoring) -> Credit:
    values = reading.values
    if isinstance(field, NumberField):
        return _number_credit(field, reading, scoring)
    if isinstance(field, ChoiceField):
        if field.accepts(values):
            return CORRECT
        is_partial = field.select_all and set(values) < set(field.right)
        return Credit("partial", scoring.partial * len(values) / len(field.right)) if is_partial else WRONG
    return CORRECT if isinstance(field, WordField) and values[0] in field.accepted else WRONG


def _number_credit(field: NumberField, reading: Reading, scoring: Scoring) -> Credit:
    values = reading.values
    if len(values) != len(field.key):
        return WRONG
    missed = [index for index, value in enumerate(values) if not field.low[index] <= value <= field.high[index]]
    if not missed:
        return CORRECT
    earned = WRONG
    if len(missed) < len(values) and not is_uniform(values):
        earned = Credit("partial", scoring.partial * Fraction(len(values) - len(missed), len(values)))
    if all(_is_rough(field, reading, index, field.key[index]) for index in missed):
        rounding = Credit("rounding", scoring.rounding)
        return rounding if rounding.beats(earned) else earned
    return earned


def is_uniform(values: Vector) -> bool:
    return len(values) > 1 and values.count(values[0]) == len(values)


def mistakes_shown(field: Field, reading: Reading, *, roughly: bool = False) -> tuple[str, ...]:
    mistakes = {} if isinstance(field, OpenField) else field.mistakes
    return tuple([name for name, target in mistakes.items() if gives(field, reading, target, roughly=roughly)])


def gives(field: Field, reading: Reading, target: tuple[Any, ...], *, roughly: bool) -> bool:
    """Whether a method that leads to `target` explains the answer; `roughly`, even if that was cut off or added to."""
    values = reading.values
    if isinstance(field, NumberField):
        return len(values) == len(target) and all(
            _is_near(field, reading, index, aim, roughly) for index, aim in enumerate(target)
        )
    if isinstance(field, ChoiceField) and field.select_all:
        wrong = set(target) - set(field.right)
        return set(values) == set(target) or (roughly and bool(wrong) and wrong <= set(values))
    return set(values) <= set(target)


def _is_near(field: NumberField, reading: Reading, index: int, aim: Fraction, roughly: bool) -> bool:
    value = reading.values[index]
    gap = abs(value - aim)
    if gap <= field.slack(index, aim):
        return True
    if not roughly or gap >= reading.reach[index]:
        return False
    # Where the key is exact, a mistake's value need not be. But a whole number near it is only another number.
    asked = replace(field, places=3) if field.places is None and value.denominator > 1 else field
    return asked.is_rough(value, aim)


def _is_rough(field: NumberField, reading: Reading, index: int, target: Fraction) -> bool:
    value = reading.values[index]
    return abs(value - target) < reading.reach[index] and field.is_rough(value, target)
