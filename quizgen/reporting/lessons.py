"""Finds what to teach again: the named mistakes that most students made."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from quizgen.answers import Field, OpenField
from quizgen.grading.answered import Answered, Issued
from quizgen.grading.results import Answer
from quizgen.record import Item

_ENOUGH_TO_DOUBT_A_KEY = 3


@dataclass
class Lesson:
    mistake: str  # empty where the question was missed in ways that have no name
    explanation: str  # as the students read it
    questions: list[Answered]
    titles: list[str]
    students: set[str]  # by their keys
    example: Answer
    item: Item  # the example's
    field: Field

    @property
    def asked(self) -> int:
        """How many students had the chance to make it."""
        return len({id(paper) for answered in self.questions for paper in answered.papers})

    @property
    def numbers(self) -> str:
        return ", ".join(f"Q{answered.question.number}" for answered in self.questions)

    @property
    def heading(self) -> str:
        return ", ".join(self.titles) + (f": {spoken(self.mistake)}" if self.mistake else "")


def spoken(mistake: str) -> str:
    return mistake.replace("-", " ").replace("_", " ")


def lessons(questions: Sequence[Answered], issued: Issued, most: int) -> list[Lesson]:
    """The commonest first. Where too few are shared by students, other missed questions compete for the places."""
    named = named_mistakes(questions, issued)[:most]
    found = [lesson for lesson in named if len(lesson.students) > 1]
    if len(found) < most:
        covered = {id(answered) for lesson in named for answered in lesson.questions}
        others = [lesson for one in questions if id(one) not in covered for lesson in _unexplained(one, issued)]
        found += sorted([*named[len(found) :], *others], key=lambda lesson: -len(lesson.students))
    return found[:most]


def unsolved(questions: Sequence[Answered], issued: Issued) -> list[str]:
    """The fields that several students tried and none got right, as happens when a key is wrong."""
    found = []
    for answered in questions:
        for answers in zip(*(answers for _, answers in answered), strict=True):
            tried = [answer for answer in answers if answer.verdict not in ("blank", "review")]
            is_unsolved = len(tried) >= _ENOUGH_TO_DOUBT_A_KEY and all(map(answered.is_missed, tried))
            if is_unsolved and not isinstance(issued.asking(tried[0])[1], OpenField):
                found.append(tried[0].field)
    return found


def named_mistakes(questions: Sequence[Answered], issued: Issued) -> list[Lesson]:
    """A student counts once for a mistake, in however many answers. One explained alike in two questions is one."""
    merged: dict[tuple[str, object], Lesson] = {}
    for answered in questions:
        for example, students in _made(answered, issued):
            lesson = _lesson(example.mistake, answered, students, example, issued)
            same = merged.setdefault((lesson.mistake, lesson.explanation or id(lesson)), lesson)
            if same is not lesson:
                same.students |= students
                same.questions += [answered] * (same.questions[-1] is not answered)
                same.titles = list(dict.fromkeys(same.titles + lesson.titles))
    return sorted(merged.values(), key=lambda lesson: -len(lesson.students))


def _made(answered: Answered, issued: Issued) -> list[tuple[Answer, set[str]]]:
    """For each mistake in one question, an example and who made it."""
    made: dict[tuple[int, str], tuple[Answer, set[str]]] = {}
    for paper, answers in answered:
        for answer in answers:
            if answer.mistake and answer.verdict != "correct" and answered.share(answer) is not None:
                kind = issued.source_index(answered.question, answer.code), answer.mistake
                made.setdefault(kind, (answer, set()))[1].add(paper.student.key)
    return list(made.values())


def _unexplained(answered: Answered, issued: Issued) -> Iterator[Lesson]:
    if misses := list(answered.misses()):
        alike = Counter((a.field, a.key, a.reading) for _, a in misses if a.verdict != "blank")
        example = max((a for _, a in misses), key=lambda a: alike[a.field, a.key, a.reading])
        yield _lesson("", answered, {paper.student.key for paper, _ in misses}, example, issued)


def _lesson(mistake: str, answered: Answered, students: set[str], example: Answer, issued: Issued) -> Lesson:
    item, field = issued.asking(example)
    title = answered.source(example, issued).title if mistake else answered.question.title
    return Lesson(mistake, item.feedback.get(mistake, ""), [answered], [title], students, example, item, field)
