"""Opens zips and workbooks, after checking that they do not unpack to more than the limits."""

import io
import zlib
from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import Decimal
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from quizgen.core.errors import QuizgenError
from quizgen.files import limits


def unzip(name: str, data: bytes) -> dict[str, bytes]:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            limits.require(sum(m.file_size for m in members), limits.UNPACKED_BYTES, "bytes when unpacked", name)
            # Only these two methods stop at the size asked for, when the size that the zip states is false.
            if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
                raise BadZipFile("unusual compression")
            return {member.filename: archive.open(member).read(member.file_size + 1) for member in members}
    except (BadZipFile, RuntimeError, EOFError, ValueError, zlib.error) as error:
        raise _damaged(name, error) from None


def is_workbook(members: dict[str, bytes]) -> bool:
    return "content.xml" in members or any(member.startswith("xl/") for member in members)


def sheets(
    name: str, data: bytes, members: dict[str, bytes], decimal_mark: str
) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Each visible sheet's name and rows."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        for member, xml in members.items():
            if member == "content.xml" or (member.startswith("xl/worksheets/") and member.endswith(".xml")):
                _Extent(name).check(xml)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
        for title in titles:
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            texts = ([_text(cell, decimal_mark) for cell in row] for row in rows)
            yield name if len(titles) == 1 else f"{name} ({title})", texts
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
        limits.require(row * self._width, limits.CELLS, "cells", self._name)
