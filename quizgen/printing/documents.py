"""The documents of an issued quiz: worksheets, worked solutions and the key."""

from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from typing import Literal, NamedTuple, TypeAlias

from msgspec.structs import replace

from quizgen.core.exact import ZERO
from quizgen.core.schema import to_json
from quizgen.files.packaged import TEMPLATES
from quizgen.printing.pages import Page
from quizgen.record import Record, Settings
from quizgen.record.sheets import Sheet

Suffix: TypeAlias = Literal[".pdf", ".html"]
SUFFIXES: tuple[Suffix, ...] = (".pdf", ".html")


class Document(NamedTuple):
    kind: Literal["worksheet", "solutions", "key"]
    sheets: Sequence[Sheet]  # one, except in a key or a printable bundle


class Printer:
    def __init__(self, record: Record, suffix: Suffix) -> None:
        self._record = replace(record, versions=(), students=(), earlier=())  # all that a worker needs
        self._suffix = suffix
        printed = replace(record.settings, large_print=(), scoring=Settings("-").scoring)
        self._common = sha256(
            _our_templates() + to_json(replace(self._record, settings=printed, dealt=False, encoding=""))
        )

    def __reduce__(self) -> tuple[type, tuple[Record, Suffix]]:
        return Printer, (self._record, self._suffix)

    def __call__(self, document: Document) -> bytes:
        page = Page(
            f"documents/{document.kind}.html",
            {"sheets": [self._opened(sheet) for sheet in document.sheets]},
            layout="standard" if document.kind == "key" else self._layout(document.sheets),
        )
        return page.pdf(self._record) if self._suffix == ".pdf" else page.html(self._record)

    def fingerprint(self, document: Document) -> str:
        """Changes when the document would, so that a rebuild prints only what it must."""
        digest = self._common.copy()
        for sheet in document.sheets:
            digest.update(to_json((sheet.name, sheet.stem, self._layout([sheet]), sheet.version)))
        return digest.hexdigest()[:24]

    def _layout(self, sheets: Sequence[Sheet]) -> str:
        return self._record.layout_for(sheets[0].holders if len(sheets) == 1 else ())

    def _opened(self, sheet: Sheet) -> dict[str, object]:
        items = sheet.version.items()
        points = sum((self._record.question(item).points for item in items), ZERO)
        about = {"code": sheet.version.code, "name": sheet.name, "stem": sheet.stem, "layout": self._layout([sheet])}
        return about | {"drawn": items, "points": points}


@cache
def _our_templates() -> bytes:
    paths = sorted(path for folder in ("documents", "styles") for path in (TEMPLATES / folder).glob("*.*"))
    return b"".join(path.read_bytes() for path in paths)
