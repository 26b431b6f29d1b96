"""The steps that `grade` and `correct` share: open a folder, read her review, grade everything, write it all."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Literal

from quizgen.core.errors import QuizgenError
from quizgen.core.workers import Progress, in_parallel
from quizgen.files.csv_out import csv_bytes
from quizgen.files.transaction import Folder
from quizgen.folder.inbox import Inbox, require_this_quiz
from quizgen.folder.ledger import LEDGER_FILE, RECEIVED, Change, Ruling, load_ledger
from quizgen.grading.changes import floor_ruling, record_changes, with_floors
from quizgen.grading.papers import Fate, Graded, Grader
from quizgen.grading.results import Results
from quizgen.grading.review import REVIEW_FILE, read_review, review_rows
from quizgen.grading.rulings import describe
from quizgen.grading.summary import changed_scores, summary
from quizgen.record import load_record
from quizgen.registry import Registry
from quizgen.reporting import scores
from quizgen.responses.submissions import Submission

Feedback = Literal["html", "pdf", "none"]
_RULINGS_SHOWN = 10


@dataclass(frozen=True)
class GradeResult:
    """What a grading gave. `lines` says it in words."""

    folder: Path  # the results folder
    results: Results
    rows: tuple[Fate, ...]  # what became of each row received
    changes: tuple[Change, ...]  # scores that differ from the last run's
    waiting: int  # items in review.csv
    lines: tuple[str, ...]


def feedback_kind(feedback: bool | Feedback) -> Feedback | None:
    """None stands for the kind that was last asked for."""
    if feedback not in (True, False, "html", "pdf", "none"):
        raise QuizgenError(f"feedback is {feedback!r}. Use True, False, 'pdf' or 'html'.")
    return feedback if isinstance(feedback, str) else None if feedback else "none"


@contextmanager
def without_collection() -> Iterator[None]:
    """Grading makes millions of small objects that all stay, and looking for garbage among them triples its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Regrading:
    """An output folder's record and ledger, in memory. Only `write` touches the disk."""

    def __init__(self, root: Path, plugins: Iterable[str | Path]) -> None:
        self.root, self.record, self.ledger = root, load_record(root), load_ledger(root)
        self.inbox = Inbox(root, self.record, self.ledger)
        self._registry = Registry(plugins)
        self._rulings_before = len(self.ledger.rulings)
        self._rows: list[Submission] | None = None
        self._grader: Grader | None = None

    @property
    def rows(self) -> list[Submission]:
        if self._rows is None:
            self._rows = self.inbox.rows()
        return self._rows

    @property
    def grader(self) -> Grader:
        """Under the rulings so far."""
        if self._grader is None:
            self._grader = Grader(self.record, self._registry, self.ledger, self.rows)
        return self._grader

    def rule(self, rulings: Iterable[Ruling]) -> None:
        for ruling in rulings:
            self.ledger.rulings.append(ruling)
            self._grader = None

    def forget_grader(self) -> None:
        self._grader = None

    def read_review(self, copy: Path | None = None) -> None:
        own = self.root / REVIEW_FILE
        if own.is_file():
            self.rule(read_review(own, self.ledger, self.grader.identifier, is_copy=False))
            # A spreadsheet offers to save in its own format, beside the CSV file.
            saved = [path for ending in (".xlsx", ".ods") if (path := own.with_suffix(ending)).is_file()]
            copy = copy or next((path for path in saved if path.stat().st_mtime > own.stat().st_mtime), None)
        if copy:
            self.rule(read_review(copy, self.ledger, self.grader.identifier, is_copy=True))

    def require_this_quiz(self) -> None:
        for _, table in groupby(self.rows, key=lambda row: id(row.origin)):
            if (rows := list(table))[0].origin.file.name in self.inbox.new:
                self.inbox.notices += require_this_quiz(rows, self.grader)

    def graded(self, progress: Progress | None = None, *, never_lower: bool = False) -> list[Graded]:
        self.grader.run(partial(in_parallel, doing="Grading", progress=progress))
        graded = with_floors(self.grader.graded, self.ledger)
        if never_lower:
            self.ledger.rulings += floor_ruling(graded, self.ledger)
            graded = with_floors(self.grader.graded, self.ledger)
        return graded

    def write(
        self,
        folder: Folder,
        graded: list[Graded],
        feedback: Feedback | None,
        progress: Progress | None,
        *,
        is_brief: bool = False,
    ) -> GradeResult:
        """`is_brief` keeps the lines to what changed."""
        from quizgen.publishing.results import ReportOptions, write_reports  # not needed to read results

        ledger, fates = self.ledger, self.grader.fates
        if feedback and feedback != "none":
            ledger.feedback = feedback
        results = Results(self.record, tuple(one.paper for one in graded))
        changes = record_changes(graded, ledger)
        review = review_rows(self.record, graded, fates, ledger)
        waiting = sum(row[-1] == "waiting" for row in review)
        # In this order, a kill leaves no ledger that names a missing file, and no ruling that was only in review.csv.
        for name, data in self.inbox.new.items():
            folder.write(RECEIVED + name, data)
        folder.write(LEDGER_FILE, ledger.encode(), absorbed=True)
        folder.prune(RECEIVED, {RECEIVED + file.name for file in ledger.files})
        made = list(enumerate(ledger.rulings, 1))[self._rulings_before :]
        lines = [*self.inbox.notices, *(describe(*pair) for pair in made[-_RULINGS_SHOWN:])]
        if len(made) > _RULINGS_SHOWN:
            lines.append(f"{len(made)} rulings were stored. 'quizgen correct --list' shows them all.")
        if ledger.batches:
            folder.write(REVIEW_FILE, csv_bytes(review), absorbed=True)
            folder.write("results/scores.csv", csv_bytes(scores.score_rows(results)))
            folder.write("results/answers.csv", csv_bytes(scores.answer_rows(results)))
            folder.write("results/rows.csv", csv_bytes(scores.fate_rows(fates)))
            if ledger.changes:
                folder.write("results/changes.csv", csv_bytes(scores.change_rows(ledger.changes)))
            options = ReportOptions(feedback or ledger.feedback, ledger.gradebook_column, ledger.hide_names)
            reported = write_reports(folder, results, options, progress)
            changed = [*changed_scores(changes)] or ["No score changed."] * bool(made or is_brief)
            if is_brief:
                lines += [*changed, f"All of {self.root / 'results'} is up to date."]
            else:
                lines += [*summary(results, fates), *changed, *reported]
        if waiting:
            lines.append(f"To review: {waiting} in {self.root / REVIEW_FILE}. Fill in 'points' there and grade again.")
        return GradeResult(self.root / "results", results, tuple(fates), tuple(changes), waiting, tuple(lines))
