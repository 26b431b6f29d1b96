"""`quizgen correct`"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path

from quizgen.core.errors import QuizgenError
from quizgen.core.exact import Fraction
from quizgen.core.workers import Progress, without_collection
from quizgen.folder import QuizFolder
from quizgen.folder.rulings import Accept, Drop, Give, NewKey, describe
from quizgen.grading.corrections import Correction
from quizgen.grading.session import Session
from quizgen.publishing.recovery import finish_killed_run
from quizgen.publishing.results import Feedback, GradeResult, publish_results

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
    _require(True, key or accept or drop or give or student or row or undo, "no ruling is given")
    with QuizFolder.editing(folder, plugins) as opened, without_collection():
        session = Session(opened, progress)
        session.read_review()
        correction = Correction(session, student, code, note.strip())
        for number in [undo] if isinstance(undo, int) else undo:
            correction.undo(number)
        if row:
            correction.on_row(row.strip().lower(), count=count, ignore=ignore)
        correction.on_keys(NewKey, key or {}, None)
        correction.on_keys(Accept, accept or {}, None if points is None else str(points))
        correction.on_questions(Drop, drop)
        correction.on_questions(Give, give)
        if is_personal:
            correction.on_student(None if score is None else str(score), field, extend, excuse=excuse)
        result = publish_results(session, feedback, progress, never_lower=never_lower, is_brief=True)
    return replace(result, lines=(*opened.files.notices, *result.lines))


def rulings(folder: str | Path) -> list[str]:
    """Every ruling made in `folder`, in words, with the number that undoes it."""
    finish_killed_run(folder, ())
    opened = QuizFolder(folder)
    opened.require_issued()
    return [describe(*pair) for pair in enumerate(opened.ledger.rulings, 1)]


def _require(given: object, needed: object, fault: str) -> None:
    if given and not needed:
        raise QuizgenError(f"{fault}. See 'quizgen correct --help'.")
