"""Finds each student's current worksheet or feedback in an output folder, for the `handout` export."""

from collections.abc import Iterable
from pathlib import Path
from typing import Final

from quizgen.core.errors import QuizgenError
from quizgen.exporting.google.handout import Mail, mail_to
from quizgen.folder import QuizFolder, paths
from quizgen.record import Record
from quizgen.record.sheets import sheets_of

_SUFFIXES: Final = (".pdf", ".html")


def worksheet_mails(root: Path, record: Record) -> list[Mail]:
    if not record.students:
        raise QuizgenError(f"{root}: it has no students to write to. Build again with --roster.")
    stems = {sheet.version.code: sheet.stem for sheet in sheets_of(record)}
    mails = []
    for student in record.students:
        file = _first_there(root / "students" / f"{stems[student.code]}{suffix}" for suffix in _SUFFIXES)
        if file is None and not student.withdrawn:
            who = student.name or student.label
            raise QuizgenError(f"{root / 'students'}: there is no worksheet for {who}. Build again without --no-pdf.")
        mails.append(mail_to(student, file, ""))
    return mails


def feedback_mails(root: Path, plugins: Iterable[str | Path]) -> list[Mail]:
    from quizgen.grading.session import Session  # grading is slow to import, and worksheets do not need it
    from quizgen.reporting.feedback import feedback_file

    outcome = Session(QuizFolder(root, plugins)).as_it_stands()
    if outcome.changes:
        raise QuizgenError(f"{root}: scores have changed since the feedback was written. Run 'quizgen grade {root}'.")
    mails = []
    for paper in outcome.results.papers:
        file = _first_there(root / feedback_file(paper.student, suffix) for suffix in _SUFFIXES)
        mails.append(mail_to(paper.student, file, "no feedback file; grade again" if paper.answers else paper.status))
    if not any(mail.file for mail in mails):
        raise QuizgenError(f"{root}: there is no feedback to send. Run 'quizgen grade' without --no-feedback.")
    return mails


def last_change(root: Path, mails: Iterable[Mail]) -> int:
    """In microseconds, which JavaScript's numbers still hold exactly."""
    files = (root / paths.RECORD, root / paths.LEDGER, *(mail.file for mail in mails if mail.file))
    return max(file.stat().st_mtime_ns for file in files if file.exists()) // 1000


def _first_there(paths: Iterable[Path]) -> Path | None:
    return next((path for path in paths if path.is_file()), None)
