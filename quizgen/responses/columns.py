"""Finds the header of a response table, and which column holds each field, the student, the code and the time."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from quizgen.core.errors import QuizgenError, suggest
from quizgen.files.people import emails_in, folded, person_columns, role_of, tidy
from quizgen.files.tables import Cells, Table
from quizgen.record.boxes import QUIZ_TAG
from quizgen.responses.timestamps import is_date, is_moment

MAPPED_ROLES = ("name", "first name", "last name", "email", "id", "code", "timestamp")
HEADER_ROWS = 30
_FIELD = re.compile(r"\W{0,3}q(?:uestion)?[ _]?0*(\d{1,3})(?:([a-z]{1,2})|[ ._(-]{1,2}([a-z]))?(?![^\W_])(.*)", re.I)
_VERSION = re.compile(r"Code Q(\d+)")
_ABOUT_A_FIELD = re.compile(
    r"\[[^]]*\]$|\b(?:score|points?|marks?|feedback|comments?|notes?|work|working|key)\W*$", re.I
)
_CLOCK = re.compile(r"\D{0,8}\d\d?:\d\d(?::\d\d)?\D{0,12}")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_DIGIT = re.compile(r"\d")
_TIME_TITLES = (
    "completion time|completed|submitted(?: at| on)?|submission (?:time|date)|date submitted",
    "time ?stamp|horodateur|marca temporal|carimbo de data hora|zeitstempel|date (?:and )?time",
    "date|time",
)


class Layout(NamedTuple):
    start: int  # the index of the header
    fields: dict[str, list[int]]  # a form with a section for each version has several columns for a field
    roles: dict[str, list[int]]  # "name", "email", "code", "timestamp" and so on
    versions: dict[int, int]  # by question, where an LMS picked a version of each
    titles: dict[str, str]  # what follows each field in its header
    surplus: list[str]  # titles that start with a field that this quiz lacks


def find_layout(table: Table, fields: Sequence[str], mapping: Mapping[str, str]) -> Layout | None:
    """None where no row of the table names any of `fields`."""
    known = {field.lower(): field for field in fields}
    candidates = [[_title(cell) for cell in row] for row in table.rows[:HEADER_ROWS]]
    found = [_field_columns(header, known, mapping) for header in candidates]
    start = max(range(len(found)), key=lambda n: (len(found[n]), any(map(role_of, candidates[n]))), default=None)
    if start is None or not found[start]:
        return None
    header, body, columns = candidates[start], table.rows[start + 1 :], found[start]
    taken = {index for indexes in columns.values() for index in indexes}
    companions = _companions(header)
    others = [index for index in range(len(header)) if index not in taken and index not in companions]
    roles = person_columns(header, body, others)
    roles["timestamp"] = _time_columns(header, body, [index for index in others if index < min(taken)], others)
    if roles.get("id", [None])[0] == 0 and roles["timestamp"] == [2] and _holds(body, 1, is_moment):
        roles["id"].pop(0)  # Microsoft Forms numbers its rows in a column called ID
    for role in MAPPED_ROLES:
        if role in mapping and (indexes := titled(header, mapping[role])):
            roles = {other: [i for i in held if i not in indexes] for other, held in roles.items()} | {role: indexes}
    return Layout(
        start,
        columns,
        {role: indexes for role, indexes in roles.items() if indexes},
        {int(match[1]): index for index in others if (match := _VERSION.fullmatch(header[index]))},
        {field: m[4] for field, at in columns.items() if field not in mapping and (m := _FIELD.match(header[at[0]]))},
        [header[i] for i in others if _FIELD.match(header[i]) and not _field_of(header[i], known)],
    )


def later_headers(rows: list[Cells], start: int, fields: Sequence[str], layout: Layout | None) -> list[int]:
    """Where a download with other titles, or another order, was pasted below. An LMS's report has no `layout`."""
    known, header = {field.lower(): field for field in fields}, rows[start]
    asked = {header[index] for indexes in layout.fields.values() for index in indexes} if layout else set()
    others = {title for title in header if any(map(str.isalpha, title))} - asked
    if layout:
        asked |= {cell for cell in filter(_FIELD.match, set().union(*rows)) if _field_of(cell, known)}

    def is_header(row: Cells) -> bool:
        if not layout:
            return len(others.intersection(row)) > 2
        # A student may answer "Q1", but then the rest of the row says who and when.
        rest = [cell for cell in row if cell not in asked]
        if len(rest) == len(row) or any(emails_in(cell) or is_moment(cell) for cell in rest):
            return False
        is_whole = len(asked.intersection(row)) >= len(layout.fields) and {"email", "timestamp"} & layout.roles.keys()
        return bool(is_whole) or any(cell in others or role_of(cell) for cell in rest)

    starts, signs = [start], (asked or others) - {""}
    for index, row in enumerate(rows[start + 1 :], start + 1):
        if not signs.isdisjoint(row) and row != rows[starts[-1]] and is_header(row):
            starts.append(index)
    return starts[1:]


def tidy_mapping(mapping: Mapping[str, str], fields: Sequence[str]) -> dict[str, str]:
    known = {name.lower(): name for name in (*fields, *MAPPED_ROLES)}
    for name in mapping:
        if name.strip().lower() not in known:
            raise QuizgenError(f"--map: this quiz has no field {name!r}. {suggest(name, known.values())}")
    return {known[name.strip().lower()]: title for name, title in mapping.items()}


def titled(header: Cells, title: str) -> list[int]:
    """The column with this title, or the only one whose title starts so, or column number `#4`."""
    if number := re.fullmatch(r"#([1-9]\d{0,4})", title.strip()):
        return [int(number[1]) - 1] if int(number[1]) <= len(header) else []
    wanted, titles = _title(title).casefold(), [_title(cell).casefold() for cell in header]
    if wanted in titles:
        return [index for index, other in enumerate(titles) if other == wanted]
    starting = {index for index, other in enumerate(titles) if wanted and other.startswith(wanted)}
    starting -= _companions(titles)
    return list(starting) if len(starting) == 1 else []


def quiz_code_in(titles: Sequence[str]) -> str:
    tag = QUIZ_TAG.search("\n".join(titles))
    return tag[1].upper() if tag else ""


def _title(cell: str) -> str:
    return tidy(QUIZ_TAG.sub("", cell))


def _field_columns(header: Cells, known: dict[str, str], mapping: Mapping[str, str]) -> dict[str, list[int]]:
    is_header = bool(any(map(role_of, header)) or sum(map(bool, header)) > 1)
    mapped = {name: indexes for name, title in mapping.items() if is_header and (indexes := titled(header, title))}
    skipped = _companions(header).union(*mapped.values())
    columns: dict[str, list[int]] = {}
    for index, title in enumerate(header):
        if index not in skipped and (field := _field_of(title, known)):
            columns.setdefault(field, []).append(index)
    for field, indexes in columns.items():
        columns[field] = [index for index in indexes if not _ABOUT_A_FIELD.search(header[index][-40:])] or indexes
    return columns | {name: indexes for name, indexes in mapped.items() if name not in MAPPED_ROLES}


def _field_of(title: str, known: dict[str, str]) -> str:
    if not (match := _FIELD.match(title)) or folded(match[4][:20]) in ("score", "points", "feedback"):
        return ""
    number, joined, apart = match[1], match[2] or "", match[3] or ""
    # "Q3 (a)" is a part; "Q3. A model…" is not.
    return known.get(f"q{number}{joined}".lower()) or known.get(f"q{number}{joined or apart}".lower(), "")


def _companions(header: Cells) -> set[int]:
    """Google's `Title [Score]` and `Title [Feedback]` beside `Title`, in whatever language."""
    stems = [title.rpartition(" [")[0] if title.endswith("]") else title for title in header]
    shared = {
        stem for stem, count in Counter(stem for stem, _ in set(zip(stems, header, strict=True))).items() if count > 1
    }
    return {index for index, stem in enumerate(stems) if stem and stem in shared and stem != header[index]}


def _time_columns(header: Cells, body: list[Cells], leading: list[int], others: list[int]) -> list[int]:
    """One column, or a date's and a clock's. Titles are known in English; in any language the cells tell."""

    def named(pattern: str) -> list[int]:
        return [index for index in others if re.fullmatch(pattern, folded(header[index][:40]))]

    ends, stamps, apart = map(named, _TIME_TITLES)
    if ends and (_holds(body, ends[0], is_moment) or _holds(body, ends[0], is_date)):
        return ends[:1]
    if stamps:
        return stamps[:1]
    if len(apart) == 2:
        return sorted(apart, key=lambda index: folded(header[index]))
    for among in ([*leading[:12], *apart], others):
        if timed := [index for index in among if _holds(body, index, is_moment)]:
            return [timed[0] + 1] if timed[0] + 1 in timed else timed[:1]  # of a start and an end, the end
    for index in others:
        if index + 1 in others and _holds(body, index + 1, _CLOCK.fullmatch) and _holds(body, index, is_date):
            return [index, index + 1]
    if 0 in leading and _holds(body, 0, lambda cell: _YEAR.search(cell) and is_date(cell)):
        return [0]
    # What cannot be read is still the time, so that its rows are not taken for punctual without a word.
    return [index for index in (*apart, *ends) if _holds(body, index, _DIGIT.search)][:1]


def _holds(body: list[Cells], index: int, test: Callable[[str], object]) -> bool:
    """Whether most of a column's first cells pass."""
    cells = [row[index] for row in body[:50] if index < len(row) and row[index].strip(" -")]
    return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)
