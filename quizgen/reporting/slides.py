"""Chooses what the slides show: each question on numbers that no student had, most missed first."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from quizgen.folder.keys import KeyRulings
from quizgen.grading.answered import Answered, Issued, by_question
from quizgen.grading.results import Results
from quizgen.issuing.redraw import Redrawer, Seen, without_givens
from quizgen.record import Item
from quizgen.registry import Registry
from quizgen.reporting.lessons import named_mistakes

_STREAM = "slides"


class Slide(NamedTuple):
    """A question's page and its solution's."""

    item: Item
    is_new: bool  # False where the question has no numbers left that nobody had
    is_rekeyed: bool  # its worked solution leads to a key that a ruling replaced
    missed: int
    asked: int
    warning: str  # the class's commonest mistake in it


def slides_of(results: Results, rulings: KeyRulings, registry: Registry) -> list[Slide]:
    """In the quiz's order where as many missed them. A question that was dropped is left out."""
    record, issued = results.record, Issued(results.record)
    redrawer = Redrawer(replace(record, questions=without_givens(record, registry)), registry)
    seen = Seen(issued.problems(issued.codes), registry)
    shown: set[tuple[int, int]] = set()  # of pools' questions, so that none comes twice
    slides = []
    for answered in by_question(results, issued):
        if not answered.is_current or _is_dropped(answered):
            continue
        question, misses = answered.question, [answer for _, answer in answered.misses()]
        pool = question.pool_start or question.number
        missed = Counter(issued.source_index(question, answer.code) for answer in misses)
        source = min(range(len(question.sources)), key=lambda index: ((pool, index) in shown, -missed[index]))
        shown.add((pool, source))
        new = redrawer.unseen(question.number, source, _STREAM, seen)
        drawn = new or redrawer.any(question.number, source, _STREAM)
        item = rulings.applied(drawn, len(record.earlier))
        warning = next(_warnings(answered, item, issued), "")
        slides.append(Slide(item, bool(new), item is not drawn, len(misses), len(answered.papers), warning))
    return sorted(slides, key=lambda slide: -slide.missed)


def _is_dropped(answered: Answered) -> bool:
    is_counted = any(answer.max_points for _, answers in answered for answer in answers)
    return bool(answered.papers and answered.question.points) and not is_counted


def _warnings(answered: Answered, item: Item, issued: Issued) -> Iterator[str]:
    """In this item's own words, which may quote its numbers."""
    for lesson in named_mistakes([answered], issued):
        if lesson.item.source == item.source and lesson.mistake in item.feedback:
            yield item.feedback[lesson.mistake]
