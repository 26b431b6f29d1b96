"""Turns a roster (any table with a name, email or ID column, or a bare list) into students."""

import re
from collections.abc import Iterator
from pathlib import Path

from quizgen.core.errors import QuizgenError
from quizgen.files.people import emails_in, folded, full_name, person_columns, role_of, tidy
from quizgen.files.tables import Cells, Table, is_cut, read_bytes, tables_in
from quizgen.record import Student

_HEADER_ROWS = 30
_MAX_NAME = 200
_DETAILS = ("section", "sis user id", "sis login id", "integration id", "root account", "id number", "username")
_CANVAS = {"canvas id": "id", "canvas name": "student"}
_NOT_STUDENTS = {"points possible", "manual posting", "muted", "class average", "date", "points", "total", "totals"}
_SUFFIX = re.compile(r"(?i)(jr|sr|ii|iii|iv)\.?")


def read_roster(path: Path) -> list[Student]:
    """The students in the file's order, without keys or codes."""
    tables = [table for table in tables_in(str(path), read_bytes(path)) if any(map(any, table.rows))]
    headed = [(table, start) for table in tables if (start := _header_row(table.rows)) is not None]
    if len(headed) > 1:
        raise QuizgenError(f"{headed[1][0].name}: a second list of students. Put the whole class on one sheet.")
    students = dict(_under_header(*headed[0]) if headed else _bare_list(tables[0]) if tables else ())
    if not students:
        raise QuizgenError(f"{path}: no students found. Give a table with a Name, Email or ID column, and a row each.")
    _require_distinct(path, students)
    return list(students.values())


def _header_row(rows: list[Cells]) -> int | None:
    """The row that names most columns. A note above it, such as 'Name: Ms Lee', names fewer."""
    named = [
        (len({role_of(cell) for cell in row} - {"", "code"}), sum(map(bool, row)), -number)
        for number, row in enumerate(rows[:_HEADER_ROWS])
        if not any(map(emails_in, row))
    ]
    roles, _, start = max(named, default=(0, 0, 0))
    return -start if roles else None


def _under_header(table: Table, start: int) -> Iterator[tuple[int, Student]]:
    header, body = table.rows[start], table.rows[start + 1 :]
    titles = [folded(title) for title in header]
    columns = person_columns(header, body, range(len(header)))
    details = {title: titles.index(title) for title in _DETAILS if title in titles}
    if {"id", "section"} <= set(titles) and {"student", "lastname"} & set(titles):
        details |= {key: titles.index(title) for key, title in _CANVAS.items() if title in titles}
        columns["id"] = [details[key] for key in ("sis user id", "canvas id") if key in details]
    for number, row in enumerate(body, start + 2):
        if len(header) == 1:
            row = [", ".join(filter(str.strip, row))]  # "Lovelace, Ada" without quotes
        elif any(map(str.strip, row[len(header) :])):
            raise QuizgenError(
                f"{table.name}, row {number}: more cells than the header has. Put quotes round a name with a comma."
            )
        cells = [tidy(cell) for cell in row] + [""] * (len(header) - len(row))
        student = _student(cells, columns, {key: cells[index] for key, index in details.items()})
        if student.label and list(map(folded, row)) != titles and not _is_furniture(student):
            yield number, student


def _is_furniture(student: Student) -> bool:
    """The rows in a gradebook that are not people, and Canvas's own test student."""
    if "canvas id" in student.details:
        return folded(student.name) == "test student"
    is_heading = not _NOT_STUDENTS.isdisjoint(map(folded, (student.name, student.id)))
    return not student.emails and (is_heading or not student.label.strip("-=_`"))


def _student(cells: Cells, columns: dict[str, list[int]], details: dict[str, str]) -> Student:
    def cell(role: str) -> str:
        return next((cells[index] for index in columns.get(role, ()) if cells[index]), "")

    first, last, name, id_ = cell("first name"), cell("last name"), cell("name"), cell("id") or cell("username")
    emails = [email for index in columns.get("email", ()) for email in emails_in(cells[index])]
    emails += emails_in(cell("student")) + emails_in(name)
    if not name and not emails_in(cell("student")):
        name = cell("student")
    if name.isdecimal() and not id_:
        name, id_ = "", name
    name = _without_emails(name, emails)
    if not (first and last):
        first, last = _halves(name) or (first, last)
    if first and last:
        details |= {"first name": first, "last name": last}
    name = name if name and not _halves(name) else full_name(first, last)
    if not (emails or name or id_):
        id_ = cell("email")  # a login, where an address was expected
    return Student(name, tuple(dict.fromkeys(emails)), id_, {key: value for key, value in details.items() if value})


def _without_emails(name: str, emails: list[str]) -> str:
    """`Ada Lovelace <ada@example.edu>` is a name and an address."""
    if not emails or "@" not in name:
        return name
    return tidy(re.sub(r"[^\s,;]*@[^\s,;]*", "", name)).strip(' ,;"')


def _halves(name: str) -> tuple[str, str] | None:
    """The given name and the family name of `Lovelace, Ada`."""
    last, _, first = (part.strip() for part in name.partition(","))
    is_name = last and first and "," not in first and not _SUFFIX.fullmatch(first) and last[0].isalpha()
    return (first, last) if is_name and not re.search(r"[(<{=]", name) else None


def _bare_list(table: Table) -> Iterator[tuple[int, Student]]:
    """No header: each row is a name, emails, an ID, or several of these."""
    for number, row in enumerate(table.rows, 1):
        cells = [tidy(cell) for cell in row if tidy(cell)]
        emails = [email for cell in cells for email in emails_in(cell)]
        ids = [cell for cell in cells if re.fullmatch(r"[A-Za-z]{0,3}-?\d+", cell)]
        names = list(filter(None, (_without_emails(cell, emails) for cell in cells if cell not in ids)))
        # A header in another language would otherwise become a student.
        is_header = len(cells) > 1 and not emails + ids and any("@" in "".join(r) for r in table.rows[number:][:1])
        if len(ids) > 1 or len(names) > 2 or (is_header and number == 1):
            raise QuizgenError(
                f"{table.name}, row {number}: cannot tell which column is which. "
                "Start the file with a header row such as: name,email"
            )
        if cells:
            name = (", " if row[1:2] and row[1].startswith(" ") else " ").join(names)
            yield number, _student([name, " ".join(emails), "".join(ids)], {"name": [0], "email": [1], "id": [2]}, {})


def _require_distinct(path: Path, students: dict[int, Student]) -> None:
    seen: dict[object, int] = {}
    for number, student in students.items():
        if max(len(student.name), len(student.id)) > _MAX_NAME or is_cut(student.name) or is_cut(student.id):
            raise QuizgenError(f"{path}, row {number}: a name or ID is over {_MAX_NAME} characters long. Shorten it.")
        identity = student.id.casefold() or (student.name.casefold(), frozenset(student.emails))
        if (first := seen.setdefault(identity, number)) != number:
            cause = f"have the same ID, {student.id}" if student.id else f"are both {student.name or student.email}"
            raise QuizgenError(
                f"{path}: rows {first} and {number} {cause}. Remove one, or tell them apart by an email or an ID."
            )
