"""Grades response files into an output folder's results."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from quizgen.api.regrading import Feedback, GradeResult, Regrading, feedback_kind, without_collection
from quizgen.core.errors import QuizgenError
from quizgen.core.workers import Progress
from quizgen.files.transaction import updating
from quizgen.grading.results import Results
from quizgen.grading.review import REVIEW_FILE
from quizgen.responses.received import DateOrder

Paths = str | Path | Iterable[str | Path]


def grade(
    folder: str | Path,
    files: Paths = (),
    *,
    forget: Paths = (),
    feedback: bool | Feedback = True,
    columns: Mapping[str, str] | None = None,
    dates: DateOrder = "",
    review: str | Path | None = None,
    never_lower: bool = False,
    force: bool = False,
    gradebook_column: str | None = None,
    hide_names: bool | None = None,
    plugins: Iterable[str | Path] = (),
    progress: Progress | None = None,
) -> GradeResult:
    """Add `files` to the responses in `folder`, take out those in `forget`, and grade them all into `results/`.

    Points typed into `results/review.csv`, or into a copy of it given as `review`, become rulings first.
    `feedback` is True for a file for each student, "pdf" or "html" to choose its kind, or False. `columns` gives the
    title of the column for a field, or for "name", "email", "id", "code" or "timestamp". `dates` settles 3/4/2027.
    `never_lower` keeps every score from falling, and `force` takes a file that looks like another quiz's.
    The kind of feedback, `columns`, `dates`, `gradebook_column` and `hide_names` are remembered for later runs.
    """
    root, added, forgotten, kind = Path(folder), _paths(files), _paths(forget), feedback_kind(feedback)
    added = [path for path in added if path.resolve() != (root / REVIEW_FILE).resolve()]  # it is read in any case
    if dates not in ("", "day-first", "month-first"):
        raise QuizgenError(f"dates is {dates!r}. Use 'day-first' or 'month-first'.")
    with updating(root) as output, without_collection():
        work = Regrading(root, plugins)
        ledger = work.ledger
        if not added and not ledger.batches:
            raise QuizgenError(
                f"{root}: no responses were given yet. Name the file: quizgen grade {root} responses.csv"
            )
        for path in forgotten:
            work.inbox.forget(path, is_replaced=path in added)
        work.inbox.add(added, columns or {}, dates)
        if gradebook_column is not None:
            ledger.gradebook_column = gradebook_column.strip() or None
        if hide_names is not None:
            ledger.hide_names = hide_names
        if not force:
            work.require_this_quiz()
        work.read_review(Path(review) if review else None)
        result = work.write(output, work.graded(progress, never_lower=never_lower), kind, progress)
    return replace(result, lines=(*result.lines, *output.notices))


def current_results(folder: str | Path, plugins: Iterable[str | Path] = ()) -> Results:
    """Grade what `folder` holds, with any points typed into its review.csv, and write nothing.

    Before any responses are given, everyone on the roster is missing.
    """
    with without_collection():
        work = Regrading(Path(folder), plugins)
        work.read_review()
        return Results(work.record, tuple(one.paper for one in work.graded()))


def _paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]
