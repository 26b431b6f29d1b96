"""Turns a row's marks into points, under the rulings on keys, questions and reviewed answers."""

from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from msgspec.structs import replace

from quizgen.core.exact import ONE, ZERO, Fraction
from quizgen.core.fields import ChoiceField, Field, OpenField
from quizgen.files.tables import is_cut
from quizgen.grading.ledger import Asked, Ledger, Ruling
from quizgen.grading.marking import Marker, is_same_answer, with_key
from quizgen.grading.results import Answer, Mark, Verdict
from quizgen.grading.submissions import Submission, issues_of
from quizgen.record import Item, Record
from quizgen.registry import Registry

_VERSIONS_KEPT = 1024
_ANSWERS_KEPT = 200  # for each question of each of them
_TOO_LONG = Mark("review", ZERO, reading="(too long)", reason="it is too long to read")


class Query(NamedTuple):
    """An answer that is, or was, for the instructor to judge."""

    id: str
    asked: Asked
    key: str  # as shown: an open question's sample answer
    reason: str
    is_waiting: bool


class Scored(NamedTuple):
    answers: tuple[Answer, ...]
    readings: tuple[str, ...]
    queries: tuple[Query, ...]
    points: Fraction


def same_question(item: Item) -> object:
    """Equal for two versions that ask the very same thing, whatever the order of their options."""
    asked = [(f.ask, sorted(f.options) if isinstance(f, ChoiceField) else f.key_text()) for f in item.fields]
    return item.number, item.source, item.prompt, asked


def full_key(field: Field, record: Record) -> str:
    """The key in words that mean the same in every version: all the right options, and no letters."""
    if isinstance(field, ChoiceField):
        return "; ".join(sorted(field.options[index] for index in field.right))
    return field.key_text(record.settings.decimal)


def ruled_verdict(share: Fraction) -> Verdict:
    return "correct" if share >= 1 else "partial" if share else "wrong"


class Scorer:
    def __init__(self, record: Record, registry: Registry, ledger: Ledger) -> None:
        self.record = record
        self.issues = [
            replace(issue, settings=replace(issue.settings, scoring=record.settings.scoring))
            for issue in issues_of(record)
        ]
        self._versions = {v.code: (number, v) for number, issue in enumerate(self.issues) for v in issue.versions}
        self.markers = [Marker(issue, registry) for issue in self.issues]
        self.keyed = [
            (ruling, same_question(item))
            for ruling in ledger.in_force("key", "accept")
            for item in (self.items(ruling.code) if ruling.code in self._versions else ())
            if any(field.id in ruling.fields for field in item.fields)
        ]
        self.waived = [self._waived(issue, ledger) for issue in self.issues]
        reviewed = [ruling for _, ruling in ledger.decisions().values() if ruling.kind == "answer"]
        self.reviewed = {ruling.item: ruling for ruling in reviewed}
        # Also by the text, so that a ruling outlives a release that reads the answer differently.
        self.reviewed_texts = {(ruling.fields[0], ruling.key, ruling.answer): ruling for ruling in reviewed}
        self._questions = lru_cache(_VERSIONS_KEPT)(self._load)

    def items(self, code: str) -> list[Item]:
        return self._versions[code][1].items()

    def max_score(self, code: str) -> Fraction:
        return sum((question.max_points for question in self._questions(code).values()), ZERO)

    def score(self, row: Submission, code: str, versions: dict[int, str]) -> Scored:
        """`versions` names the questions that came from another version than `code`."""
        answers: list[Answer] = []
        readings: list[str] = []
        queries: list[Query] = []
        points, cells, position = ZERO, row.typed, row.origin.position
        for number, question in self._questions(code).items():
            if number in versions:
                question = self._questions(versions[number]).get(number, question)
            scored = question.score(tuple([cells[position[f]] if f in position else "" for f in question.ids]))
            answers += scored.answers
            readings += scored.readings
            queries += scored.queries
            points += scored.points
        return Scored(tuple(answers), tuple(readings), tuple(queries), points)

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
        self._rulings = [ruling for ruling, asked in scorer.keyed if asked == same_question(item)]
        self._item = replace(item, fields=tuple(map(self._rekeyed, item.fields))) if self._rulings else item
        self._keys = [field.key_text(self._decimal) for field in self._item.fields]
        self._worth = record.question(item).field_points
        self._known: dict[tuple[str, ...], Scored] = {}
        self.ids = [field.id for field in item.fields]
        dropped = sum(self._waived[id_].kind == "drop" for id_ in self.ids if id_ in self._waived)
        self.max_points = self._worth * (len(self.ids) - dropped)

    def score(self, typed: tuple[str, ...]) -> Scored:
        if known := self._known.get(typed):
            return known
        answers, readings, queries = [], [], []
        for field, key, text, mark in zip(
            self._item.fields, self._keys, typed, self._marker.mark(self._item, typed), strict=True
        ):
            mark = _TOO_LONG if is_cut(text) else mark
            points = self._worth * mark.share
            answer = Answer(
                field.id, text, key, mark.verdict, mark.mistake, points, self._worth, mark.reason, self._code
            )
            if self._rulings:
                answer = self._under_key_rulings(field, answer)
            if field.id in self._waived:
                answer = _waive(answer, self._waived[field.id])
            elif answer.verdict == "review" or (self._scorer.reviewed and points < self._worth):
                answer, query = self._reviewed(field, answer, mark)
                queries += [query] if query else []
            answers.append(answer)
            readings.append(mark.reading or text.strip())
        scored = Scored(tuple(answers), tuple(readings), tuple(queries), sum([a.points for a in answers], ZERO))
        if len(self._known) < _ANSWERS_KEPT:
            self._known[typed] = scored
        return scored

    def _rekeyed(self, field: Field) -> Field:
        keys = [ruling.answer for ruling in self._rulings if ruling.kind == "key" and field.id in ruling.fields]
        return with_key(field, keys[-1], self._decimal) if keys else field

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
