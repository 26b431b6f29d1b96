"""Compares a reading with one field's key and its recorded mistakes. It knows nothing of the other fields."""

from msgspec import Struct
from msgspec.structs import replace

from quizgen.core.exact import ONE, ZERO, Fraction, Vector
from quizgen.core.fields import ChoiceField, Field, NumberField, WordField
from quizgen.grading.reading import Reading
from quizgen.grading.results import Verdict
from quizgen.record import Scoring

_RANKS = {"correct": 4, "carried": 3, "rounding": 2, "partial": 1}


class Credit(Struct, frozen=True, gc=False):
    verdict: Verdict
    share: Fraction

    def beats(self, other: "Credit") -> bool:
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
    """The named mistakes that give this answer; `roughly`, those that give it if cut off or rounded short."""
    values = reading.values
    if isinstance(field, NumberField):
        return tuple([name for name, target in field.mistakes.items() if gives(field, reading, target, roughly)])
    if isinstance(field, ChoiceField):
        chosen, wrong = set(values), set(values) - set(field.right)
        if not field.select_all:
            return tuple([name for name, given in field.mistakes.items() if chosen <= set(given)])
        if roughly:  # its wrong options were ticked, whatever else was
            return tuple(
                [name for name, given in field.mistakes.items() if set() < set(given) - set(field.right) <= wrong]
            )
        return tuple([name for name, given in field.mistakes.items() if chosen == set(given)])
    if isinstance(field, WordField):
        return tuple([name for name, words in field.mistakes.items() if values[0] in words])
    return ()


def gives(field: NumberField, reading: Reading, target: Vector, roughly: bool) -> bool:
    values = reading.values
    if not roughly or len(values) != len(target):
        return field.matches(values, target)
    for index, (value, aim) in enumerate(zip(values, target, strict=True)):
        gap = abs(value - aim)
        if gap >= 1:
            return False
        # Where the key is exact, a mistake's value need not be; but a whole number near it is just another number.
        asked = replace(field, places=3) if field.places is None and value.denominator > 1 else field
        if gap > field.slack(index, aim) and not _is_rough(asked, reading, index, aim):
            return False
    return True


def _is_rough(field: NumberField, reading: Reading, index: int, target: Fraction) -> bool:
    value = reading.values[index]
    return index not in reading.one_digit and abs(value - target) < 1 and field.is_rough(value, target)
