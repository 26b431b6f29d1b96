"""Turns a CSV file, a workbook, an HTML table or a zip of CSV files into tables of text."""

import codecs
import csv
import io
import logging
import re
import zlib
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from quizgen.core.errors import QuizgenError

Cells = list[str]

# Each limit is well above what 100,000 responses need.
MAX_FILE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 250_000_000
MAX_HTML_BYTES = 20_000_000  # its tree takes many times as much memory
MAX_ROWS = 500_000
MAX_COLUMNS = 16_384  # a spreadsheet's own limit
MAX_CELLS = 20_000_000
MAX_CELL_CHARACTERS = 20_000

_CUT = " … [cut: too long]"
_DELIMITERS = "\t;,|"  # a header that has two of them is cut at the earlier
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
_QUOTED = re.compile(r'(?<![^,;\t|\r\n]) ?"(?:[^"]++|"")*+"?')
_PUNCTUATION = re.compile(r"[,;|](?=[ \d])|&\w+;|['\"]")
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_MARKUP = re.compile(
    r"\s*(?:<(?:[!?]|(?:html|head|body|meta|link|style|title|table|div|form|h\d|p)[\s>])|MIME-V)", re.I
)
_BLOCKS = ("br", "p", "div", "li", "tr")

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # what it warns of is raised as an error below


class Table(NamedTuple):
    name: str  # the file, and the sheet or member where it has several
    rows: list[Cells]  # all of them, empty ones too, so that rows[0] is a spreadsheet's row 1; lengths may differ
    encoding: str = ""  # the one taken for a file that is neither ASCII nor Unicode
    notices: tuple[str, ...] = ()  # what else its file holds that was not read


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise QuizgenError(f"{path}: {error.strerror}. Check the path, and that it names a file.") from None
    _require(len(data), MAX_FILE_BYTES, "bytes", path)
    return data


def tables_in(name: str, data: bytes, decimal_mark: str = ".", encoding: str = "") -> Iterator[Table]:
    """Every table in a file, told by its content.

    A workbook's numbers are written with `decimal_mark`. Text that is not Unicode is in `encoding`, or Windows-1252.
    """
    try:
        "".encode(encoding or "ascii")
    except (LookupError, ValueError):
        raise QuizgenError(f"{encoding!r} is not an encoding. Give one such as windows-1251 or shift_jis.") from None
    members = _unzip(name, data) if data.startswith(b"PK\x03\x04") else None
    if data.startswith(_OLD_EXCEL) or any(m == "content.xml" or m.startswith("xl/") for m in members or ()):
        yield from _sheets(name, data, members or {}, decimal_mark)
    elif members is None:
        yield _text_table(name, data, encoding)
    else:
        files = [member for member in members if not member.startswith("__MACOSX")]
        texts = [member for member in files if member.lower().endswith((".csv", ".tsv", ".txt"))]
        books = [member for member in files if member.lower().endswith((".xlsx", ".xls", ".ods"))]
        if not texts:
            raise QuizgenError(f"{name}: there is no CSV file in this zip. Give the table itself, as CSV or xlsx.")
        notices = tuple(f"{name}: {book} was not read. Take it out of the zip if it is needed." for book in books)
        for member in texts:
            table = _text_table(name if len(texts) == 1 else f"{name} ({member})", members[member], encoding)
            yield table._replace(notices=notices)


def is_cut(cell: str) -> bool:
    """Whether this is only the start of a cell that was over the limit."""
    return cell.endswith(_CUT)


def parse_html(html: str) -> Any:
    """As an lxml tree in which each paragraph's text starts a line, as a browser would show it."""
    from lxml.html import HTMLParser, document_fromstring

    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = document_fromstring(b"<html>" + html.encode(errors="replace"), parser)
    for element in list(root.iter("style", "script")):
        element.drop_tree()
    for element in root.iter(*_BLOCKS):
        element.text, element.tail = f"\n{element.text or ''}", f"\n{element.tail or ''}"
    return root


def _require(amount: int, limit: int, unit: str, place: object) -> None:
    if amount > limit:
        raise QuizgenError(
            f"{place}: over the limit of {limit:,} {unit}. Check that it is the right file, or split it into several."
        )


def _table(name: str, rows: Iterable[Cells]) -> Table:
    kept: list[Cells] = []
    shared: dict[str, str] = {}  # most cells repeat, and one copy of each keeps a large file small
    for row in islice(rows, MAX_ROWS + 1):
        if sum(map(len, row)) > MAX_CELL_CHARACTERS:
            row = [cell if len(cell) <= MAX_CELL_CHARACTERS else cell[:100] + _CUT for cell in row]
        kept.append(list(map(shared.setdefault, row, row)))
    _require(len(kept), MAX_ROWS, "rows", name)
    _require(max(map(len, kept), default=0), MAX_COLUMNS, "columns", name)
    return Table(name, kept)


def _text_table(name: str, data: bytes, encoding: str) -> Table:
    from bs4.dammit import EncodingDetector, UnicodeDammit  # slow to import

    # Windows-1252 is a default and no guess: guessing misreads a short list of names.
    legacy = encoding or EncodingDetector.find_declared_encoding(data[:2000], is_html=True) or "windows-1252"
    decoded = UnicodeDammit(data, user_encodings=["utf-8", legacy])
    text, taken = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    is_unicode = codecs.lookup(taken).name.startswith("utf")
    if text.startswith("%PDF") or text[:1000].count("\0") > 2:
        raise QuizgenError(f"{name}: this is not a table that can be read. Save it as CSV UTF-8 or xlsx and give that.")
    if (text and decoded.contains_replacement_characters) or (encoding and not is_unicode and taken != legacy.lower()):
        raise QuizgenError(
            f"{name}: its text is neither Unicode nor {legacy}. Save it as CSV UTF-8 or xlsx, or give --encoding."
        )
    rows = _html_rows(name, text) if _MARKUP.match(text) else _csv_rows(name, text)
    return _table(name, rows)._replace(encoding="" if is_unicode else taken)


def _csv_rows(name: str, text: str) -> Iterator[Cells]:
    csv.field_size_limit(MAX_UNPACKED_BYTES)
    delimiter = _delimiter(text[:200_000])
    _require(text.count(delimiter), MAX_CELLS, "cells", name)
    is_padded = bool(re.search(f'"{re.escape(delimiter)} +"|^[^"]*{re.escape(delimiter)} +"', text[:5000], re.M))
    lines = (line[0] for line in _LINE.finditer(text))  # StringIO would copy the text at four bytes a character
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_padded, strict=True)
    line = 0
    try:
        for row in reader:
            if line or not text.startswith(f"sep={delimiter}"):  # Excel does not count that line as a row
                yield row
            line = reader.line_num
    except csv.Error:
        raise QuizgenError(
            f'{name}, line {line + 1}: a quotation mark (") is not closed where its cell ends. '
            "Mend that line, or download the file again."
        ) from None


def _delimiter(start: str) -> str:
    """The sniffer sees only the header: it gives up at a title or a short row, and answers are full of commas."""
    lines = _QUOTED.sub("x", start).splitlines() or [""]
    for line in lines:
        header = _PUNCTUATION.sub("x", line)
        if not set(header).isdisjoint(_DELIMITERS):
            break
        if line == lines[0] and line.count(", ") > 2:  # too many for a title, so someone typed "name, Q1, Q2, Q3"
            return ","
    else:
        header = lines[0]
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    try:
        return sniffer.sniff(header[:2000], _DELIMITERS).delimiter
    except csv.Error:  # there is one column
        return ","


def _html_rows(name: str, text: str) -> Iterator[Cells]:
    """Many registrars' "Excel" files are web pages. A merged cell's text goes in its first place, as in Excel."""
    _require(len(text), MAX_HTML_BYTES, "bytes of HTML", name)
    rows = [] if text.startswith("MIME") else parse_html(text).xpath("//tr[not(.//tr)]")
    if not rows:
        kind = "an Excel 2003 XML file" if "office:spreadsheet" in text[:5000] else "a web page or XML, not a table"
        raise QuizgenError(f"{name}: this is {kind}. Open it in a spreadsheet, save it as xlsx and give that.")
    covered: dict[int, int] = {}  # for each column, the first row that no merged cell reaches
    count = 0
    for number, row in enumerate(rows):
        cells: Cells = []
        for cell in row.iter("td", "th"):
            while covered.get(len(cells), 0) > number:
                cells.append("")
            wide, high = (_span(cell.get(side, "")) for side in ("colspan", "rowspan"))
            covered.update(dict.fromkeys(range(len(cells), len(cells) + wide), number + high))
            cells += [" ".join(cell.text_content().split()), *[""] * (wide - 1)]
            _require(len(cells), MAX_COLUMNS, "columns", name)
        _require(count := count + len(cells), MAX_CELLS, "cells", name)
        yield cells


def _span(attribute: str) -> int:
    return max(int(attribute), 1) if attribute.isdecimal() and len(attribute) < 5 else 1


def _unzip(name: str, data: bytes) -> dict[str, bytes]:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            _require(sum(m.file_size for m in members), MAX_UNPACKED_BYTES, "bytes when unpacked", name)
            # Only these two methods stop at the size asked for, when the size that the zip states is false.
            if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
                raise BadZipFile("unusual compression")
            return {member.filename: archive.open(member).read(member.file_size + 1) for member in members}
    except (BadZipFile, RuntimeError, EOFError, ValueError, zlib.error) as error:
        raise _damaged(name, error) from None


def _sheets(name: str, data: bytes, members: dict[str, bytes], decimal_mark: str) -> Iterator[Table]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        for member, xml in members.items():
            if member == "content.xml" or (member.startswith("xl/worksheets/") and member.endswith(".xml")):
                _Extent(name).check(xml)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
        # Sheets that are "very hidden" are a program's own notes.
        hidden = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Hidden]
        notices = tuple(f"{name}: the sheet {title!r} is hidden, and was not read." for title in hidden)
        for title in titles:
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            texts = ([_text(cell, decimal_mark) for cell in row] for row in rows)
            yield _table(name if len(titles) == 1 else f"{name} ({title})", texts)._replace(notices=notices)
    except (CalamineError, expat.ExpatError, ValueError) as error:
        raise _damaged(name, error) from None


def _text(cell: object, decimal_mark: str) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):  # a spreadsheet keeps 15 digits; the rest is noise from binary
        return f"{Decimal(f'{cell:.15g}'):f}".replace(".", decimal_mark)
    if isinstance(cell, datetime):
        return cell.date().isoformat() if cell.time() == time() else cell.isoformat(" ", "seconds")
    return cell.isoformat() if isinstance(cell, date | time) else str(getattr(cell, "value", cell))


def _damaged(name: str, error: Exception) -> QuizgenError:
    return QuizgenError(f"{name}: damaged or locked with a password ({error}). Download or save it again.")


class _Extent:
    """Measures a sheet. The reader fills the whole rectangle, so one far cell in a tiny file could take gigabytes."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._reference = ""  # xlsx names each cell
        self._row = self._column = self._width = 0  # ods repeats rows and cells

    def check(self, xml: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._open
        parser.Parse(xml, True)

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self._reference = attributes.get("r", "A1").upper()
        elif tag in ("v", "is"):
            letters = self._reference.rstrip("0123456789")
            column = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters[:8])))
            self._reach(int(self._reference[len(letters) :]), column)
        elif tag == "table":
            self._row = 0
        elif tag == "table-row":
            self._row, self._column = self._row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag.endswith("table-cell"):
            self._column += int(attributes.get("table:number-columns-repeated", 1))
            if any(key.startswith("office:") for key in attributes):
                self._reach(self._row, self._column)

    def _reach(self, row: int, column: int) -> None:
        self._width = max(self._width, column)
        _require(row * self._width, MAX_CELLS, "cells", self._name)
