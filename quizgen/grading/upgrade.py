"""Brings a ledger of format 1 up to date, so that its rulings keep what they had reached and no score falls."""

from collections.abc import Iterator

from msgspec.structs import replace

from quizgen.core.exact import ZERO, short_text
from quizgen.folder import QuizFolder
from quizgen.folder.ledger import Asked
from quizgen.folder.rulings import AnswerPoints, Reviewed
from quizgen.grading.changes import points_text
from quizgen.grading.papers import Graded, Grader
from quizgen.grading.results import Answer
from quizgen.grading.scorer import as_shown

CAUSE = "quizgen was upgraded."
KEPT = "Kept from before quizgen was upgraded."


def kept_scores(unfloored: list[Graded], graded: list[Graded], ruling: int) -> Iterator[str]:
    lower = (one.paper for one, kept in zip(unfloored, graded, strict=True) if one.paper.score != kept.paper.score)
    if names := [f"{paper.student.name or paper.student.label} ({short_text(paper.score or ZERO)})" for paper in lower]:
        yield (
            f"By today's rules these scores would be lower, and they are kept as they were: {'; '.join(names)}. "
            f"To let them fall, run 'quizgen correct' with --undo {ruling}."
        )


def pin_answer_rulings(folder: QuizFolder, grader: Grader) -> None:
    """Format 1 knew a reviewed answer only by its field, key and text. Name the very answers that each had reached."""
    ledger = folder.ledger
    by_field: dict[str, list[tuple[str, Asked]]] = {}
    for id_, asked in ledger.asked.items():
        if asked:
            by_field.setdefault(asked.reviewed.field, []).append((id_, asked))
    shares = {id_: ruling.share for id_, (_, ruling) in ledger.decisions().items() if isinstance(ruling, AnswerPoints)}
    reach: dict[str, tuple[dict[str, None], dict[str, str]]] = {id_: ({}, {}) for id_ in ledger.asked}
    for student, answers, group, had in _answers(folder, grader):
        answer = answers[-1]
        for id_, asked in by_field.get(answer.field, ()):
            if not _is_alike(answer, asked.reviewed, grader):
                continue
            share = shares.get(id_)
            was_ruled = share is not None and had == points_text(answer.max_points * share, answer.max_points)
            # What she has typed into review.csv and not yet graded is in no standing.
            was_waiting = had == points_text(ZERO, answer.max_points) and bool(answer.points)
            if group or was_ruled or was_waiting:
                reach[id_][0].update(dict.fromkeys([group] if group else []))
                reach[id_][1][student] = as_shown(answers)

    def pinned(id_: str, reviewed: Reviewed) -> Reviewed:
        groups, shown = reach.get(id_, ({}, {}))
        return replace(reviewed, groups=tuple(groups), shown=shown)

    for id_, asked in ledger.asked.items():
        ledger.asked[id_] = asked and replace(asked, reviewed=pinned(id_, asked.reviewed))
    for number, ruling in enumerate(ledger.rulings, 1):
        if isinstance(ruling, AnswerPoints):
            folder.rule(replace(ruling, reviewed=pinned(ruling.item, ruling.reviewed)), number)


def _answers(folder: QuizFolder, grader: Grader) -> Iterator[tuple[str, tuple[Answer, ...], str, str]]:
    """Each answer: its student, its question so far, its group, and the points that it last had, if it counted."""
    for student, rows in grader.rows.matched.items():
        standing = folder.ledger.standings.get(student)
        for row, match in rows:
            last = iter(standing.points.split() if standing and standing.row == row.id else ())
            for script in grader.rows.scripts(row, match.code):
                marked = grader.scorer.marks[script]
                for part, group in enumerate(marked.groups):
                    yield student, marked.answers[: part + 1], group, next(last, "")


def _is_alike(answer: Answer, reviewed: Reviewed, grader: Grader) -> bool:
    if reviewed.key != answer.key and not (answer.is_open and reviewed.key.startswith("(open")):
        return False
    if answer.typed.casefold().split() == reviewed.answer.casefold().split():
        return True
    if answer.is_open or not answer.typed.strip():
        return False
    issue = grader.scorer.issues[grader.identifier.issue_of[answer.code]]
    field = next(f for item in grader.scorer.items(answer.code) for f in item.fields if f.id == answer.field)
    return field.is_same_answer(answer.typed, reviewed.answer, issue.settings.decimal)
