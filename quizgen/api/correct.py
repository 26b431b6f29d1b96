"""Records the instructor's rulings, and regrades."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace as with_lines
from datetime import date
from pathlib import Path

from msgspec.structs import replace

from quizgen.api.regrading import Feedback, GradeResult, Regrading, feedback_kind, without_collection
from quizgen.core.errors import QuizgenError
from quizgen.core.exact import Fraction
from quizgen.core.workers import Progress
from quizgen.files.transaction import updating
from quizgen.folder.ledger import Kind, Ruling, load_ledger
from quizgen.grading import rulings as make
from quizgen.publishing.documents import publish_keys
from quizgen.record import Student, load_record

Points = str | int | float | Fraction


def correct(
    folder: str | Path,
    *,
    key: Mapping[str, str] | None = None,
    accept: Mapping[str, str] | None = None,
    points: Points | None = None,
    drop: str | Iterable[str] = (),
    give: str | Iterable[str] = (),
    student: str = "",
    code: str = "",
    score: Points | None = None,
    field: str = "",
    extend: str | date | None = None,
    excuse: bool = False,
    row: str = "",
    count: bool = False,
    ignore: bool = False,
    undo: int | Iterable[int] = (),
    note: str = "",
    never_lower: bool = False,
    feedback: bool | Feedback = True,
    plugins: Iterable[str | Path] = (),
    progress: Progress | None = None,
) -> GradeResult:
    """Store rulings in `folder` and regrade it. The result's `changes` say whose score moved, and why.

    - `key={"Q3a": "16"}` replaces a key, and `accept` allows another answer, for full marks or for `points`.
      Where the question differs between versions, `code` or `student` says which.
    - `drop` takes questions or fields out of the total, and `give` gives everyone their points.
    - For one `student`: `score` (the total, or one `field`'s), `extend` to a new deadline, or `excuse`.
    - For one `row` of rows.csv: whose it is (`student`), its `code`, that it must `count`, or to `ignore` it.
    - `undo` takes back rulings by number. `never_lower` keeps every score at its last share of full marks or above.
    """
    root, kind = Path(folder), feedback_kind(feedback)
    undone = [undo] if isinstance(undo, int) else list(undo)
    is_personal = score is not None or extend is not None or excuse
    _require(is_personal, student, "--score, --extend and --excuse need --student")
    _require(field, score is not None, "--field needs --score")
    _require(points is not None, accept, "--points needs --accept")
    _require(count or ignore, row, "--count and --ignore need --row")
    _require(
        row, bool(student or code or count) != ignore, "--row needs --ignore, or else --student, --code or --count"
    )
    _require(
        student, is_personal or key or accept or row, "--student needs --score, --extend, --excuse, --key or --row"
    )
    _require(code, key or accept or row, "--code needs --key, --accept or --row")
    _require((drop or give) and (student or code), False, "--drop and --give are for everyone, not for one student")
    _require(True, key or accept or drop or give or student or row or undone, "no ruling is given")
    with updating(root) as output, without_collection():
        work = Regrading(root, plugins)
        work.read_review()
        for number in undone:
            make.undo(number, work.ledger)
            work.forget_grader()
            work.inbox.notices.append(make.describe(number, work.ledger.rulings[number - 1]))
        asked = _Request(work, student, code, note)
        if row:
            asked.on_row(row.strip().lower(), count=count, ignore=ignore)
        asked.on_keys("key", key or {}, None)
        asked.on_keys("accept", accept or {}, None if points is None else str(points))
        asked.on_questions("drop", drop)
        asked.on_questions("give", give)
        if is_personal:
            asked.on_student(None if score is None else str(score), field, extend, excuse=excuse)
        result = work.write(output, work.graded(progress, never_lower=never_lower), kind, progress, is_brief=True)
        if key or any(work.ledger.rulings[number - 1].kind == "key" for number in undone):
            publish_keys(output, work.record, work.ledger, progress)
    return with_lines(result, lines=(*result.lines, *output.notices))


def rulings(folder: str | Path) -> list[str]:
    """Every ruling made in `folder`, in words, with the number that undoes it."""
    load_record(Path(folder))
    return [make.describe(*pair) for pair in enumerate(load_ledger(Path(folder)).rulings, 1)]


def _require(given: object, needed: object, fault: str) -> None:
    if given and not needed:
        raise QuizgenError(f"{fault}. See 'quizgen correct --help'.")


class _Request:
    """Turns each part of one call into rulings, checked against what the folder holds."""

    def __init__(self, work: Regrading, student: str, code: str, note: str) -> None:
        self._work, self._student, self._code, self._note = work, student, code, note.strip()

    def on_row(self, id_: str, *, count: bool, ignore: bool) -> None:
        work = self._work
        if not any(row.id == id_ for row in work.rows):
            raise QuizgenError(f"there is no row {id_!r}. Copy its ID from results/review.csv or results/rows.csv.")
        identifier = work.grader.identifier
        ruling = make.row_ruling(id_, identifier, student=self._student, code=self._code, count=count, ignore=ignore)
        self._rule([ruling])
        if doubt := work.grader.doubt_about(id_):
            raise QuizgenError(f"{id_} still cannot count. {doubt} Add --student or --code.")

    def on_keys(self, kind: Kind, answers: Mapping[str, str], points: str | None) -> None:
        for name, answer in answers.items():
            grader = self._work.grader
            code = make.code_named(self._code, grader.identifier) or (self._student and self._graded_code(name))
            issue = grader.scorer.issues[grader.identifier.issue_of[code] if code else -1]
            self._rule(
                [make.key_ruling(Ruling(kind, code=code, answer=str(answer)), name, grader.scorer, issue, points)]
            )

    def on_questions(self, kind: Kind, names: str | Iterable[str]) -> None:
        record = self._work.record
        named = [make.fields_named(name, record) for name in ([names] if isinstance(names, str) else names)]
        self._rule(Ruling(kind, fields=fields, issue=len(record.earlier)) for fields in named)

    def on_student(self, score: str | None, field: str, extend: str | date | None, *, excuse: bool) -> None:
        student = self._who()
        if student.withdrawn:
            raise QuizgenError(f"{student.label} is withdrawn. Put them back on the roster and build again first.")
        if extend is not None and not self._work.record.settings.due:
            raise QuizgenError("this quiz has no due date to extend. Set 'due' in the quiz file and build again.")

        def asked() -> Iterator[Ruling]:
            if extend is not None:
                yield Ruling("extend", until=make.deadline(extend))
            if score is not None:
                yield self._score(student, score, field)
            if excuse:
                yield Ruling("excuse")

        self._rule([make.about(student, ruling) for ruling in asked()])

    def _score(self, student: Student, score: str, field: str) -> Ruling:
        paper = self._work.grader.grade(student).paper
        if not field:
            return Ruling("score", points=make.share_of(score, paper.max_score) * paper.max_score)
        grader = self._work.grader
        field = make.one_field(field, grader.scorer.issues[grader.identifier.issue_of[paper.student.code]])
        for answer in paper.answers:
            if answer.field == field:
                return Ruling("score", fields=(field,), share=make.share_of(score, answer.max_points))
        raise QuizgenError(f"{student.label} has no graded answer to {field}. Leave out --field to set the total.")

    def _who(self) -> Student:
        return self._work.grader.identifier.named(self._student)

    def _graded_code(self, field: str) -> str:
        """The version in which the student met this field."""
        paper = self._work.grader.grade(self._who()).paper
        return next((a.code for a in paper.answers if a.field.lower() == field.strip().lower()), paper.student.code)

    def _rule(self, rulings: Iterable[Ruling]) -> None:
        self._work.rule([replace(ruling, note=self._note) for ruling in rulings])
