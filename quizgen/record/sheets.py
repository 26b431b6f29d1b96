"""Whose each version is, and what its files are called."""

from typing import NamedTuple

from quizgen.files.names import file_stem
from quizgen.record.model import Record, Student, Version


class Sheet(NamedTuple):
    version: Version
    holders: list[Student]
    name: str  # printed on it; empty where the version is shared
    stem: str  # students/<stem>.pdf, instructor/solutions/<stem>.pdf
    is_in_use: bool  # False once its student has withdrawn, or turned out to have another sheet


def sheets_of(record: Record) -> list[Sheet]:
    """Unnamed versions by number, then named ones in the roster's order."""
    holders = record.holders()
    rows = {key: row for row, student in enumerate(record.students) for key in (student.key, *student.merged)}
    sheets = []
    for version in sorted(record.versions, key=lambda version: rows.get(version.stream, -1)):
        students = holders[version.code]
        if version.stream in rows:
            name = students[0].name or students[0].label
            is_in_use = not students[0].withdrawn and students[0].code == version.code
            sheets.append(Sheet(version, students, name, file_stem(name, version.code), is_in_use))
        else:
            stem = file_stem("version", version.stream.lstrip("#").zfill(2), version.code)
            sheets.append(Sheet(version, students, "", stem, True))
    return sheets
