"""Marks a student's answers to one question."""

import html
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from quizgen.answers import Judged, Mark
from quizgen.grading.marks.carrying import carry
from quizgen.grading.marks.reworking import Reworker
from quizgen.record import Item, Record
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
                answer = self._judged[index, text] = field.judge(text, settings, lambda: self._wording)
            judged.append(answer)
        return (judged[0].mark,) if len(judged) == 1 else carry(fields, judged, settings, self._reworker)

    @cached_property
    def _wording(self) -> str:
        """What the student read, as plain text. A formula or a figure counts by its description."""
        markup = " ".join([self._item.prompt, *(field.ask for field in self._item.fields)])
        markup = re.sub(r'<[^<>]*?\b(?:alt|aria-label)="([^"]*)"[^<>]*>', r" \1 ", markup)
        return html.unescape(re.sub(r"<[^<>]*>", " ", markup))
