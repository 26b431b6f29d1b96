"""Turns each part of one `correct` command into rulings."""

from collections.abc import Iterable, Mapping
from datetime import date

from msgspec.structs import replace

from quizgen.core.errors import QuizgenError
from quizgen.folder.rulings import Accept, Drop, Excuse, Extension, Give, NewKey, Ruling, describe
from quizgen.grading.requests import code_named, deadline, fields_named, key_ruling, one_field, row_ruling, score_ruling
from quizgen.grading.results import Paper
from quizgen.grading.session import Session
from quizgen.record import Record


class Correction:
    def __init__(self, session: Session, student: str, code: str, note: str) -> None:
        self._session, self._record = session, session.folder.record
        self._student, self._code, self._note = student, code, note

    def undo(self, number: int) -> None:
        folder = self._session.folder
        if not 1 <= number <= len(folder.ledger.rulings) or folder.ledger.rulings[number - 1].undone:
            raise QuizgenError(f"there is no ruling {number} in force. See the numbers with --list.")
        undone = replace(folder.ledger.rulings[number - 1], undone=True)
        self._session.rule(undone, number)
        folder.files.notices.append(describe(number, undone))

    def on_row(self, id_: str, *, count: bool, ignore: bool) -> None:
        session = self._session
        if not any(row.id == id_ for row in session.rows):
            raise QuizgenError(f"there is no row {id_!r}. Copy its ID from results/review.csv or results/rows.csv.")
        matcher = session.grader.identifier
        self._rule(row_ruling(id_, matcher, student=self._student, code=self._code, count=count, ignore=ignore))
        for fate in session.grader.rows.set_aside:
            if fate.row.id == id_ and fate.outcome == "review":
                raise QuizgenError(f"{id_} still cannot count. {fate.why} Add --student or --code.")

    def on_keys(self, kind: type[NewKey | Accept], answers: Mapping[str, str], points: str | None) -> None:
        for name, answer in answers.items():
            code = code_named(self._code, self._session.grader.identifier)
            if self._student and not code:  # the version in which the student met this field
                paper = self._paper()
                code = next(
                    (a.code for a in paper.answers if a.field.lower() == name.strip().lower()), paper.student.code
                )
            self._rule(key_ruling(kind, name, str(answer), code, self._issue(code), points))

    def on_questions(self, kind: type[Drop | Give], names: str | Iterable[str]) -> None:
        for name in [names] if isinstance(names, str) else names:
            self._rule(kind(fields=fields_named(name, self._record), issue=len(self._record.earlier)))

    def on_student(self, score: str | None, field: str, extend: str | date | None, *, excuse: bool) -> None:
        paper = self._paper()
        student, who = paper.student, paper.student.name or paper.student.label
        if student.withdrawn:
            raise QuizgenError(f"{student.label} is withdrawn. Put them back on the roster and build again first.")
        if extend is not None:
            if not self._record.settings.due:
                raise QuizgenError("this quiz has no due date to extend. Set 'due' in the quiz file and build again.")
            self._rule(Extension(student=student.key, who=who, until=deadline(extend)))
        if score is not None:
            self._rule(score_ruling(paper, score, field and one_field(field, self._issue(student.code))))
        if excuse:
            self._rule(Excuse(student=student.key, who=who))

    def _paper(self) -> Paper:
        grader = self._session.grader
        return grader.grade(grader.identifier.named(self._student)).paper

    def _issue(self, code: str) -> Record:
        return self._record.issues[self._session.grader.identifier.issue_of[code]] if code else self._record

    def _rule(self, ruling: Ruling) -> None:
        self._session.rule(replace(ruling, note=self._note))
