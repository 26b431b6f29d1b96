"""Grades all the rows received into a paper for each student, and accounts for every row."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, time
from itertools import chain
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from quizgen.core.errors import QuizgenError, at
from quizgen.core.exact import ZERO, Fraction, short_text
from quizgen.folder.ledger import Ledger, Ruling
from quizgen.grading.attempts import Attempt, Choice, Outcome, choose
from quizgen.grading.identity import Identifier
from quizgen.grading.results import Answer, Paper, Status
from quizgen.grading.scoring import Query, Scored, Scorer, Script, ruled_verdict
from quizgen.record import Record, Student
from quizgen.registry import Registry
from quizgen.responses.submissions import Submission
from quizgen.responses.timestamps import Clock
from quizgen.students.matcher import Match

Spread: TypeAlias = Callable[[Callable[[Sequence[Script]], list[Scored]], list[list[Script]]], Iterable[list[Scored]]]
_BATCH = 250


class Fate(NamedTuple):
    """What became of a row."""

    row: Submission
    outcome: Outcome
    student: Student | None = None
    why: str = ""
    is_asked: bool = False  # it waits in review.csv; a row may also do that while it counts


class Graded(NamedTuple):
    paper: Paper
    row: str = ""  # the ID of the row that counts
    batch: int = 0
    queries: tuple[Query, ...] = ()


def waived_fields(ledger: Ledger) -> set[str]:
    return {field for ruling in ledger.in_force("drop", "give") for field in ruling.fields}


class Grader:
    """One pass over everything received. It changes nothing: `graded` and `fates` are its result."""

    def __init__(self, record: Record, registry: Registry, ledger: Ledger, rows: Sequence[Submission]) -> None:
        self.record, self._ledger, self._rows = record, ledger, rows
        self.identifier = Identifier(record)
        self.scorer = Scorer(record, registry, ledger)
        self.graded: list[Graded] = []
        self.fates: list[Fate] = []
        self._clock = Clock(record.settings)
        self._decisions = ledger.decisions()
        self._fates: dict[int, Fate] = {}  # by the row's identity, since two downloads of it share an ID
        self._suspected: set[str] = set()
        self._scored: dict[str, Scored] = {}
        self._matched = self._identify()
        self._codes = {row.id: match.code for rows in self._matched.values() for row, match in rows}
        self._side, self._has_two_sides = 0, False
        self._personal: dict[str, list[Ruling]] = defaultdict(list)
        for ruling in ledger.in_force("score", "extend", "excuse"):
            if student := self.identifier.student(ruling.student):
                self._personal[student.key].append(ruling)

    def run(self, spread: Spread = map) -> None:
        """`spread` maps a function over batches of rows, perhaps on several cores."""
        guests = [guest for guest in self.identifier.guests.students.values() if guest.key in self._matched]
        students = [*self.record.students, *guests]
        self._side, self._has_two_sides = self._likelier_side()
        # Version by version, so that each is decoded once.
        rows = sorted(chain.from_iterable(self._matched.values()), key=lambda pair: pair[1].code)
        scripts = [self.script(row, match.code) for row, match in rows]
        batches = [scripts[start : start + _BATCH] for start in range(0, len(scripts), _BATCH)]
        scored = chain.from_iterable(spread(self.scorer.score_all, batches))
        self._scored = {row.id: marks for (row, _), marks in zip(rows, scored, strict=True)}
        self.graded = [self.grade(student) for student in students]
        self.fates = [self._fates[id(row)] for row in self._rows]

    def code_of(self, row: Submission) -> str:
        """The version that a row answers, where that is plain."""
        return self._codes.get(row.id, "")

    def doubt_about(self, id_: str) -> str:
        """Why a row cannot be given to a student and a version."""
        return next((fate.why for fate in self._fates.values() if fate.row.id == id_ and fate.outcome == "review"), "")

    def _identify(self) -> dict[str, list[tuple[Submission, Match]]]:
        matched = defaultdict(list)
        first: dict[str, Submission] = {}
        optional = waived_fields(self._ledger)
        # Rows that the instructor gave to someone come last, when everyone without a roster entry is known.
        for row in sorted(self._rows, key=lambda row: bool((ruled := self._ruling_on(row)) and ruled.student)):
            ruling = self._ruling_on(row)
            if first.setdefault(row.id, row) is not row:
                self._settle(Fate(row, "duplicate", why=f"The same as {first[row.id].place}."))
            elif ruling and ruling.kind == "ignore":
                self._settle(Fate(row, "ignored", why=ruling.note))
            elif row.is_blank and (row.origin.is_template or not str(row.claim)):
                self._settle(Fate(row, "empty"))
            elif (match := self.identifier.match(row, ruling, optional)).doubt or not match.student:
                self._suspected.update(match.suspects)
                self._settle(Fate(row, "review", match.student, match.doubt + self._evidence(row, match), True))
            else:
                matched[match.student.key].append((row, match))
        order = {id(row): index for index, row in enumerate(self._rows)}
        return {key: sorted(rows, key=lambda pair: order[id(pair[0])]) for key, rows in matched.items()}

    def _ruling_on(self, row: Submission) -> Ruling | None:
        """A note alone decides nothing."""
        ruling = self._decisions[row.id][1] if row.id in self._decisions else None
        return ruling if ruling and (ruling.kind != "assign" or ruling.student or ruling.code) else None

    def _evidence(self, row: Submission, match: Match) -> str:
        """What the row would score under each code that it might mean."""
        issues = range(len(self.scorer.issues))
        own = [self.identifier.own_code(match.student, issue) for issue in issues] if match.student else []
        codes = [code for code in dict.fromkeys([match.code, *own]) if code and not row.versions]
        scores = [f"{short_text(self.scorer.score(self.script(row, code)).points)} as {code}" for code in codes]
        return f" It scores {', '.join(scores)}." if scores else ""

    def _settle(self, fate: Fate) -> None:
        self._fates[id(fate.row)] = fate

    def _likelier_side(self) -> tuple[int, bool]:
        """Which reading of 3/4/2027 to show, where neither changes a result: the one nearer the day of grading."""
        unsure = [row for row in self._rows if row.stamp.month_first != row.stamp.day_first]

        def remoteness(side: int) -> float:
            moments = ((row.stamp[side], self.record.settings.due, row.origin.file.added) for row in unsure[:500])
            return sum(
                abs(t.toordinal() - (due or datetime.combine(day, time())).toordinal()) for t, due, day in moments if t
            )

        side = min((0, 1), key=remoteness)
        if self.record.settings.competition and unsure:  # ties go to whoever was first
            timed = [row for row in self._rows if row.stamp.month_first]
            one, other = ([self._clock.local(t) for row in timed if (t := row.stamp[s])] for s in (0, 1))
            if sorted(range(len(one)), key=one.__getitem__) != sorted(range(len(one)), key=other.__getitem__):
                raise _unsure_date(unsure[0], "who finished first")
        return side, bool(unsure)

    def grade(self, student: Student) -> Graded:
        rulings = self._personal.get(student.key, [])
        rows = self._matched.get(student.key, [])
        totals = [ruling for ruling in rulings if ruling.kind == "score" and not ruling.fields]
        out = [ruling for ruling in rulings if ruling.kind == "excuse" or ruling in totals]
        is_excused = bool(out) and out[-1].kind == "excuse"
        if student.withdrawn or is_excused or not rows:
            status: Status = "withdrawn" if student.withdrawn else "excused" if is_excused else "missing"
            for row, _ in rows:
                self._settle(Fate(row, "not counted", student, f"The student is {status}."))
            note = out[-1].note if is_excused else ""
            paper = Paper(student, status, None, self.scorer.max_score(student.code), note=note)
            if status == "missing" and (totals or student.key in self._suspected):
                paper = _with_total(paper, totals[-1]) if totals else replace(paper, status="review")
            return Graded(paper)
        choice = self._choose(student, rows, rulings)
        is_waiting = self._account_for(student, choice) or student.key in self._suspected
        counted = choice.counted
        answers, queries = counted.scored.answers, counted.scored.queries
        is_waiting = is_waiting or any(query.is_waiting for query in queries)
        lost = counted.scored.points - counted.score
        paper = Paper(
            student if student.code == counted.match.code else replace(student, code=counted.match.code),
            "review" if is_waiting else "late" if counted.is_late else "graded",
            counted.score,
            self.scorer.max_score(counted.match.code),
            answers,
            counted.time and self._clock.local(counted.time),
            f"Late: {short_text(lost)} taken off." if lost else "",
            counted.is_late,
        )
        if totals:
            paper, queries = _with_total(paper, totals[-1]), ()
        return Graded(paper, counted.row.id, choice.batch, queries)

    def _choose(self, student: Student, rows: list[tuple[Submission, Match]], rulings: list[Ruling]) -> Choice:
        until = next((ruling.until for ruling in reversed(rulings) if ruling.until), None)
        standing = self._ledger.standings.get(student.key)
        batch = standing.batch if standing and standing.batch else self._ledger.batches
        scored = [_with_field_scores(self._score(row, match), rulings) for row, match in rows]

        def under(side: int) -> Choice:
            attempts = [self._attempt(*pair, marks, side, until) for pair, marks in zip(rows, scored, strict=True)]
            return choose(attempts, self.record.settings.scoring.attempt, batch, self._clock.instants)

        choice = under(self._side)
        if self._has_two_sides and (unsure := [row for row, _ in rows if row.stamp[0] != row.stamp[1]]):
            other = under(1 - self._side).counted
            if other.scored.readings != choice.counted.scored.readings:
                raise _unsure_date(unsure[0], "which submission counts")
            if other.is_late != choice.counted.is_late:
                raise _unsure_date(unsure[0], "whether it is late")
        return choice

    def _score(self, row: Submission, match: Match) -> Scored:
        return self._scored.pop(row.id, None) or self.scorer.score(self.script(row, match.code))

    def script(self, row: Submission, code: str) -> Script:
        picked = (row.versions or {}).items()
        versions = {number: self.identifier.known_code(typed) for number, typed in picked if typed.strip()}
        return Script(code, row.typed, row.origin.position, versions)

    def _attempt(self, row: Submission, match: Match, scored: Scored, side: int, until: datetime | None) -> Attempt:
        is_late = False
        if until or self.record.settings.due:
            with at(row.place):
                is_late = self._clock.is_late(row.stamp[side], until)
        score = scored.points * (1 - self.record.settings.scoring.late_penalty) if is_late else scored.points
        ruling = self._ruling_on(row)
        rank = self._decisions[row.id][0] if ruling and ruling.kind == "count" else 0
        return Attempt(row, match, scored, row.stamp[side], is_late, score, rank, bool(ruling))

    def _account_for(self, student: Student, choice: Choice) -> bool:
        """Record each row's fate, and say whether any waits for the instructor."""
        counted = choice.counted
        fates = [Fate(counted.row, "counted", student, counted.match.guess)]
        for attempt, outcome, why in choice.others:
            if outcome == "review":
                why += f" It scores {short_text(attempt.score)}; the one that counts, {short_text(counted.score)}."
            fates.append(Fate(attempt.row, outcome, student, why, outcome == "review"))
        rivals = [attempt for attempt, outcome, _ in choice.others if outcome == "not counted"]
        unread = [attempt.row.time for attempt in (counted, *rivals) if attempt.row.time and not attempt.time]
        if unread and (rivals or self.record.settings.due) and not counted.is_ruled:
            why = f"The time {unread[0][:40]!r} cannot be read. For now this row counts, as on time."
            fates[0] = Fate(counted.row, "counted", student, why, is_asked=True)
        for fate in fates:
            self._settle(fate)
        return any(fate.is_asked for fate in fates)


def _unsure_date(row: Submission, effect: str) -> QuizgenError:
    return QuizgenError(
        f"{row.place}: {row.time} can be read day first or month first, which changes {effect}. "
        "Run 'quizgen grade' with --dates day-first or --dates month-first."
    )


def _with_total(paper: Paper, ruling: Ruling) -> Paper:
    note = ruling.note or "The score was set by hand."
    return replace(paper, status="graded", score=ruling.points, note=note, is_late=False)


def _with_field_scores(scored: Scored, rulings: list[Ruling]) -> Scored:
    by_field = {ruling.fields[0]: ruling for ruling in rulings if ruling.fields}
    if not by_field:
        return scored
    answers = tuple(_with_points(a, by_field[a.field]) if a.field in by_field else a for a in scored.answers)
    queries = tuple(query for query in scored.queries if query.asked.field not in by_field)
    return Scored(answers, queries, sum((answer.points for answer in answers), ZERO))


def _with_points(answer: Answer, ruling: Ruling) -> Answer:
    share: Fraction = ruling.share or ZERO
    note, mistake = ruling.note or "These points were set by hand.", answer.mistake if share < 1 else ""
    return replace(answer, verdict=ruled_verdict(share), mistake=mistake, points=answer.max_points * share, note=note)
