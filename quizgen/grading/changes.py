"""Compares a grading with the last one: whose score changed and why, and what keeps a score from falling."""

from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from msgspec.structs import replace

from quizgen.core.exact import ZERO, Fraction, short_text
from quizgen.folder.ledger import Change, Ledger, Ruling, Standing
from quizgen.grading.papers import Graded
from quizgen.grading.results import Paper

_KEPT = "Kept from before a regrade."


def with_floors(graded: list[Graded], ledger: Ledger) -> list[Graded]:
    """Raise the scores that a never-lower regrade protected. A score set by hand afterwards ends that."""
    floors: dict[str, dict[str, Fraction]] = {}
    for ruling in ledger.in_force("floor", "score"):
        floors.pop(ruling.student, None)
        for paper, share in ruling.floors.items():
            student, _, row = paper.rpartition(" ")
            floors.setdefault(student, {})[row] = share

    def raised(one: Graded) -> Graded:
        paper = one.paper
        least = floors[paper.student.key].get(one.row, 0) * paper.max_score
        if paper.score is None or paper.score >= least:
            return one
        return one._replace(paper=replace(paper, score=least, note=f"{paper.note} {_KEPT}".strip()))

    return [raised(one) if one.paper.student.key in floors else one for one in graded]


def floor_ruling(graded: list[Graded], ledger: Ledger) -> list[Ruling]:
    """What keeps each score at its last share of full marks, if any would fall."""
    floors = {}
    for paper, row, _, _ in graded:
        old = ledger.standings.get(paper.student.key)
        if old and old.score and old.max_score and paper.score is not None:
            share = old.score / old.max_score
            if paper.score < share * paper.max_score:
                floors[f"{paper.student.key} {row}"] = share
    return [Ruling("floor", floors=floors)] if floors else []


def record_changes(graded: list[Graded], ledger: Ledger) -> list[Change]:
    """Make this grading the last one, and give what differs. A first score is not a change."""
    standings = {one.paper.student.key: _standing(one) for one in graded}
    changes = []
    for paper in (one.paper for one in graded):
        old, new = ledger.standings.get(paper.student.key), standings[paper.student.key]
        if old and _is_change(old, new):
            why = " ".join(_reasons(old, new, paper)) or "A ruling or the scoring policy changed."
            changes.append(Change(date.today(), paper.student.label, paper.student.name, _text(old), _text(new), why))
    ledger.standings = standings
    ledger.changes += changes
    return changes


def _is_change(old: Standing, new: Standing) -> bool:
    if old.score is None and new.score is None:
        return old.status != new.status and "excused" in (old.status, new.status)
    is_first = old.status == "missing" and bool(new.row)
    return not is_first and (old.score, old.max_score) != (new.score, new.max_score)


def _standing(one: Graded) -> Standing:
    paper = one.paper
    points = " ".join([_points(a.points.as_integer_ratio(), a.max_points.as_integer_ratio()) for a in paper.answers])
    batch = one.batch if any(answer.verdict != "blank" for answer in paper.answers) else 0
    return Standing(paper.status, paper.score, paper.max_score, one.row, batch, points)


@lru_cache(maxsize=1024)
def _points(points: tuple[int, int], most: tuple[int, int]) -> str:
    return f"{short_text(Fraction(*points), 4)}/{short_text(Fraction(*most), 4)}"


def _total(points: tuple[str, ...]) -> str:
    """Of 1/1 and 0/1, 1/2."""
    sides = zip(*(text.split("/") for text in points), strict=True)
    return "/".join(short_text(sum(map(Fraction, side), ZERO)) for side in sides)


def _text(standing: Standing) -> str:
    if standing.score is None:
        return standing.status
    return f"{short_text(standing.score)} of {short_text(standing.max_score)}"


def _reasons(old: Standing, new: Standing, paper: Paper) -> Iterator[str]:
    if new.status in ("excused", "withdrawn"):
        yield f"The student is {new.status}."
    elif old.row != new.row:
        yield (
            "Another submission counts."
            if old.row and new.row
            else f"{'A' if new.row else 'No'} submission counts now."
        )
    else:
        moved: dict[str, list[tuple[str, str, str]]] = {}
        for answer, before, after in zip(paper.answers, old.points.split(), new.points.split(), strict=False):
            if before != after:
                moved.setdefault(answer.note.rstrip(".") or answer.verdict, []).append((answer.field, before, after))
        for reason, group in moved.items():
            fields, befores, afters = zip(*group, strict=True)
            yield f"{', '.join(fields)} from {_total(befores)} to {_total(afters)} ({reason})."
        if old.status == "late" and new.status == "graded" and not paper.note:
            yield "It is no longer late."
    if paper.note:
        yield paper.note
