"""Stores a grading, and writes all that is made from it: tables, the class report, feedback and gradebooks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from quizgen.core.errors import QuizgenError
from quizgen.core.workers import Progress, in_parallel
from quizgen.files.csv_out import csv_bytes
from quizgen.folder import QuizFolder, paths
from quizgen.folder.ledger import Change
from quizgen.grading.results import Results
from quizgen.grading.rows import Fate
from quizgen.grading.session import Session
from quizgen.printing.missing_fonts import missing_fonts
from quizgen.printing.pdf import load_engine
from quizgen.publishing.documents import publish_keys
from quizgen.publishing.recovery import finish_killed_run
from quizgen.reporting import leaderboard, scores, summary
from quizgen.reporting.feedback import FeedbackWriter, feedback_file
from quizgen.reporting.gradebooks import Gradebook
from quizgen.reporting.report import ClassReport

Feedback = Literal["html", "pdf", "none"]
_PAGES_WORTH_A_WORKER = {".html": 200, ".pdf": 2}


@dataclass(frozen=True)
class GradeResult:
    """What a grading gave. `lines` says it in words."""

    folder: Path  # the results folder
    results: Results
    rows: tuple[Fate, ...]  # what became of each row received
    changes: tuple[Change, ...]  # scores that differ from the last run's
    waiting: int  # items in review.csv
    lines: tuple[str, ...]


def current_results(root: str | Path, plugins: Iterable[str | Path] = ()) -> tuple[QuizFolder, Results]:
    """Grade what a folder holds, and change nothing in it, unless a killed run left it unfinished."""
    finish_killed_run(root, plugins)
    folder = QuizFolder(root, plugins)
    return folder, Session(folder).as_it_stands().results


def publish_results(
    session: Session,
    feedback: bool | Feedback,
    progress: Progress | None,
    *,
    never_lower: bool = False,
    release: bool = False,
    is_brief: bool = False,
) -> GradeResult:
    """`feedback` is True for the kind last asked for. `is_brief` keeps the lines to what changed."""
    if feedback not in (True, False, "html", "pdf", "none"):
        raise QuizgenError(f"feedback is {feedback!r}. Use True, False, 'pdf' or 'html'.")
    folder, ledger = session.folder, session.folder.ledger
    if feedback in ("html", "pdf"):
        ledger.feedback = "pdf" if feedback == "pdf" else "html"
    wanted = "" if feedback in (False, "none") else f".{ledger.feedback}"
    outcome = session.finish(never_lower=never_lower, is_sent=bool(wanted), release=release)
    results = outcome.results
    session.save(outcome)
    lines = list(summary.rulings_made(outcome.rulings))
    if ledger.batches:
        _write_tables(folder, results, outcome.fates)
        pages = _write_feedback(folder, results, wanted, progress)
        reported = [*_write_report(folder, results, pages), *_write_gradebooks(folder, results)]
        reported += _write_leaderboard(folder, results)
        changed = list(summary.changed_scores(outcome.changes))
        if not changed and (outcome.rulings or is_brief):
            changed = ["No score changed."]
        if is_brief:
            lines += [*changed, f"All of {folder.root / paths.RESULTS} is up to date."]
        else:
            lines += [*summary.overview(results, outcome.fates), *changed, *reported]
    publish_keys(folder, progress)
    if waiting := len(results.waiting):
        lines.append(f"To review: {waiting} in {folder.root / paths.REVIEW}. Fill in 'points' there and grade again.")
    rows, changes = tuple(outcome.fates), tuple(outcome.changes)
    return GradeResult(folder.root / paths.RESULTS, results, rows, changes, waiting, tuple(lines))


def _write_tables(folder: QuizFolder, results: Results, fates: list[Fate]) -> None:
    folder.files.write(paths.SCORES, csv_bytes(scores.score_rows(results)))
    folder.files.write(paths.ANSWERS, csv_bytes(scores.answer_rows(results)))
    folder.files.write(paths.ROWS, csv_bytes(scores.fate_rows(fates)))
    if folder.ledger.changes:
        folder.files.write(paths.CHANGES, csv_bytes(scores.change_rows(folder.ledger.changes)))


def _write_report(folder: QuizFolder, results: Results, pages: dict[str, str]) -> Iterator[str]:
    report = ClassReport(results)
    folder.files.write(
        paths.REPORT, report.html({key: name.removeprefix(paths.RESULTS) for key, name in pages.items()})
    )
    yield from summary.findings(report)
    yield f"Scores: {folder.root / paths.SCORES}"
    yield f"Report: {folder.root / paths.REPORT}"
    if pages:
        yield f"Feedback: {folder.root / paths.FEEDBACK}, a file for each student who answered."
        yield from summary.withheld_keys(results)


def _write_feedback(folder: QuizFolder, results: Results, wanted: str, progress: Progress | None) -> dict[str, str]:
    """Writes the kind asked for and no other, and removes outdated files. Returns a file for each student."""
    files, pages = folder.files, dict[str, str]()
    # Feedback gives the keys away, so it is only for those who have answered. Version by version decodes each once.
    papers = sorted((paper for paper in results.papers if paper.has_answered), key=lambda paper: paper.student.code)
    current = set()
    for suffix in (".pdf", ".html"):
        if suffix != wanted and (wanted or not any(folder.root.glob(f"{paths.FEEDBACK}*{suffix}"))):
            continue
        writer, stale = FeedbackWriter(results.record, suffix, folder.ledger.hide_names), []
        for paper in papers:
            name, source = feedback_file(paper.student, suffix), writer.fingerprint(paper)
            if not files.is_current(name, source):
                if not wanted:
                    continue
                stale.append((name, source, paper))
            current.add(name)
            pages[paper.student.key] = name
        if stale and suffix == ".pdf":
            load_engine()
            typed = [text for _, _, paper in stale for text in (paper.student.name, *(a.typed for a in paper.answers))]
            files.notices += missing_fonts(" ".join(typed))
        jobs, per_worker = [paper for _, _, paper in stale], _PAGES_WORTH_A_WORKER[suffix]
        written = in_parallel(writer, jobs, doing="Writing feedback", progress=progress, per_worker=per_worker)
        for (name, source, _), page in zip(stale, written, strict=True):
            files.write(name, page, source=source)
    files.prune(paths.FEEDBACK, keep=current)
    return pages


def _write_gradebooks(folder: QuizFolder, results: Results) -> Iterator[str]:
    book = Gradebook(results, folder.ledger.gradebook_column)
    tables = {"canvas": book.canvas_rows(), "moodle": book.moodle_rows(), "classroom": book.classroom_rows()}
    for target, rows in tables.items():
        folder.files.write(paths.GRADEBOOK.format(target), csv_bytes(rows))
    scale = f"{'scaled to' if book.is_scaled else 'out of'} {book.out_of}"
    yield f"Gradebooks: {folder.root / paths.GRADEBOOK.format('*')}, column '{book.column}', {scale}."
    if names := [student.name or student.label for student in book.left_out_of_moodle()]:
        yield f"  Not in Moodle's, for want of an email or ID of their own: {summary.listed(names)}."


def _write_leaderboard(folder: QuizFolder, results: Results) -> Iterator[str]:
    files, hide_names = folder.files, folder.ledger.hide_names
    files.prune(f"{paths.LEADERBOARD}.")
    files.prune(paths.ENTRANTS)
    if results.record.settings.competition:
        places, unsettled = leaderboard.ranking(results, hide_names), leaderboard.being_checked(results)
        files.write(f"{paths.LEADERBOARD}.csv", csv_bytes(leaderboard.leaderboard_rows(places, unsettled)))
        files.write(f"{paths.LEADERBOARD}.html", leaderboard.leaderboard_page(results.record, places, unsettled))
        state = f" (provisional; entries being checked: {unsettled})" if unsettled else ""
        yield f"Leaderboard: {folder.root / paths.LEADERBOARD}.html{state}"
        if hide_names:
            files.write(paths.ENTRANTS, csv_bytes(leaderboard.entrant_rows(places)))
            yield f"  Its names are hidden. Who is who: {folder.root / paths.ENTRANTS}"
