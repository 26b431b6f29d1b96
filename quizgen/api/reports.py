"""Writes what is made from graded papers: the class report, feedback, gradebook files and a leaderboard."""

from dataclasses import dataclass
from typing import Literal

from quizgen.api.workers import Progress
from quizgen.files.csv_out import csv_bytes
from quizgen.files.folder import Folder
from quizgen.grading.results import Results
from quizgen.reporting.gradebooks import Gradebook


@dataclass(frozen=True)
class ReportOptions:
    feedback: Literal["html", "pdf", "none"] = "html"
    gradebook_column: str | None = None  # the quiz's title, if not given
    hide_names: bool = False  # on the leaderboard


def write_reports(folder: Folder, results: Results, options: ReportOptions, progress: Progress | None) -> list[str]:
    """Returns lines for the terminal."""
    book = Gradebook(results, options.gradebook_column)
    folder.write("results/gradebook-canvas.csv", csv_bytes(book.canvas_rows()))
    folder.write("results/gradebook-moodle.csv", csv_bytes(book.moodle_rows()))
    folder.write("results/gradebook-classroom.csv", csv_bytes(book.classroom_rows()))
    return []
