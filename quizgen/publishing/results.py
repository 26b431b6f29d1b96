"""Writes what is made from graded papers: the class report, feedback, gradebook files and a leaderboard."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from quizgen.core.workers import Progress, in_parallel
from quizgen.files.csv_out import csv_bytes
from quizgen.files.transaction import Folder
from quizgen.grading.results import Results
from quizgen.grading.summary import listed
from quizgen.printing.missing_fonts import missing_fonts
from quizgen.printing.pdf import load_engine
from quizgen.reporting import leaderboard
from quizgen.reporting.feedback import FEEDBACK, FeedbackWriter, feedback_file, has_feedback
from quizgen.reporting.gradebooks import Gradebook
from quizgen.reporting.report import ClassReport

_REPORT, _LEADERBOARD, _ENTRANTS = "results/report.html", "results/leaderboard.", "instructor/entrants.csv"
_PAGES_WORTH_A_WORKER = {".html": 200, ".pdf": 2}


@dataclass(frozen=True)
class ReportOptions:
    feedback: Literal["html", "pdf", "none"] = "html"
    gradebook_column: str | None = None  # the quiz's title, if not given
    hide_names: bool = False  # on the leaderboard


def write_reports(folder: Folder, results: Results, options: ReportOptions, progress: Progress | None) -> list[str]:
    """Returns lines for the terminal."""
    files = _write_feedback(folder, results, options, progress)
    report = ClassReport(results)
    folder.write(_REPORT, report.html({key: name.removeprefix("results/") for key, name in files.items()}))
    lines = ["To teach again:"] if report.lessons else []
    for lesson in report.lessons:
        lines.append(f"  {lesson.numbers} {lesson.heading} ({len(lesson.students)} of {lesson.asked} students)")
    if report.unsolved:
        lines.append(f"Nobody got {', '.join(report.unsolved)} right. If a key is wrong, see 'quizgen correct --help'.")
    if report.matches:
        lines.append(f"Papers with answers that fit another version: {len(report.matches)}. The report lists them.")
    lines += [f"Scores: {folder.root / 'results' / 'scores.csv'}", f"Report: {folder.root / _REPORT}"]
    if files:
        lines.append(f"Feedback: {folder.root / FEEDBACK}, a file for each student who answered.")
    return [*lines, *_write_gradebooks(folder, results, options), *_write_leaderboard(folder, results, options)]


def _write_feedback(
    folder: Folder, results: Results, options: ReportOptions, progress: Progress | None
) -> dict[str, str]:
    """Writes the kind asked for and no other, and removes outdated files. Returns a file for each student."""
    files: dict[str, str] = {}
    current = set()
    for suffix in (".pdf", ".html"):
        is_wanted = suffix == f".{options.feedback}"
        if not is_wanted and not (options.feedback == "none" and any(folder.root.glob(f"{FEEDBACK}*{suffix}"))):
            continue
        writer, stale = FeedbackWriter(results.record, suffix, options.hide_names), []
        # Version by version, so that each is decoded once.
        for paper in sorted(filter(has_feedback, results.papers), key=lambda paper: paper.student.code):
            name, source = feedback_file(paper.student, suffix), writer.fingerprint(paper)
            if not folder.is_current(name, source):
                if not is_wanted:
                    continue
                stale.append((name, source, paper))
            current.add(name)
            files[paper.student.key] = name
        if stale and suffix == ".pdf":
            load_engine()
            typed = [text for _, _, paper in stale for text in (paper.student.name, *(a.typed for a in paper.answers))]
            folder.notices += missing_fonts(" ".join(typed))
        papers, per_worker = [paper for _, _, paper in stale], _PAGES_WORTH_A_WORKER[suffix]
        pages = in_parallel(writer, papers, doing="Writing feedback", progress=progress, per_worker=per_worker)
        for (name, source, _), page in zip(stale, pages, strict=True):
            folder.write(name, page, source=source)
    folder.prune(FEEDBACK, keep=current)
    return files


def _write_gradebooks(folder: Folder, results: Results, options: ReportOptions) -> Iterator[str]:
    book = Gradebook(results, options.gradebook_column)
    folder.write("results/gradebook-canvas.csv", csv_bytes(book.canvas_rows()))
    folder.write("results/gradebook-moodle.csv", csv_bytes(book.moodle_rows()))
    folder.write("results/gradebook-classroom.csv", csv_bytes(book.classroom_rows()))
    scale = f"{'scaled to' if book.is_scaled else 'out of'} {book.out_of}"
    yield f"Gradebooks: {folder.root / 'results' / 'gradebook-*.csv'}, column '{book.column}', {scale}."
    if names := [student.name or student.label for student in book.left_out_of_moodle()]:
        yield f"  Not in Moodle's, for want of an email or ID of their own: {listed(names)}."


def _write_leaderboard(folder: Folder, results: Results, options: ReportOptions) -> Iterator[str]:
    folder.prune(_LEADERBOARD)
    folder.prune(_ENTRANTS)
    if results.record.settings.competition:
        places = leaderboard.ranking(results, options.hide_names)
        folder.write(f"{_LEADERBOARD}csv", csv_bytes(leaderboard.leaderboard_rows(places)))
        folder.write(f"{_LEADERBOARD}html", leaderboard.leaderboard_page(results.record, places))
        yield f"Leaderboard: {folder.root / _LEADERBOARD}html"
        if options.hide_names:
            folder.write(_ENTRANTS, csv_bytes(leaderboard.entrant_rows(places)))
            yield f"  Its names are hidden. Who is who: {folder.root / _ENTRANTS}"
