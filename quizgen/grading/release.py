"""Keeps shared keys out of feedback while a classmate could use them, and notices work sent after they were out."""

from collections.abc import Hashable, Iterable, Sequence
from datetime import datetime
from functools import cache

from msgspec.structs import replace

from quizgen.folder import QuizFolder
from quizgen.folder.ledger import Moment, Release
from quizgen.folder.rulings import Extension
from quizgen.grading.results import Paper
from quizgen.grading.scripts import Script
from quizgen.record import Item, Record, Student
from quizgen.responses.submissions import Submission
from quizgen.responses.timestamps import Clock


class _Keys:
    """Says which questions give each other's answers away: they have a sign in common."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._versions = {version.code: version for issue in record.issues for version in issue.versions}
        self.of = cache(self._of)
        self._is_constant = cache(self._has_one_key)

    def _of(self, code: str) -> dict[int, set[Hashable]]:
        return {item.number: self._signs(item) for item in self._versions[code].items()}

    def _signs(self, item: Item) -> set[Hashable]:
        # Options may be shuffled, and a bank or a pool may put the question anywhere.
        signs: set[Hashable] = {hash((item.prompt, field.ask, field.full_key())) for field in item.fields}
        # A drawn name or setting changes the words and not the answer.
        return signs | {item.number} if self._is_constant(item.number) else signs

    def _has_one_key(self, number: int) -> bool:
        items = (item for version in self._record.versions for item in version.items() if item.number == number)
        keys = ([field.full_key() for field in item.fields if not hasattr(field, "options")] for item in items)
        first, count = next(keys, None), 1
        for count, key in enumerate(keys, 2):  # noqa: B007
            if key != first:
                return False
        return bool(first) and count > 2


def withhold(papers: Sequence[Paper], folder: QuizFolder, *, is_sent: bool, is_forced: bool) -> list[Paper]:
    """The papers, each with the questions whose keys its feedback must leave out.

    `is_sent`: feedback is being written, so the ledger notes when the keys went out. `is_forced`: she gave --release.
    """
    record, ledger = folder.record, folder.ledger
    now = Moment(datetime.now().astimezone().replace(microsecond=0), ledger.batches)
    extensions = {ruling.student: ruling.until for ruling in ledger.in_force(Extension)}
    is_open = not _has_passed(record.settings.due, record)
    working = [
        paper.student
        for paper in papers
        if paper.status in ("missing", "review") and not paper.has_answered and not is_forced
        if not _has_passed(extensions.get(paper.student.key, record.settings.due), record)
        if not ledger.release or ledger.release.later.get(paper.student.key, now) is None  # what is out is out
    ]
    # Without a roster there is no telling who has yet to hand in.
    is_anyone = not record.students and is_open and not (is_forced or ledger.release)
    if is_forced or (is_sent and any(paper.has_answered for paper in papers)):
        if ledger.release:
            still = {student.key for student in working}
            ledger.release.later |= {key: now for key, at in ledger.release.later.items() if not (at or key in still)}
        elif not is_anyone and not (is_open and working):
            ledger.release = Release(now, dict.fromkeys(student.key for student in working))
    if not (working or is_anyone):
        return list(papers)
    # With unnamed copies, or where an LMS deals the questions, a classmate may yet get any version.
    is_any_version = is_anyone or record.dealt or any(origin.layout.versions for origin, _ in folder.submissions)
    keys, students = _Keys(folder.keyed), {student.key for student in working}
    codes = [] if is_any_version else [s.code for issue in record.issues for s in issue.students if s.key in students]
    usable = {sign for code in codes for signs in keys.of(code).values() for sign in signs}

    def withheld(paper: Paper) -> Paper:
        asked = dict.fromkeys((answer.code, _number(answer.field)) for answer in paper.answers)
        numbers = [number for code, number in asked if is_any_version or not usable.isdisjoint(keys.of(code)[number])]
        return replace(paper, withheld=tuple(numbers)) if numbers else paper

    return [withheld(paper) for paper in papers]


class Leaks:
    """Finds first submissions that were sent after classmates had been shown their keys."""

    def __init__(self, folder: QuizFolder, rows: Iterable[tuple[Submission, Student, list[Script]]]) -> None:
        assert folder.ledger.release
        self._record, self._release, self._keys = folder.record, folder.ledger.release, _Keys(folder.keyed)
        self._rows = rows
        self._scripts: dict[str, list[Script]] = {}
        self._first_batch: dict[str, int] = {}
        self._questions: list[tuple[int, Script]] = []
        self._shown = cache(self._shown_by)

    def doubt(self, row: Submission, student: Student) -> str:
        moment = self._release.later.get(student.key, self._release.first)
        if moment is None or row.origin.file.batch <= moment.batch or row.is_blank:
            return ""
        if not any(time and _instant(time, self._record) > moment.time.timestamp() for time in row.stamp):
            return ""
        shown = self._shown(moment.batch)
        if self._first_batch[student.key] <= moment.batch:  # another attempt, which has a rule of its own
            return ""
        scripts = [script for script in self._scripts[row.id] if any(script.typed)]
        shared = [f"Q{s.number}" for s in scripts if not shown.isdisjoint(self._keys.of(s.code)[s.number])]
        return f"It was sent after classmates' feedback had shown the key of {', '.join(shared)}." if shared else ""

    def _shown_by(self, batch: int) -> set[Hashable]:
        for row, student, scripts in self._rows:  # used up by the first call, and most runs make none
            if not row.is_blank:
                self._scripts[row.id] = scripts
                self._first_batch.setdefault(student.key, row.origin.file.batch)
                self._questions += [(row.origin.file.batch, script) for script in scripts]
        return {sign for came, s in self._questions if came <= batch for sign in self._keys.of(s.code)[s.number]}


def _number(field: str) -> int:
    return int(field[1:].rstrip("abcdefghijklmnopqrstuvwxyz"))


def _has_passed(deadline: datetime | None, record: Record) -> bool:
    # A deadline of 23:59 includes that minute.
    return deadline is not None and _instant(deadline, record) + 60 <= datetime.now().timestamp()


def _instant(time: datetime, record: Record) -> float:
    """Where the quiz names no zone and the time has none, it is this computer's."""
    settings = record.settings
    has_zone = settings.timezone or (settings.due and settings.due.tzinfo)
    return (Clock(settings).local(time) if has_zone else time).timestamp()
