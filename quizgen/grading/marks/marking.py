"""Marks a student's answers to one question, and changes keys for rulings."""

import html
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from quizgen.core.errors import QuizgenError
from quizgen.core.exact import HALF, ZERO, Vector
from quizgen.core.fields import ChoiceField, DecimalMark, Field, NumberField, OpenField, WordField
from quizgen.grading.marks.answering import Judged, judge, read
from quizgen.grading.marks.carrying import carry
from quizgen.grading.marks.reworking import Reworker
from quizgen.grading.reading import Readings, Unreadable, tidy
from quizgen.grading.reading.text import folded
from quizgen.grading.results import Mark
from quizgen.record import Item, Record, Settings
from quizgen.registry import Registry

MAX_QUESTIONS = 5000  # whose answers and solver runs are remembered
MAX_ANSWERS = 100_000


class Marker:
    """Marks answers to a record's items. It is quickest when given the same `Item` objects again."""

    def __init__(self, record: Record, registry: Registry) -> None:
        self._record, self._registry = record, registry
        self._questions: dict[int, _Question] = {}  # by the item's identity; each keeps its item alive
        self._remembered = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Marker, (self._record, self._registry)

    def mark(self, item: Item, typed: Sequence[str]) -> tuple[Mark, ...]:
        """One mark for each of the item's fields, given one typed text for each."""
        texts = tuple(typed)
        question = self._questions.get(id(item))
        if question is not None and (marks := question.marks.get(texts)) is not None:
            return marks
        if len(self._questions) >= MAX_QUESTIONS or self._remembered >= MAX_ANSWERS:
            self._questions, self._remembered, question = {}, 0, None
        if question is None:
            question = self._questions[id(item)] = _Question(item, self._record, self._registry)
        self._remembered += 1 + sum(map(len, texts)) // 200
        marks = question.marks[texts] = question.mark(texts)
        return marks


class _Question:
    def __init__(self, item: Item, record: Record, registry: Registry) -> None:
        self._item, self._settings = item, record.settings
        self._reworker = Reworker(item, record.source(item), registry)
        self._judged: dict[tuple[int, str], Judged] = {}
        self.marks: dict[tuple[str, ...], tuple[Mark, ...]] = {}

    def mark(self, texts: tuple[str, ...]) -> tuple[Mark, ...]:
        fields, settings = self._item.fields, self._settings
        judged = []
        for index, (field, text) in enumerate(zip(fields, texts, strict=True)):
            if (answer := self._judged.get((index, text))) is None:
                answer = self._judged[index, text] = judge(field, text, settings, lambda: self._wording)
            judged.append(answer)
        return (judged[0].mark,) if len(judged) == 1 else carry(fields, judged, settings, self._reworker)

    @cached_property
    def _wording(self) -> str:
        """What the student read, as plain text. A formula or a figure counts by its description."""
        markup = " ".join([self._item.prompt, *(field.ask for field in self._item.fields)])
        markup = re.sub(r'<[^<>]*?\b(?:alt|aria-label)="([^"]*)"[^<>]*>', r" \1 ", markup)
        lines = html.unescape(re.sub(r"<[^<>]*>", " ", markup)).split()
        return folded(" ".join(tidy(word[:100]) for word in lines))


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
