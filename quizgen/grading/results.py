"""What grading gives: a mark for each answer, a paper for each student."""

from datetime import datetime
from typing import Literal, TypeAlias

from msgspec import Struct

from quizgen.answers import Verdict
from quizgen.core.exact import Fraction
from quizgen.record import Record, Student

Status: TypeAlias = Literal["graded", "missing", "late", "excused", "withdrawn", "review"]


class Answer(Struct, frozen=True, gc=False):
    field: str
    typed: str
    key: str  # as it stands after any ruling
    verdict: Verdict
    mistake: str
    points: Fraction
    max_points: Fraction
    note: str = ""  # the instructor's, or why the answer waits for review
    code: str = ""  # the version that asked it: the paper's own, unless an LMS picked one for each question
    reading: str = ""  # see `Mark`


class Paper(Struct, frozen=True, gc=False):
    """One row of scores.csv: a student on the roster, or someone who answered a quiz that has none."""

    student: Student  # `key` is unique among the papers; `code` is the version graded
    status: Status
    score: Fraction | None  # None with nothing to count: missing, excused, withdrawn, or a row not yet settled
    max_score: Fraction
    answers: tuple[Answer, ...] = ()  # in the version's field order
    submitted: datetime | None = None
    note: str = ""  # what the answers do not explain about the score: a late penalty, a score that was set
    is_late: bool = False  # also while the status is "review"


class Results(Struct, frozen=True):
    record: Record  # a paper's code may be in `record.earlier`
    papers: tuple[Paper, ...]
