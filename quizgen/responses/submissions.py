"""Turns a response file into submissions: who says they sent it, when, and what they typed in each field."""

from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from msgspec import Struct

from quizgen.core.errors import QuizgenError
from quizgen.files.people import emails_in, full_name, tidy
from quizgen.files.tables import Cells, Table, tables_in
from quizgen.record import Record
from quizgen.record.boxes import QUIZ_TAG
from quizgen.responses.columns import Layout, find_layout
from quizgen.responses.lms_reports import plain_table
from quizgen.responses.received import Received
from quizgen.responses.timestamps import NO_STAMP, Stamp, read_stamps
from quizgen.students.claim import Claim

_NO_ONE = ("anonymous", "-")


class Origin(NamedTuple):
    """What the rows of one table share."""

    file: Received
    name: str
    header: Cells
    layout: Layout
    position: dict[str, int]  # of each field in `Submission.typed`
    is_template: bool  # it lists everyone, whether they answered or not
    is_lms: bool = False  # its rows are attempts in Moodle or Canvas
    encoding: str = ""  # the one taken for a file that is neither ASCII nor Unicode
    quiz_code: str = ""  # where a title says which quiz the form was made for
    notices: tuple[str, ...] = ()  # what was left out of the file, in sentences for the instructor


class Submission(Struct, frozen=True, gc=False):
    id: str  # the same in every download of the row
    origin: Origin
    row: int
    claim: Claim
    time: str  # as written
    stamp: Stamp
    typed: tuple[str, ...]
    versions: dict[int, str] | None  # codes by question, where an LMS picked them
    is_ragged: bool  # it has more cells than the header, so its answers may have shifted
    doubts: dict[str, str] | None = None  # by field, why what is in `typed` may not be what the student typed
    copy: int = 1  # its place among the table's rows that differ only in their times

    @property
    def untimed_id(self) -> str:
        """Its ID if its time could not be read. A ruling stored while that was so names the row by this."""
        return _id(_fingerprint(NO_STAMP, _content(self.claim, self.origin, self.typed)), self.copy)

    @property
    def place(self) -> str:
        return f"{self.origin.name}, row {self.row}"

    @property
    def is_blank(self) -> bool:
        return not "".join(self.typed).strip()


def fields_of(*records: Record) -> list[str]:
    return list(dict.fromkeys(f for record in records for question in record.questions for f in question.fields))


def read_submissions(
    file: Received, data: bytes, record: Record, optional: set[str]
) -> list[tuple[Origin, list[Submission]]]:
    """The rows of each table that has answers. Every field needs a column, except the `optional` ones."""
    fields = fields_of(*record.issues)
    tables = []
    faults = []
    for given in tables_in(file.name, data, "," if record.settings.decimal == "comma" else ".", file.encoding):
        table = plain_table(given, record) or given
        if layout := find_layout(table, fields, file.columns):
            if fault := _fault(table, layout, record, optional):
                faults.append(fault)
            else:
                origin = _origin(file, table, layout)._replace(is_lms=table is not given, encoding=given.encoding)
                tables.append((origin, list(_submissions(origin, table))))
    if not tables:
        raise QuizgenError(
            faults[0]
            if faults
            else f"{file.name}: no column title starts with a field of this quiz, such as {fields[0]}. "
            f'Check that it is the right file, or name each column with --map "{fields[0]}=column title".'
        )
    return tables


def _fault(table: Table, layout: Layout, record: Record, optional: set[str]) -> str:
    if {"max_score", "status"} <= set(table.rows[layout.start]):
        return f"{table.name}: these are scores, not responses. Give the file that holds the students' answers."
    present = layout.fields.keys() | optional
    missing = min(([f for f in fields_of(issue) if f not in present] for issue in reversed(record.issues)), key=len)
    if missing:
        listed = ", ".join(missing[:6]) + (f" and {len(missing) - 6} more" if len(missing) > 6 else "")
        return (
            f"{table.name}: no column for {listed}. If this is not another quiz's file, "
            f'name the column with --map "{missing[0]}=column title".'
        )
    if not layout.roles.keys() - {"timestamp"}:
        return (
            f"{table.name}: no column says who answered. Title one Name, Email, ID or Code, "
            'or name it with --map "name=column title".'
        )
    return ""


def _origin(file: Received, table: Table, layout: Layout) -> Origin:
    is_template = "timestamp" not in layout.roles and {"name", "email", "code"} <= layout.roles.keys()
    position = {field: index for index, field in enumerate(layout.fields)}
    header = table.rows[layout.start]
    tag = QUIZ_TAG.search("\n".join(header))
    return Origin(file, table.name, header, layout, position, is_template, quiz_code=tag[1].upper() if tag else "")


def _submissions(origin: Origin, table: Table) -> Iterator[Submission]:
    file, header, layout, width = origin.file, origin.header, origin.layout, len(origin.header)
    rows = {
        number: row if len(row) >= width else row + [""] * (width - len(row))
        for number, row in enumerate(table.rows[layout.start + 1 :], layout.start + 2)
        if any(map(str.strip, row)) and row != header
    }
    times = [" ".join(row[i] for i in layout.roles.get("timestamp", ())).strip(" -") for row in rows.values()]
    firsts = [indexes[0] for indexes in layout.fields.values()]
    is_plain = all(len(indexes) == 1 for indexes in layout.fields.values())
    seen: Counter[str] = Counter()
    copies: Counter[int] = Counter()
    for (number, row), time, stamp in zip(rows.items(), times, read_stamps(times, file.dates), strict=True):
        typed = tuple([row[index] for index in firsts]) if is_plain else _merged(row, origin, number)
        claim = _claim(row, layout.roles)
        content = _content(claim, origin, typed)
        fingerprint = _fingerprint(stamp, content)
        seen[fingerprint] += 1  # sending A, B and A again is three submissions
        copies[hash(content)] += 1
        id_, copy = _id(fingerprint, seen[fingerprint]), copies[hash(content)]
        versions = {question: row[index] for question, index in layout.versions.items()} or None
        is_ragged = any(map(str.strip, row[width:]))
        yield Submission(id_, origin, number, claim, time, stamp, typed, versions, is_ragged, copy=copy)


def _merged(row: Cells, origin: Origin, number: int) -> tuple[str, ...]:
    typed = []
    for field, indexes in origin.layout.fields.items():
        filled = {row[index]: index for index in indexes if row[index].strip()}
        if len(filled) > 1:
            first, second, *_ = filled.values()
            raise QuizgenError(
                f"{origin.name}, row {number}: columns {first + 1} and {second + 1} both answer {field}. "
                f'Say which counts with --map "{field}=#{first + 1}".'
            )
        typed.append(next(iter(filled), ""))
    return tuple(typed)


def _claim(row: Cells, roles: dict[str, list[int]]) -> Claim:
    cells = {
        role: [cell for index in indexes if (cell := tidy(row[index][:300])) and cell.lower() not in _NO_ONE]
        for role, indexes in roles.items()
        if role != "timestamp"
    }

    def last(role: str) -> str:
        """Of an account's name and one typed into the form, the typed one comes later."""
        return cells[role][-1].removeprefix("'") if cells.get(role) else ""

    emails = [email for role, texts in cells.items() for text in texts for email in emails_in(text)]
    name = full_name(last("first name"), last("last name")) or last("name")
    name = "" if emails_in(name) else name
    ids = [text for role in ("id", "username", "email") for text in cells.get(role, ()) if not emails_in(text)]
    student, code = last("student"), last("code")
    if student not in ("", name, code, *ids) and not emails_in(student):
        name, ids = (name, [student, *ids]) if name else (student, ids)
    return Claim(name, tuple(dict.fromkeys(emails)), tuple(ids), code)


def _content(claim: Claim, origin: Origin, typed: tuple[str, ...]) -> str:
    answers = "\n".join([cell.strip() for _, cell in sorted(zip(origin.position, typed, strict=True))])
    return f"{claim}\n{answers.replace(', ', ';')}"


def _id(fingerprint: str, count: int) -> str:
    return "row-" + sha256(f"{fingerprint} {count}".encode()).hexdigest()[:12]


def _fingerprint(stamp: Stamp, content: str) -> str:
    """Leaves out what differs between downloads: seconds, the zone, the order of day and month, list separators."""
    time = stamp.month_first
    when = (time.year, *sorted((time.month, time.day)), time.hour, time.minute) if time else ()
    return sha256(f"{when}\n{content}".encode(errors="replace")).hexdigest()
