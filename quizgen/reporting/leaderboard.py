"""Ranks a competition: by score, then by answers that are right outright, then by who handed in first."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from quizgen.core.exact import Fraction
from quizgen.core.rng import digest
from quizgen.grading.results import Paper, Results
from quizgen.printing.pages import Page
from quizgen.record import Record, Student
from quizgen.reporting.scores import Row, points_text

PRINTED = 1000  # places on the page; the CSV has all


class Place(NamedTuple):
    rank: int
    name: str
    paper: Paper
    right: int
    time: str


def alias(record: Record, student: Student) -> str:
    """What stands for a hidden name. It cannot be worked out without the record."""
    return f"Entrant {digest(record.seed, 'alias', student.key) % 16**6:06X}"


def ranking(results: Results, hide_names: bool) -> list[Place]:
    """Those who are level on all three share a rank."""
    entrants = []
    for paper in results.papers:
        if paper.score is not None:
            name = alias(results.record, paper.student) if hide_names else paper.student.name or paper.student.label
            share = paper.score / paper.max_score if paper.max_score else Fraction(0)
            right = sum(answer.verdict == "correct" for answer in paper.answers if answer.max_points)
            entrants.append(((-share, -right, *_order_in_time(paper.submitted)), name, paper, right))
    entrants.sort(key=lambda entrant: entrant[:2])
    places: list[Place] = []
    for index, (standing, name, paper, right) in enumerate(entrants):
        rank = places[-1].rank if index and standing == entrants[index - 1][0] else index + 1
        places.append(
            Place(rank, name, paper, right, f"{paper.submitted:%Y-%m-%d %H:%M:%S}" if paper.submitted else "")
        )
    return places


def _order_in_time(time: datetime | None) -> tuple[bool, float]:
    """Without a time, after those who have one."""
    if time is None:
        return True, 0
    return False, time.timestamp() if time.tzinfo else (time - datetime.min).total_seconds()


def being_checked(results: Results) -> int:
    """Entries that may yet move, or join the ranking: a row that waits whole has no place in it."""
    rows = [item for item in results.waiting if not item.field and not item.students]
    return len(rows) + len({student.key for item in results.waiting for student in item.students})


def leaderboard_rows(places: Sequence[Place], unsettled: int) -> Iterator[Row]:
    yield "rank", "name", "score", "max_score", "right_answers", "submitted", "status", "ranking"
    for rank, name, paper, right, time in places:
        score, most = points_text(paper.score or Fraction(0)), points_text(paper.max_score)
        yield str(rank), name, score, most, str(right), time, paper.status, "provisional" if unsettled else "final"


def entrant_rows(places: Sequence[Place]) -> Iterator[Row]:
    """Who is behind each hidden name."""
    yield "rank", "entrant", "student", "name"
    for place in places:
        yield str(place.rank), place.name, place.paper.student.label, place.paper.student.name


def leaderboard_page(record: Record, places: Sequence[Place], unsettled: int) -> bytes:
    context = {"places": places[:PRINTED], "total": len(places), "unsettled": unsettled}
    return Page("reports/leaderboard.html", context, "reports/leaderboard.css", "standard").html(record)
