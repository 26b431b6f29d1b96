"""Chooses which of a student's rows counts, and says what becomes of the others."""

from collections.abc import Callable
from datetime import datetime
from typing import Literal, NamedTuple

from quizgen.core.exact import Fraction
from quizgen.grading.scoring import Scored
from quizgen.responses.submissions import Submission
from quizgen.students.matcher import Match

Outcome = Literal["counted", "duplicate", "not counted", "review", "ignored", "empty"]


class Attempt(NamedTuple):
    row: Submission
    match: Match
    scored: Scored
    time: datetime | None
    is_late: bool
    score: Fraction  # after any late penalty
    rank: int  # the number of the ruling that says to count it, or 0
    is_ruled: bool  # the instructor has said whose it is, or that it counts


class Choice(NamedTuple):
    counted: Attempt
    batch: int  # rows from later batches came after the student was graded
    others: list[tuple[Attempt, Outcome, str]]


def choose(
    attempts: list[Attempt], policy: str, graded_batch: int, instants: Callable[[list[datetime]], list[float]]
) -> Choice:
    """`attempts` are in the order received. `graded_batch` is the last batch that was in at the first grading."""
    if len(attempts) == 1:
        return Choice(attempts[0], max(graded_batch, attempts[0].row.origin.file.batch), [])
    if all(attempt.time for attempt in attempts):
        order = instants([attempt.time for attempt in attempts if attempt.time])
        attempts = [attempt for _, attempt in sorted(zip(order, attempts, strict=True), key=lambda pair: pair[0])]
    filled = [attempt for attempt in attempts if not attempt.row.is_blank] or attempts
    batch = max(graded_batch, min(attempt.row.origin.file.batch for attempt in filled))
    in_time = [attempt for attempt in filled if attempt.row.origin.file.batch <= batch or attempt.is_ruled]
    sure = [attempt for attempt in in_time if not attempt.match.is_weak]
    pinned = max(attempts, key=lambda attempt: attempt.rank)
    counted = pinned if pinned.rank else _best_copy(_pick(sure or in_time, policy), sure or in_time)
    settled = {attempt.row.id for attempt in in_time} - {counted.row.id}
    challenger = _pick([attempt for attempt in filled if attempt.row.id not in settled] or [counted], policy)

    def fate(attempt: Attempt) -> tuple[Outcome, str]:
        if _is_copy(attempt, counted):
            return "duplicate", f"The same answers as {counted.row.place}."
        if attempt.row.is_blank:
            return "not counted", "It has no answers."
        if attempt.match.is_weak and sure and not pinned.rank:
            return "review", f"It may be someone else's ({attempt.match.guess}), since {counted.row.place} fits better."
        if attempt is challenger:
            return "review", "It came after this student was graded, so the earlier score stands."
        return "not counted", f"{counted.row.place} counts, " + ("as ruled." if pinned.rank else f"as the {policy}.")

    return Choice(counted, batch, [(attempt, *fate(attempt)) for attempt in attempts if attempt is not counted])


def _pick(attempts: list[Attempt], policy: str) -> Attempt:
    if policy == "best":
        return max(attempts, key=lambda attempt: attempt.score)
    return attempts[0 if policy == "first" else -1]


def _best_copy(picked: Attempt, attempts: list[Attempt]) -> Attempt:
    """The earliest with these answers, since sending them again is not late; and the least damaged download of it."""
    copies = [attempt for attempt in attempts if _is_copy(attempt, picked) or _is_copy(picked, attempt)]
    return min(copies, key=lambda attempt: len(attempt.scored.queries))


def _is_copy(attempt: Attempt, original: Attempt) -> bool:
    """The same answers, or another download of the row in which a spreadsheet made some unreadable."""
    one, other = attempt.scored, original.scored
    if [answer.code for answer in one.answers] != [answer.code for answer in other.answers]:
        return False
    if one.readings == other.readings:
        return True
    if not attempt.time or not original.time or attempt.row.origin is original.row.origin:
        return False
    unreadable = {query.asked.field for query in one.queries} - {query.asked.field for query in other.queries}
    return attempt.time.replace(tzinfo=None) == original.time.replace(tzinfo=None) and all(
        reading == first or answer.field in unreadable
        for answer, reading, first in zip(one.answers, one.readings, other.readings, strict=True)
    )
