"""Changes a field's key for a ruling."""

from typing import Any

from msgspec.structs import replace

from quizgen.answers.answering import judge, read
from quizgen.answers.fields import ChoiceField, Field, NumberField, OpenField, WordField
from quizgen.answers.reading import Readings, Unreadable, tidy
from quizgen.answers.reading.text import folded
from quizgen.core.errors import QuizgenError
from quizgen.core.exact import HALF, ZERO, DecimalMark, Vector


def with_key(field: Field, typed: str, decimal: DecimalMark) -> Field:
    """The field with what the instructor typed as its key. A mistake that gives the new key is one no longer."""
    if isinstance(field, OpenField):
        raise QuizgenError(f"{field.id} is an open question and has no key. Give its points in review.csv.")
    if isinstance(field, WordField):
        _read_key(field, typed, decimal)
        word = replace(field, accepted=(typed.strip(),), mistakes={})
        wrong = {name: words for name, words in field.mistakes.items() if not any(_is_right(word, w) for w in words)}
        return replace(word, mistakes=wrong)
    values = _read_key(field, typed, decimal).meant[0].values
    keyed = replace(field, right=values) if isinstance(field, ChoiceField) else _with_values(field, values)
    mistakes: Any = {name: given for name, given in keyed.mistakes.items() if not keyed.accepts(given)}  # type: ignore[arg-type]
    return replace(keyed, mistakes=mistakes)


def is_same_answer(field: Field, typed: str, accepted_text: str, decimal: DecimalMark) -> bool:
    """Whether `typed` would be correct if `accepted_text` were the key. Text that is no key must be the same text."""
    try:
        if folded(tidy(typed)).split() == folded(tidy(accepted_text)).split() != []:
            return True
        return _is_right(with_key(field, accepted_text, decimal), typed, decimal)
    except (QuizgenError, Unreadable):
        return False


def _is_right(field: Field, typed: str, decimal: DecimalMark = "point") -> bool:
    from quizgen.record import Settings

    return judge(field, typed, Settings(title="", decimal=decimal)).mark.verdict == "correct"


def _read_key(field: Field, typed: str, decimal: DecimalMark) -> Readings:
    try:
        if not (text := tidy(typed)):
            raise Unreadable("it is empty")
        return read(field, text, decimal)
    except Unreadable as cause:
        raise QuizgenError(
            f"{typed[:50]!r} cannot be the key of {field.id}: {cause}. Write it like this: {field.key_text(decimal)}"
        ) from None


def _with_values(field: NumberField, key: Vector) -> NumberField:
    """A new entry is right within half a unit of the places asked. One that is as it was keeps its interval."""
    margin = ZERO if field.value_places is None else HALF / 10**field.value_places
    spans = [(entry - margin, entry + margin) for entry in key]
    shape = field.shape if len(key) == len(field.key) else (len(key),)
    if shape == field.shape:
        for index, old in enumerate(field.as_asked(field.key)):
            if key[index] == old:
                spans[index] = field.low[index], field.high[index]
    low, high = zip(*spans, strict=True)
    return replace(field, key=key, low=low, high=high, shape=shape)
