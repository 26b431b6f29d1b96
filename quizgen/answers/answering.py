"""Reads one typed answer and judges it against its own field alone."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING
from zlib import crc32

from msgspec import Struct

from quizgen.answers.fields import ChoiceField, Field, NumberField, WordField
from quizgen.answers.judging import CORRECT, WRONG, Credit, credit, mistakes_shown
from quizgen.answers.marks import Mark
from quizgen.answers.reading import Reading, Readings, Unreadable, read_choice, read_numbers, read_word, tidy
from quizgen.core.exact import ZERO, DecimalMark, Fraction, decimal_text, fits

if TYPE_CHECKING:
    from quizgen.record import Settings

TWO_READINGS = "it can be read in two ways, and only the less likely one earns credit"
_SHOWN = 200  # characters of an unreadable answer that its group in review.csv goes by


class Judged(Struct, frozen=True, gc=False):
    mark: Mark
    reading: Reading | None = None  # the one that was marked; None if blank or unreadable
    readings: Readings | None = None
    mistakes: tuple[str, ...] = ()  # all that give this answer

    @property
    def credit(self) -> Credit:
        return Credit(self.mark.verdict, self.mark.share)


BLANK = Judged(Mark("blank", ZERO))


def read(field: Field, text: str, decimal: DecimalMark, question: Callable[[], str] = str) -> Readings:
    """`text` is tidy and not empty."""
    if isinstance(field, NumberField):
        return read_numbers(text, field, decimal, question)
    if isinstance(field, ChoiceField):
        return read_choice(text, field, decimal, question)
    if isinstance(field, WordField):
        return read_word(text, field, question)
    raise Unreadable("an open question")


def judge(field: Field, typed: str, settings: Settings, question: Callable[[], str] = str) -> Judged:
    text = typed
    try:
        if not (text := tidy(typed)):
            return BLANK
        readings = read(field, text, settings.decimal, question)
    except Unreadable as doubt:
        return Judged(Mark("review", ZERO, "", _as_typed(text), str(doubt)))
    reading, earned = best(field, readings.meant, settings)
    if earned is CORRECT:
        return Judged(Mark("correct", earned.share, "", spelled(field, reading)), reading, readings)
    if readings.doubt or (readings.possible and best(field, readings.possible, settings)[1].beats(earned)):
        return Judged(Mark("review", ZERO, "", _as_typed(text), readings.doubt or TWO_READINGS), None, readings)
    mistakes: tuple[str, ...] = ()
    for candidate in readings.meant if earned is WRONG else (reading,):
        if roughly := mistakes_shown(field, candidate, roughly=True):
            exactly = mistakes_shown(field, candidate)
            reading, mistakes = candidate, exactly if exactly or earned.verdict == "rounding" else roughly
            break
    mark = Mark(earned.verdict, earned.share, mistakes[0] if mistakes else "", spelled(field, reading))
    return Judged(mark, reading, readings, mistakes)


def best(field: Field, readings: tuple[Reading, ...], settings: Settings) -> tuple[Reading, Credit]:
    """The reading that earns most; of equals, the first."""
    chosen, most = readings[0], credit(field, readings[0], settings.scoring)
    for reading in readings[1:]:
        if (earned := credit(field, reading, settings.scoring)).beats(most):
            chosen, most = reading, earned
    return chosen, most


def spelled(field: Field, reading: Reading) -> str:
    """One spelling for all the ways to type an answer."""
    if isinstance(field, NumberField):
        return ", ".join([_number(value * 100) + "%" if field.percent else _number(value) for value in reading.values])
    if isinstance(field, ChoiceField):
        return "; ".join(sorted(field.options[index] for index in reading.values))
    return str(reading.values[0])


def _number(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value.numerator)
    return decimal_text(value, 12).rstrip("0") if fits(value, 12) else str(value)


def _as_typed(text: str) -> str:
    if len(text) <= _SHOWN:
        return " ".join(text.casefold().split())
    # Long answers that start alike must not share a ruling.
    return f"{' '.join(text[:_SHOWN].split())}… ({crc32(text.encode(errors='replace')):08x})"
