"""Puts a grading into a few lines for the terminal."""

from collections import Counter
from collections.abc import Iterator

from quizgen.core.exact import ZERO, short_text
from quizgen.folder.ledger import Change
from quizgen.grading.papers import Fate
from quizgen.grading.results import Results

_LISTED = 10
_CHANGES_LISTED = 40


def summary(results: Results, fates: list[Fate]) -> Iterator[str]:
    papers = results.papers
    files = len({fate.row.origin.file.name for fate in fates})
    yield f"Rows: {len(fates)} in {files} file{'s' * (files != 1)}{_tally(Counter(fate.outcome for fate in fates))}."
    yield f"Students: {len(papers)}{_tally(Counter(paper.status for paper in papers))}."
    if shares := [paper.score / paper.max_score for paper in papers if paper.score is not None and paper.max_score]:
        yield f"Mean score: {short_text(sum(shares, ZERO) * 100 / len(shares), 1)}%."
    missing, late = [p for p in papers if p.status == "missing"], [p for p in papers if p.is_late]
    for title, some in (("Missing", missing), ("Late", late)):
        if some:
            yield f"{title}: {listed([paper.student.name or paper.student.label for paper in some])}."
    counted = {fate.student.key for fate in fates if fate.student and fate.outcome == "counted"}
    again = {
        fate.student.key: fate.student.name or fate.student.label
        for fate in fates
        if fate.student and fate.outcome == "not counted" and fate.student.key in counted
    }
    if again:
        policy = results.record.settings.scoring.attempt
        yield f"Answered more than once, and the {policy} submission counts: {listed(list(again.values()))}."
    if guesses := [fate.why for fate in fates if fate.outcome == "counted" and fate.why and not fate.is_asked]:
        yield f"Matched inexactly: {listed(guesses)}."


def changed_scores(changes: list[Change]) -> Iterator[str]:
    if changes:
        yield f"Scores changed: {len(changes)}."
    for change in changes[:_CHANGES_LISTED]:
        who = f"{change.name} ({change.student})" if change.name not in ("", change.student) else change.student
        yield f"  {who}: {change.before} -> {change.after}. {change.why}"
    if len(changes) > _CHANGES_LISTED:
        yield f"  and {len(changes) - _CHANGES_LISTED} more, in changes.csv."


def _tally(counts: Counter[str]) -> str:
    words = {"review": "waiting for review"}
    parts = [f"{count} {words.get(kind, kind)}" for kind, count in counts.most_common()]
    return f" ({', '.join(parts)})" if parts else ""


def listed(names: list[str]) -> str:
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return "; ".join(name[:100] for name in names[:_LISTED]) + more
