"""Turns a CSV file, a workbook or a zip of them into tables of text."""

import codecs
import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from quizgen.core.errors import QuizgenError
from quizgen.files import limits, packed

Cells = list[str]

_CUT = " … [cut: too long]"
_DELIMITERS = ",;\t|"
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
_QUOTED = re.compile(r'(?<![^,;\t|\r\n])"(?:[^"]++|"")*+"?')
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_TABLE_ENDINGS = (".csv", ".tsv", ".txt")

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # what it warns of is raised as an error below


class Table(NamedTuple):
    name: str  # the file, and the sheet or member where it has several
    rows: list[Cells]  # all of them, empty ones too, so that rows[0] is a spreadsheet's row 1; lengths may differ
    encoding: str = ""  # the one taken for a file that is neither ASCII nor Unicode


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise QuizgenError(f"{path}: {error.strerror}. Check the path, and that it names a file.") from None
    limits.require(len(data), limits.FILE_BYTES, "bytes", path)
    return data


def tables_in(name: str, data: bytes, decimal_mark: str = ".", encoding: str = "") -> Iterator[Table]:
    """Every table in a file, told by its content. A workbook's numbers are written with `decimal_mark`."""
    members = packed.unzip(name, data) if data.startswith(b"PK\x03\x04") else None
    if data.startswith(_OLD_EXCEL) or (members and packed.is_workbook(members)):
        for sheet, rows in packed.sheets(name, data, members or {}, decimal_mark):
            yield _table(sheet, rows)
    elif members is None:
        yield _text_table(name, data, encoding)
    else:
        texts = [m for m in members if m.lower().endswith(_TABLE_ENDINGS) and not m.startswith("__MACOSX")]
        if not texts:
            raise QuizgenError(
                f"{name}: there is no CSV file in this zip. Save the table as CSV or xlsx and give that."
            )
        for member in texts:
            yield _text_table(name if len(texts) == 1 else f"{name} ({member})", members[member], encoding)


def is_cut(cell: str) -> bool:
    """Whether this is only the start of a cell that was over the limit."""
    return cell.endswith(_CUT)


def _table(name: str, rows: Iterable[Cells]) -> Table:
    kept: list[Cells] = []
    shared: dict[str, str] = {}  # most cells repeat, and one copy of each keeps a large file small
    for row in islice(rows, limits.ROWS + 1):
        if sum(map(len, row)) > limits.CELL_CHARACTERS:
            row = [cell if len(cell) <= limits.CELL_CHARACTERS else cell[:100] + _CUT for cell in row]
        kept.append(list(map(shared.setdefault, row, row)))
    limits.require(len(kept), limits.ROWS, "rows", name)
    limits.require(max(map(len, kept), default=0), limits.COLUMNS, "columns", name)
    return Table(name, kept)


def _text_table(name: str, data: bytes, encoding: str) -> Table:
    from bs4.dammit import UnicodeDammit  # slow to import

    try:
        "".encode(encoding := encoding or "windows-1252")
    except (LookupError, ValueError):
        raise QuizgenError(f"{encoding!r} is not an encoding. Give one such as windows-1251 or shift_jis.") from None
    decoded = UnicodeDammit(data, user_encodings=["utf-8", encoding])
    text = decoded.unicode_markup or ""
    if (text and decoded.contains_replacement_characters) or text.startswith("%PDF") or text[:1000].count("\0") > 2:
        raise QuizgenError(f"{name}: this is not a table that can be read. Save it as CSV UTF-8 or xlsx and give that.")
    taken = decoded.original_encoding or "utf-8"
    is_unicode = codecs.lookup(taken).name.startswith("utf")
    return _table(name, _csv_rows(name, text))._replace(encoding="" if is_unicode else taken)


def _csv_rows(name: str, text: str) -> Iterator[Cells]:
    csv.field_size_limit(limits.UNPACKED_BYTES)
    start = text[:200_000]
    unquoted = _QUOTED.sub("x", start)  # the lines of a long quoted title must not pass for rows
    delimiter = max(_DELIMITERS, key=lambda candidate: _regularity(unquoted, candidate))
    limits.require(text.count(delimiter), limits.CELLS, "cells", name)
    is_padded = bool(re.search(f'"{re.escape(delimiter)} +"|^[^"]*{re.escape(delimiter)} +"', start[:5000], re.M))
    lines = (line[0] for line in _LINE.finditer(text))  # StringIO would copy the text at four bytes a character
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_padded, strict=True)
    line = 0
    try:
        for row in reader:
            line = reader.line_num
            yield row
    except csv.Error:
        raise QuizgenError(
            f'{name}, line {line + 1}: a quotation mark (") is not closed where its cell ends. '
            "Mend that line, or download the file again."
        ) from None


def _regularity(start: str, delimiter: str) -> tuple[int, int]:
    """How well the delimiter cuts the first rows into equal numbers of cells; then into how many."""
    rows = islice(csv.reader(io.StringIO(start, newline=""), delimiter=delimiter), 100)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((widths.total() + count, width) for width, count in widths.items()), default=(0, 0))
