"""Writes a record, and all that is made from it, into an output folder."""

from collections.abc import Sequence
from io import BytesIO

from quizgen.core.schema import to_json
from quizgen.core.workers import Progress, in_parallel
from quizgen.exporting.google.forms_csv import form_rows
from quizgen.exporting.instructor_tables import key_rows, response_template_rows, student_rows
from quizgen.files.csv_out import csv_bytes
from quizgen.files.transaction import Transaction
from quizgen.folder import QuizFolder, paths
from quizgen.printing.documents import SUFFIXES, Document, Printer, Suffix
from quizgen.printing.missing_fonts import missing_fonts
from quizgen.printing.pdf import NoPangoError, joined, load_engine
from quizgen.record import Record
from quizgen.record.sheets import Sheet, sheets_of

KEYS_AT_ONCE = 240  # a longer key is laid out in parts, to bound memory
_ANSWER_PAGES = (paths.SOLUTIONS, *(paths.KEY + suffix for suffix in SUFFIXES))
_PAGES = (paths.WORKSHEETS, *(paths.BUNDLE + suffix for suffix in SUFFIXES), *_ANSWER_PAGES)


def publish(folder: QuizFolder, record: Record, suffix: Suffix | None, progress: Progress | None = None) -> int:
    """Returns how many versions' documents were printed. Without `suffix` none are, and outdated ones are removed."""
    folder.save_record(record)
    files, sheets = folder.files, sheets_of(record)
    _write_key_tables(folder)
    files.write(paths.TEMPLATE, csv_bytes(response_template_rows(record, sheets)))
    if record.students:
        files.write(
            paths.STUDENTS,
            csv_bytes(student_rows(record, {s.version.code: worksheet(s, suffix or ".pdf") for s in sheets})),
        )
    printed, current = 0, set[str]()
    for kind in _kinds(files, suffix):
        printing = _Printing(files, record, _answer_pages(folder.keyed, kind) | _worksheets(sheets, kind), kind)
        current |= printing.current
        if kind == suffix:
            printed = printing.run(progress)
    for prefix in _PAGES:
        files.prune(prefix, keep=current)
    return printed


def publish_keys(folder: QuizFolder, progress: Progress | None = None) -> None:
    """Brings all that shows a key in line with the rulings. A page that cannot be printed again is removed."""
    if not folder.has_outdated_keys:
        return
    files, current = folder.files, set[str]()
    _write_key_tables(folder)
    for kind in _kinds(files):
        printing = _Printing(files, folder.record, _answer_pages(folder.keyed, kind), kind)
        current |= printing.current
        try:
            printing.run(progress)
        except NoPangoError as error:
            files.notices.append(f"The printed key was removed, since it is no longer right. {error}")
    for prefix in _ANSWER_PAGES:
        files.prune(prefix, keep=current)


def worksheet(sheet: Sheet, suffix: Suffix) -> str:
    return f"{paths.WORKSHEETS}{sheet.stem}{suffix}"


def _kinds(files: Transaction, wanted: Suffix | None = None) -> list[Suffix]:
    """The kind of page that is wanted, and any that the folder holds."""
    held = {path.suffix for prefix in _PAGES for path in files.root.glob(f"{prefix}*")}
    return [kind for kind in SUFFIXES if kind == wanted or kind in held]


def _write_key_tables(folder: QuizFolder) -> None:
    keyed = folder.keyed
    folder.files.write(paths.KEY_TABLE, csv_bytes(key_rows(keyed, sheets_of(keyed))), source=folder.keys_digest)
    folder.files.write(paths.FORM_TABLE, csv_bytes(form_rows(keyed)))


def _answer_pages(keyed: Record, suffix: Suffix) -> dict[str, Document]:
    sheets = sheets_of(keyed)
    solutions = {f"{paths.SOLUTIONS}{sheet.stem}{suffix}": Document("solutions", [sheet]) for sheet in sheets}
    return {paths.KEY + suffix: Document("key", sheets), **solutions}


def _worksheets(sheets: Sequence[Sheet], suffix: Suffix) -> dict[str, Document]:
    each = {worksheet(sheet, suffix): Document("worksheet", [sheet]) for sheet in sheets}
    return {**each, paths.BUNDLE + suffix: Document("worksheet", [sheet for sheet in sheets if sheet.is_in_use])}


class _Printing:
    def __init__(self, files: Transaction, record: Record, documents: dict[str, Document], suffix: Suffix) -> None:
        self._files, self._suffix, self._printer = files, suffix, Printer(record, suffix)
        self._documents, self._key, self._bundle = documents, paths.KEY + suffix, paths.BUNDLE + suffix
        self._sources = {name: self._printer.fingerprint(document) for name, document in self._documents.items()}
        self.current = {name for name, source in self._sources.items() if files.is_current(name, source)}
        names = [sheet.name for sheet in documents[self._key].sheets]
        self._own_text = to_json([record.settings, record.questions, names]).decode()

    def run(self, progress: Progress | None) -> int:
        stale = {name: document for name, document in self._documents.items() if name not in self.current}
        is_pdf = self._suffix == ".pdf"
        bundle = stale.pop(self._bundle, None) if is_pdf else None
        jobs = [
            (name, part) for name, document in stale.items() for part in (_parts(document) if is_pdf else [document])
        ]
        jobs.sort(key=lambda job: job[1].kind == "solutions")
        if jobs and is_pdf:
            load_engine()
            if notices := missing_fonts(self._own_text):
                self._files.notices += notices
                self._sources = dict.fromkeys(self._sources, "")  # so that the next build prints them again
        key_parts = []
        pages = in_parallel(self._printer, [part for _, part in jobs], doing="Printing", progress=progress)
        for (name, part), data in zip(jobs, pages, strict=True):
            if bundle and part.kind == "solutions":  # the worksheets are done, and can be joined while these print
                self._join(bundle)
                bundle = None
            if name == self._key:
                key_parts.append(data)
            else:
                self._write(name, data)
        if key_parts:
            self._write(self._key, joined(list(map(BytesIO, key_parts))) if len(key_parts) > 1 else key_parts[0])
        if bundle:
            self._join(bundle)
        return sum(name.startswith(paths.WORKSHEETS) for name in stale)

    def _join(self, bundle: Document) -> None:
        parts = [self._files.path(worksheet(sheet, ".pdf")) for sheet in bundle.sheets]
        self._write(self._bundle, joined(parts, double_sided=True))

    def _write(self, name: str, data: bytes) -> None:
        self._files.write(name, data, source=self._sources[name])


def _parts(document: Document) -> list[Document]:
    starts = range(0, len(document.sheets), KEYS_AT_ONCE)
    return [Document(document.kind, document.sheets[start : start + KEYS_AT_ONCE]) for start in starts]
