"""Lists what waits for the instructor in review.csv, and reads back what she typed there."""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from msgspec.structs import replace

from quizgen.core.errors import QuizgenError, at
from quizgen.core.exact import Fraction, short_text
from quizgen.files.csv_out import inert
from quizgen.files.people import folded
from quizgen.files.tables import Cells, read_bytes, tables_in
from quizgen.folder.inbox import digest
from quizgen.folder.ledger import Asked, Ledger, Ruling
from quizgen.grading.identity import Identifier
from quizgen.grading.papers import Fate, Graded
from quizgen.grading.rulings import row_ruling, share_of
from quizgen.grading.scoring import Query
from quizgen.record import Record, Student
from quizgen.responses.submissions import fields_of

REVIEW_FILE = "results/review.csv"
HEADER = ["id", "field", "key", "answer", "count", "students", "why", "max_points", "points", "note", "status"]
_HOW = "Under points, type count, ignore, or the right student or code."
_NAMES_SHOWN = 5


def review_rows(record: Record, graded: list[Graded], fates: list[Fate], ledger: Ledger) -> list[Cells]:
    """The table, waiting items first. The ledger notes what each ID stands for."""
    decisions = ledger.decisions()
    groups: dict[str, tuple[Query, list[Student]]] = {}
    for one in graded:
        for query in one.queries:
            groups.setdefault(query.id, (query, []))[1].append(one.paper.student)
    rows: list[tuple[bool, Cells]] = []

    def add(id_: str, asked: Asked, cells: Cells, *, is_waiting: bool) -> None:
        number, ruling = decisions.get(id_, (0, None))
        ledger.asked[id_] = asked
        status = "waiting" if is_waiting else f"ruling {number}"
        rows.append((is_waiting, [id_, *cells, _shown(ruling, asked), ruling.note if ruling else "", status]))

    for fate in fates:
        if fate.is_asked or (fate.row.id in decisions and fate.outcome != "duplicate"):
            about = f"{fate.row.place}: {fate.row.claim}"
            why = f"{fate.why} {_HOW}" if fate.is_asked else f"{fate.outcome.capitalize()}. {fate.why}".strip()
            cells = ["", "", about, "1", fate.student.label if fate.student else "", why, ""]
            add(fate.row.id, Asked(), cells, is_waiting=fate.is_asked)
    order = {field: index for index, field in enumerate(fields_of(record, *record.earlier))}
    for query, students in sorted(groups.values(), key=lambda group: (order[group[0].asked.field], -len(group[1]))):
        asked = query.asked
        names = "; ".join([s.name or s.label for s in students[:_NAMES_SHOWN]] + ["…"] * (len(students) > _NAMES_SHOWN))
        cells = [asked.field, query.key, asked.answer, str(len(students)), names, query.reason]
        add(query.id, asked, [*cells, short_text(asked.max_points)], is_waiting=query.is_waiting)
    return [HEADER, *(row for _, row in sorted(rows, key=lambda pair: not pair[0]))]


def _shown(ruling: Ruling | None, asked: Asked) -> str:
    """A ruling as the `points` cell shows it."""
    if ruling is None or ruling.kind == "answer":
        return "" if ruling is None or ruling.share is None else short_text(ruling.share * asked.max_points)
    return f"{ruling.who if ruling.kind == 'assign' else ruling.kind} {ruling.code}".strip()


def read_review(path: Path, ledger: Ledger, identifier: Identifier, *, is_copy: bool) -> list[Ruling]:
    """The rulings in an edited review file that the ledger lacks. An empty cell takes back nothing."""
    data = read_bytes(path)
    if not is_copy:
        if digest(data) == ledger.review_read:  # a run was killed after storing these; later rulings must stand
            return []
        ledger.review_read = digest(data)
    decisions = ledger.decisions()
    found: dict[str, Ruling] = {}
    for place, id_, points, note in _entries(path, data):
        with at(place):
            if id_ not in ledger.asked:
                raise QuizgenError(f"{id_[:40]!r} is not an ID that quizgen wrote. Put the ID back, or delete the row.")
            old = decisions[id_][1] if id_ in decisions else None
            ruling = _ruling(id_, points, note, old, ledger.asked[id_], identifier)
            if ruling and found.setdefault(id_, ruling) != ruling:
                raise QuizgenError(f"{id_} is ruled on twice, differently. Delete one of the rows.")
    return list(found.values())


def _entries(path: Path, data: bytes) -> Iterator[tuple[str, str, str, str]]:
    """The place, ID, points and note of each row that has points or a note."""
    tables = list(tables_in(str(path), data))
    for table in tables:
        for start, header in enumerate([folded(cell[:40]) for cell in row] for row in table.rows[:30]):
            if "id" in header and "points" in header:
                columns = [header.index(title) if title in header else -1 for title in ("id", "points", "note")]
                for number, row in enumerate(table.rows[start + 1 :], start + 2):
                    id_, points, note = (_as_typed(row[i]) if 0 <= i < len(row) else "" for i in columns)
                    if (points or note) and id_.lower() != "id":
                        yield f"{table.name}, row {number}", id_.lower(), points, note
                return
    if any(cell.strip() for table in tables for row in table.rows for cell in row):
        raise QuizgenError(f"{path}: the columns 'id' and 'points' are gone. Put the header back, or delete the file.")


def _as_typed(cell: str) -> str:
    return (cell[1:] if inert(cell[1:]) == cell else cell).strip()


def _ruling(
    id_: str, points: str, note: str, old: Ruling | None, asked: Asked, identifier: Identifier
) -> Ruling | None:
    is_same = not points or points.casefold() == _shown(old, asked).casefold()
    if asked.field:
        share: Fraction | None = (old.share if old else None) if is_same else share_of(points, asked.max_points)
        new = Ruling("answer", fields=(asked.field,), item=id_, key=asked.key, answer=asked.answer, share=share)
    else:
        new = (old or Ruling("assign", item=id_)) if is_same else _row_decision(id_, points, identifier)
    note = note or (old.note if old else "")
    if old and (new.kind, new.student, new.code, new.share, note) == (
        old.kind,
        old.student,
        old.code,
        old.share,
        old.note,
    ):
        return None
    return replace(new, note=note, made=date.today())


def _row_decision(id_: str, text: str, identifier: Identifier) -> Ruling:
    rest, _, last = text.rpartition(" ")
    code = identifier.known_code(last)
    who = rest.strip(" ,;") if code else text
    if folded(who) in ("ignore", "no", "0"):
        return row_ruling(id_, identifier, ignore=True)
    if folded(who) in ("count", "yes"):
        return row_ruling(id_, identifier, code=code, count=True)
    if re.fullmatch(r"[\d.,]+", who) and not identifier.directory.by_id(who):
        raise QuizgenError(f"this is a whole row of answers, so it takes no points. {_HOW}")
    return row_ruling(id_, identifier, student=who, code=code)
