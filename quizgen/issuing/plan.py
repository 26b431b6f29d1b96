"""Decides what a build issues: which versions, under which codes, for whom."""

import heapq
import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from msgspec.structs import replace

from quizgen.core.codes import make_code
from quizgen.core.errors import QuizgenError, suggest
from quizgen.core.rng import digest
from quizgen.issuing.edits import carried_over, questions_to_reword
from quizgen.issuing.items import Order, refusal
from quizgen.record import Record, Student
from quizgen.registry import Registry
from quizgen.students.enrolment import enrol

MAX_VERSIONS = 10_000
MAX_ITEMS = 200_000  # versions times questions


@dataclass(frozen=True)
class Request:
    """What the command asks for. What it leaves out stays as it was issued."""

    roster: Sequence[Student] | None = None
    versions: int | None = None
    seed: str | None = None
    reissue: bool = False


@dataclass(frozen=True)
class Plan:
    record: Record  # with the versions issued so far
    orders: list[Order]  # the versions to add
    reword: frozenset[int]  # the questions whose wording changed
    notices: list[str]


def new_seed() -> str:
    return secrets.token_hex(16)


def plan(quiz: Record, issued: Record | None, request: Request, registry: Registry) -> Plan:
    if request.versions is not None and not 1 <= request.versions <= MAX_VERSIONS:
        raise QuizgenError(f"--versions is {request.versions}. Ask for 1 to {MAX_VERSIONS:,}.")
    unnamed = max(request.versions or 0, sum(v.stream.startswith("#") for v in issued.versions) if issued else 0)
    reword: frozenset[int] = frozenset()
    if issued is None:
        record = replace(quiz, seed=request.seed or new_seed())
    elif request.reissue:
        record = _reissued(quiz, issued, request.seed)
        unnamed = request.versions or unnamed
    else:
        if request.seed not in (None, issued.seed):
            raise refusal("--seed is not the one that this folder was issued with")
        reword = questions_to_reword(issued, quiz, registry)
        quiz = carried_over(issued, quiz, registry)
        kept = ("seed", "first_title", "versions", "students", "dealt", "encoding", "earlier")
        record = replace(quiz, assets=issued.assets | quiz.assets, **{name: getattr(issued, name) for name in kept})

    students, notices = enrol(record.students, request.roster) if request.roster else (list(record.students), [])
    _require_on_roster(record.settings.large_print, students)
    # A class that joins unnamed versions, which may be printed already, is dealt those.
    dealt = bool(students) and (record.dealt or bool(request.versions) or (bool(unnamed) and not record.students))
    if request.reissue and request.roster and not request.versions and not record.dealt:
        dealt, unnamed = False, 0
    streams = [f"#{number}" for number in range(1, (unnamed or not students) + 1)]
    if not dealt:
        streams += [student.key for student in students if not student.code]
    drawn = {version.stream for version in record.versions}
    orders = order_versions(record, [stream for stream in streams if stream not in drawn])
    codes = {v.stream: v.code for v in record.versions} | {order.stream: order.code for order in orders}
    if len(codes) > MAX_VERSIONS or len(codes) * len(record.questions) > MAX_ITEMS:
        raise QuizgenError(
            f"that is {len(codes):,} versions of {len(record.questions)} questions, and the limits are "
            f"{MAX_VERSIONS:,} versions and {MAX_ITEMS:,} questions in all. Ask for fewer with --versions."
        )
    if dealt:
        codes = _deal(record, students, [codes[stream] for stream in streams])
    students = [student if student.code else replace(student, code=codes[student.key]) for student in students]
    return Plan(replace(record, students=tuple(students), dealt=dealt), orders, reword, notices)


def order_versions(record: Record, streams: Iterable[str]) -> list[Order]:
    """A code for each stream that no version of the record has, whatever the streams' order."""
    taken = {version.code for edition in record.issues for version in edition.versions}
    codes = dict.fromkeys(streams, "")
    for stream in sorted(codes, key=lambda stream: (len(stream), stream)):
        keys = record.seed, record.first_title, len(record.earlier), "code", stream
        codes[stream] = next(code for attempt in count() if (code := make_code(digest(*keys, attempt))) not in taken)
        taken.add(codes[stream])
    return [Order(code, stream) for stream, code in codes.items()]


def _require_on_roster(large_print: Sequence[str], students: Sequence[Student]) -> None:
    known = {text.casefold(): text for student in students for text in student.known_as}
    for text in large_print:
        if text.casefold() not in known:
            remedy = suggest(text, known.values()) if known else 'Give --roster, or set layout = "large" for everyone.'
            raise QuizgenError(f"'large_print': {text!r} is not on the roster. {remedy}")


def _reissued(quiz: Record, issued: Record, seed: str | None) -> Record:
    return replace(
        quiz,
        seed=seed or issued.seed,
        first_title=issued.first_title,
        students=tuple(replace(student, code="") for student in issued.students),
        dealt=issued.dealt,
        encoding=issued.encoding,
        earlier=(*issued.earlier, replace(issued, earlier=())),
    )


def _deal(record: Record, students: Sequence[Student], codes: Sequence[str]) -> dict[str, str]:
    """Each newcomer, in an order that the roster's does not affect, takes the version that fewest have."""
    held = Counter(student.code for student in students if not student.withdrawn)
    pile = sorted((held[code], place, code) for place, code in enumerate(codes))
    dealt = {}
    for student in sorted(students, key=lambda student: (student.withdrawn, digest(record.seed, student.key))):
        if not student.code:
            holders, place, dealt[student.key] = pile[0]
            heapq.heapreplace(pile, (holders + 1, place, dealt[student.key]))
    return dealt
