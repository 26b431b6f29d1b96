"""Turns a row's marks into points, under the rulings on keys, questions and reviewed answers."""

from collections.abc import Sequence
from functools import cache, lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

from msgspec.structs import replace

from quizgen.answers import ChoiceField, Field, Mark, OpenField, Verdict, is_same_answer
from quizgen.core.exact import ONE, ZERO, Fraction
from quizgen.files.tables import is_cut
from quizgen.folder.keys import KeyRulings
from quizgen.folder.ledger import Asked, Ledger, Ruling
from quizgen.grading.marker import Marker
from quizgen.grading.results import Answer
from quizgen.record import Item, Record
from quizgen.registry import Registry

_VERSIONS_KEPT = 256
_ANSWERS_KEPT = 200  # for each question of each of them


class Query(NamedTuple):
    """An answer that is, or was, for the instructor to judge."""

    id: str
    asked: Asked
    key: str  # as shown: an open question's sample answer
    reason: str
    is_waiting: bool


class Script(NamedTuple):
    """What marking needs of a row."""

    code: str
    typed: tuple[str, ...]
    position: dict[str, int]  # of each field in `typed`
    versions: dict[int, str]  # the questions that came from another version than `code`


class Scored(NamedTuple):
    answers: tuple[Answer, ...]
    queries: tuple[Query, ...]
    points: Fraction

    @property
    def readings(self) -> list[str]:
        return [answer.reading or answer.typed.strip() for answer in self.answers]


def full_key(field: Field, record: Record) -> str:
    """The key in words that mean the same in every version: all the right options, and no letters."""
    if isinstance(field, ChoiceField):
        return "; ".join(sorted(field.options[index] for index in field.right))
    return field.key_text(record.settings.decimal)


# One object for each value keeps answers small, in memory and on their way back from a worker.
_shared = lru_cache(1024)(Fraction)


def ruled_verdict(share: Fraction) -> Verdict:
    return "correct" if share >= 1 else "partial" if share else "wrong"


class Scorer:
    def __init__(self, record: Record, registry: Registry, ledger: Ledger) -> None:
        self._arguments = record, registry, Ledger(rulings=ledger.rulings)
        self._totals: dict[tuple[int, tuple[int, ...]], Fraction] = {}
        self.issues = [
            replace(issue, settings=replace(issue.settings, scoring=record.settings.scoring)) for issue in record.issues
        ]
        self._versions = {v.code: (number, v) for number, issue in enumerate(self.issues) for v in issue.versions}
        self.markers = [Marker(issue, registry) for issue in self.issues]
        self.key_rulings = KeyRulings(record, ledger)
        self.waived = [self._waived(issue, ledger) for issue in self.issues]
        reviewed = [ruling for _, ruling in ledger.decisions().values() if ruling.kind == "answer"]
        self.reviewed = {ruling.item: ruling for ruling in reviewed}
        # Also by the text, so that a ruling outlives a release that reads the answer differently.
        self.reviewed_texts = {(ruling.fields[0], ruling.key, ruling.answer): ruling for ruling in reviewed}
        self._questions = lru_cache(_VERSIONS_KEPT)(self._load)
        self.max_score = cache(self._max_score)

    def items(self, code: str) -> list[Item]:
        return self._versions[code][1].items()

    def __reduce__(self) -> tuple[Any, ...]:
        return Scorer, self._arguments

    def _max_score(self, code: str) -> Fraction:
        issue, version = self._versions[code]
        numbers = tuple(version.sources())
        if (issue, numbers) not in self._totals:
            dropped = {field for field, ruling in self.waived[issue].items() if ruling.kind == "drop"}
            questions = [self.issues[issue].questions[number - 1] for number in numbers]
            kept = (question.field_points * len(set(question.fields) - dropped) for question in questions)
            self._totals[issue, numbers] = sum(kept, ZERO)
        return self._totals[issue, numbers]

    def score_all(self, scripts: Sequence[Script]) -> list[Scored]:
        return [self.score(script) for script in scripts]

    def score(self, script: Script) -> Scored:
        code, cells, position, versions = script
        answers: list[Answer] = []
        queries: list[Query] = []
        points = ZERO
        for number, question in self._questions(code).items():
            if number in versions:
                question = self._questions(versions[number]).get(number, question)
            scored = question.score(tuple([cells[position[f]] if f in position else "" for f in question.ids]))
            answers += scored.answers
            queries += scored.queries
            points += scored.points
        return Scored(tuple(answers), tuple(queries), points)

    def _load(self, code: str) -> dict[int, "_Question"]:
        return {item.number: _Question(self, self._versions[code][0], code, item) for item in self.items(code)}

    def _waived(self, issue: Record, ledger: Ledger) -> dict[str, Ruling]:
        """Dropped and given fields. The ruling holds across a reissue that left the question as it was."""
        sources = [{f: (q.sources, q.fields) for q in i.questions for f in q.fields} for i in (*self.issues, issue)]
        return {
            field: ruling
            for ruling in ledger.in_force("drop", "give")
            for field in ruling.fields
            if sources[ruling.issue].get(field) == sources[-1].get(field)
        }


class _Question:
    """One version's draw of one question, with the rulings that bear on it."""

    def __init__(self, scorer: Scorer, issue: int, code: str, item: Item) -> None:
        record = scorer.issues[issue]
        self._scorer, self._code, self._marker = scorer, code, scorer.markers[issue]
        self._decimal, self._waived = record.settings.decimal, scorer.waived[issue]
        self._rulings, self._item = scorer.key_rulings.on(item), scorer.key_rulings.rekeyed(item)
        self._keys = [field.key_text(self._decimal) for field in self._item.fields]
        self._worth = _shared(*record.question(item).field_points.as_integer_ratio())
        self._known: dict[tuple[str, ...], Scored] = {}
        self.ids = [field.id for field in item.fields]

    def score(self, typed: tuple[str, ...]) -> Scored:
        if known := self._known.get(typed):
            return known
        answers, queries = [], []
        for field, key, text, mark in zip(
            self._item.fields, self._keys, typed, self._marker.mark(self._item, typed), strict=True
        ):
            mark = Mark("review", ZERO, reason="it is too long to read") if is_cut(text) else mark
            points = _shared(*(self._worth * mark.share).as_integer_ratio())
            about = mark.reason, self._code, mark.reading
            answer = Answer(field.id, text, key, mark.verdict, mark.mistake, points, self._worth, *about)
            if self._rulings:
                answer = self._under_key_rulings(field, answer)
            if field.id in self._waived:
                answer = _waive(answer, self._waived[field.id])
            elif answer.verdict == "review" or (self._scorer.reviewed and points < self._worth):
                answer, query = self._reviewed(field, answer, mark)
                queries += [query] if query else []
            answers.append(answer)
        scored = Scored(tuple(answers), tuple(queries), sum([a.points for a in answers], ZERO))
        if len(self._known) < _ANSWERS_KEPT:
            self._known[typed] = scored
        return scored

    def _under_key_rulings(self, field: Field, answer: Answer) -> Answer:
        ruled = answer
        for ruling in (ruling for ruling in self._rulings if field.id in ruling.fields):
            share = ONE if ruling.share is None else ruling.share
            points = self._worth * share
            if ruling.kind == "key" and ruled is answer and answer.verdict != "review":
                ruled = answer = replace(answer, note=ruling.note or "The key was corrected.")
            elif ruling.kind == "accept" and is_same_answer(field, answer.typed, ruling.answer, self._decimal):
                note = ruling.note or "This answer was accepted."
                accepted = replace(answer, verdict=ruled_verdict(share), mistake="", points=points, note=note)
                ruled = accepted if points > answer.points or answer.verdict == "review" else answer
        return ruled

    def _reviewed(self, field: Field, answer: Answer, mark: Mark) -> tuple[Answer, Query | None]:
        # An open question's sample answer may be reworded, and a pool may hold several open questions.
        key = f"(open {self._item.source + 1})" if isinstance(field, OpenField) else answer.key
        ruling = self._scorer.reviewed_texts.get((field.id, key, answer.typed))
        if answer.verdict != "review" and not (ruling and ruling.share is not None):
            return answer, None
        group = f"{field.id}\n{key}\n{mark.reading or answer.typed}"
        id_ = "ans-" + sha256(group.encode(errors="replace")).hexdigest()[:12]
        ruling = self._scorer.reviewed.get(id_, ruling)
        asked = Asked(field.id, key, answer.typed, self._worth)
        if ruling is None or ruling.share is None:
            return answer, Query(id_, asked, answer.key, mark.reason, is_waiting=True)
        points = max(self._worth * ruling.share, answer.points)
        ruled = replace(answer, verdict=ruled_verdict(ruling.share), points=points, note=ruling.note)
        return ruled, Query(ruling.item, asked, answer.key, mark.reason, is_waiting=False)


def _waive(answer: Answer, ruling: Ruling) -> Answer:
    if ruling.kind == "drop":
        return replace(answer, points=ZERO, max_points=ZERO, note=ruling.note or "This question was dropped.")
    return replace(answer, points=answer.max_points, note=ruling.note or "Everyone was given these points.")
