"""Writes a record, and all that is made from it, into an output folder."""

from collections.abc import Sequence
from io import BytesIO

from quizgen.core.schema import to_json
from quizgen.core.workers import Progress, in_parallel
from quizgen.exporting.google.forms_csv import form_rows
from quizgen.exporting.instructor_tables import key_rows, response_template_rows, student_rows
from quizgen.files.csv_out import csv_bytes
from quizgen.files.transaction import Folder
from quizgen.folder.ledger import Ledger, load_ledger
from quizgen.printing.documents import Document, Printer, Suffix
from quizgen.printing.missing_fonts import missing_fonts
from quizgen.printing.pdf import NoPangoError, joined, load_engine
from quizgen.record import RECORD_FILE, Record, encode_record
from quizgen.record.sheets import Sheet, sheets_of

KEYS_AT_ONCE = 240  # a longer key is laid out in parts, to bound memory
_SUFFIXES: tuple[Suffix, ...] = (".pdf", ".html")
_KEY, _BUNDLE = "instructor/key", "print"
_ANSWER_PAGES = ("instructor/solutions/", "instructor/key.pdf", "instructor/key.html")
_PAGES = ("students/", "print.pdf", "print.html", *_ANSWER_PAGES)


def publish(folder: Folder, record: Record, suffix: Suffix | None, progress: Progress | None = None) -> int:
    """Returns how many versions' documents were printed. Without `suffix` none are, and outdated ones are removed."""
    # The record goes first: after a crash, nothing that could be handed out is unknown to it.
    folder.write(RECORD_FILE, encode_record(record), absorbed=True)
    sheets, keyed = sheets_of(record), _keyed(record, load_ledger(folder.root))
    _write_key_tables(folder, keyed)
    folder.write("instructor/responses-template.csv", csv_bytes(response_template_rows(record, sheets)))
    if record.students:
        folder.write("instructor/students.csv", csv_bytes(student_rows(record, sheets, suffix or ".pdf")))
    printed, current = 0, set[str]()
    for kind in _kinds(folder, suffix):
        printing = _Printing(folder, record, _answer_pages(keyed, kind) | _worksheets(sheets, kind), kind)
        current |= printing.current
        if kind == suffix:
            printed = printing.run(progress)
    for prefix in _PAGES:
        folder.prune(prefix, keep=current)
    return printed


def publish_keys(folder: Folder, record: Record, ledger: Ledger, progress: Progress | None = None) -> None:
    """Brings all that shows a key in line with the rulings. A page that cannot be printed again is removed."""
    keyed, current = _keyed(record, ledger), set[str]()
    _write_key_tables(folder, keyed)
    for kind in _kinds(folder):
        printing = _Printing(folder, record, _answer_pages(keyed, kind), kind)
        current |= printing.current
        try:
            printing.run(progress)
        except NoPangoError as error:
            folder.notices.append(f"The printed key was removed, since it is no longer right. {error}")
    for prefix in _ANSWER_PAGES:
        folder.prune(prefix, keep=current)


def _kinds(folder: Folder, wanted: Suffix | None = None) -> list[Suffix]:
    """The kind of page that is wanted, and any that the folder holds."""
    held = {path.suffix for prefix in _PAGES for path in folder.root.glob(f"{prefix}*")}
    return [kind for kind in _SUFFIXES if kind == wanted or kind in held]


def _keyed(record: Record, ledger: Ledger) -> Record:
    """With the keys that `correct` replaced."""
    if not ledger.in_force("key"):
        return record
    from quizgen.folder.keys import with_ruled_keys  # slow to import

    return with_ruled_keys(record, ledger)


def _write_key_tables(folder: Folder, keyed: Record) -> None:
    folder.write("instructor/key.csv", csv_bytes(key_rows(keyed, sheets_of(keyed))))
    folder.write("instructor/google-form.csv", csv_bytes(form_rows(keyed)))


def _answer_pages(keyed: Record, suffix: Suffix) -> dict[str, Document]:
    sheets = sheets_of(keyed)
    solutions = {f"instructor/solutions/{sheet.stem}{suffix}": Document("solutions", [sheet]) for sheet in sheets}
    return {_KEY + suffix: Document("key", sheets), **solutions}


def _worksheets(sheets: Sequence[Sheet], suffix: Suffix) -> dict[str, Document]:
    each = {f"students/{sheet.stem}{suffix}": Document("worksheet", [sheet]) for sheet in sheets}
    return {**each, _BUNDLE + suffix: Document("worksheet", [sheet for sheet in sheets if sheet.is_in_use])}


class _Printing:
    def __init__(self, folder: Folder, record: Record, documents: dict[str, Document], suffix: Suffix) -> None:
        self._folder, self._suffix, self._printer = folder, suffix, Printer(record, suffix)
        self._documents, self._key, self._bundle = documents, _KEY + suffix, _BUNDLE + suffix
        self._sources = {name: self._printer.fingerprint(document) for name, document in self._documents.items()}
        self.current = {name for name, source in self._sources.items() if folder.is_current(name, source)}
        names = [sheet.name for sheet in documents[self._key].sheets]
        self._own_text = to_json([record.settings, record.questions, names]).decode()

    def run(self, progress: Progress | None) -> int:
        stale = {name: document for name, document in self._documents.items() if name not in self.current}
        is_pdf = self._suffix == ".pdf"
        bundle = stale.pop(self._bundle, None) if is_pdf else None
        jobs = [
            (name, part) for name, document in stale.items() for part in (_parts(document) if is_pdf else [document])
        ]
        if jobs and is_pdf:
            load_engine()
            if notices := missing_fonts(self._own_text):
                self._folder.notices += notices
                self._sources = dict.fromkeys(self._sources, "")  # so that the next build prints them again
        key_parts = []
        pages = in_parallel(self._printer, [part for _, part in jobs], doing="Printing", progress=progress)
        for (name, _), data in zip(jobs, pages, strict=True):
            if name == self._key:
                key_parts.append(data)
            else:
                self._write(name, data)
        if key_parts:
            self._write(self._key, joined(list(map(BytesIO, key_parts))) if len(key_parts) > 1 else key_parts[0])
        if bundle:
            paths = [self._folder.path(f"students/{sheet.stem}.pdf") for sheet in bundle.sheets]
            self._write(self._bundle, joined(paths, double_sided=True))
        return sum(name.startswith("students/") for name in stale)

    def _write(self, name: str, data: bytes) -> None:
        self._folder.write(name, data, source=self._sources[name])


def _parts(document: Document) -> list[Document]:
    starts = range(0, len(document.sheets), KEYS_AT_ONCE)
    return [Document(document.kind, document.sheets[start : start + KEYS_AT_ONCE]) for start in starts]
