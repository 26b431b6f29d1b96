"""Takes response files in and out of an output folder, and refuses those that belong to another quiz."""

from collections.abc import Mapping, Sequence
from datetime import date
from hashlib import sha256
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from quizgen.core.errors import QuizgenError
from quizgen.files.names import file_stem
from quizgen.files.people import folded
from quizgen.files.tables import read_bytes
from quizgen.folder.ledger import RECEIVED, Ledger
from quizgen.grading.papers import Grader, waived_fields
from quizgen.record import Record
from quizgen.responses.columns import tidy_mapping, titled
from quizgen.responses.received import DateOrder, Received
from quizgen.responses.submissions import Submission, fields_of, read_submissions

_ROWS_SAMPLED = 40
_FORCE = "Check the file and the folder, or add --force if they do belong together."


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:24]


class Inbox:
    """The ledger's files, with this run's changes. Nothing is written: `new` and `gone` say what should be."""

    def __init__(self, root: Path, record: Record, ledger: Ledger) -> None:
        self._root, self._record, self._ledger = root, record, ledger
        self.new: dict[str, bytes] = {}
        self.gone: list[Received] = []
        self.notices: list[str] = []
        self._columns: dict[str, str] = {}

    def forget(self, path: Path, *, is_replaced: bool) -> None:
        files = self._ledger.files
        content = digest(read_bytes(path)) if path.is_file() else ""
        named = [file for file in files if file.given == path.name]
        same = [file for file in files if file.digest == content]
        found = (named if is_replaced else []) or same or named or [file for file in files if file.name == path.name]
        if not found or (len(found) > 1 and not is_replaced):
            cause = "several files of that name were" if found else "no such file was"
            names = ", ".join(file.name for file in found or files) or "none"
            raise QuizgenError(
                f"--forget {path}: {cause} given. Name one of those in {self._root / RECEIVED}: {names}."
            )
        self.gone += found
        self._ledger.files = [file for file in files if file not in found]
        self.notices += [f"Forgot {file.name}." for file in found]

    def add(self, paths: Sequence[Path], columns: Mapping[str, str], dates: DateOrder) -> None:
        """`columns` and `dates` apply to these files and later ones or, with no paths, to those already here."""
        ledger = self._ledger
        self._columns = tidy_mapping(columns, fields_of(*self._record.issues))
        # A title can be looked for in later files, but a column's number says nothing about them.
        ledger.columns = {k: title for k, title in (ledger.columns | self._columns).items() if title[:1] != "#"}
        ledger.dates = dates or ledger.dates
        contents = {digest(data): (path, data) for path in paths for data in [read_bytes(path)]}
        for index, file in enumerate(ledger.files):
            if not paths or file.digest in contents:
                file = replace(file, columns=file.columns | self._columns, dates=dates or file.dates)
            ledger.files[index] = replace(file, dates=file.dates or dates)
        known = {file.digest: file for file in ledger.files}
        ledger.batches += bool(contents.keys() - known.keys())
        for content, (path, data) in contents.items():
            if content in known:
                self.notices.append(f"{path.name} was given before, and counts once.")
                if not (self._root / RECEIVED / known[content].name).is_file():
                    self.new[known[content].name] = data
                continue
            name, issue = self._free_name(path), len(self._record.earlier)
            file = Received(
                name,
                path.name,
                content,
                ledger.batches,
                issue,
                date.today(),
                ledger.columns | self._columns,
                ledger.dates,
            )
            # A mended copy of a file takes its place in time, so its rows are not new arrivals.
            if old := next((old for old in self.gone if old.given == path.name), None):
                file = replace(file, batch=old.batch, issue=old.issue)
            ledger.files.append(file)
            self.new[name] = data
        ledger.files.sort(key=lambda file: file.batch)

    def rows(self) -> list[Submission]:
        rows: list[Submission] = []
        unused = dict(self._columns)
        for file in self._ledger.files:
            # Messages name a new file as the instructor knows it.
            name = file.given if file.name in self.new else file.name
            try:
                tables = read_submissions(file, self._data(file), self._record, waived_fields(self._ledger))
            except QuizgenError as error:
                raise QuizgenError(str(error).replace(file.name, name, 1)) from None
            for origin, table in tables:
                rows += table
                unused = {field: title for field, title in unused.items() if not titled(origin.header, title)}
        for field, title in unused.items():
            raise QuizgenError(
                f"--map {field}: no one column is titled {title!r}. Copy the title, or give its number: #4."
            )
        return rows

    def _data(self, file: Received) -> bytes:
        path = self._root / RECEIVED / file.name
        if file.name in self.new:
            return self.new[file.name]
        if not path.is_file():
            raise QuizgenError(
                f"{path} is missing. Give {file.given} again, or leave it out with --forget {file.name}."
            )
        return read_bytes(path)

    def _free_name(self, path: Path) -> str:
        taken = {file.name.casefold() for file in (*self._ledger.files, *self.gone)}
        stem, ending = file_stem(path.stem) or "responses", file_stem(path.suffix)[:10] or "csv"
        names = (f"{number}-{stem}.{ending}" for number in count(len(self._ledger.files) + 1))
        return next(name for name in names if name.casefold() not in taken)


def require_this_quiz(rows: list[Submission], grader: Grader) -> list[str]:
    """Refuse a new table whose codes are another quiz's, or whose titles and answers both are. Else give warnings."""
    identifier, origin = grader.identifier, rows[0].origin
    codes = [code for row in rows for code in (row.claim.code, *(row.versions or {}).values()) if code.strip()]
    if any(map(identifier.known_code, codes)):
        return []
    foreign = [code for code in codes[:_ROWS_SAMPLED] if identifier.is_foreign(code)]
    if 2 * len(foreign) > len(codes[:_ROWS_SAMPLED]):
        raise QuizgenError(f"{origin.file.given}: its codes, such as {foreign[0]}, belong to another quiz. {_FORCE}")
    if _lacks_codes(rows, grader):
        raise QuizgenError(
            f"{origin.file.given}: no column says which version each row answers. Title one Code, name it with "
            '--map "code=column title", or add --force and give each row its code in review.csv.'
        )
    # A field that this quiz lacks is stronger evidence than a title, and choices are often right by luck.
    surplus, sample = origin.layout.surplus, rows[:_ROWS_SAMPLED]
    if not _is_mostly_wrong(sample, grader, among=2 if surplus else 5):
        return []
    if title := surplus[0] if surplus else _strange_title(rows[0], grader.record):
        raise QuizgenError(
            f"{origin.file.given}: this looks like another quiz's file, with a column {title[:60]!r} "
            f"and few right answers. {_FORCE}"
        )
    return [f"Few answers in {origin.file.given} are right. If it is another quiz's file, take it out with --forget."]


def _lacks_codes(rows: list[Submission], grader: Grader) -> bool:
    """Without a roster only a code tells versions apart. After a reissue, a row without one goes to review."""
    record, layout = grader.record, rows[0].origin.layout
    is_needed = len(record.versions) > 1 and not record.students and not record.earlier
    return is_needed and "code" not in layout.roles and not layout.versions and not any(map(grader.code_of, rows))


def _strange_title(row: Submission, record: Record) -> str:
    """Where titles name their topics, one of the many that name the wrong topic."""
    layout = row.origin.layout
    wording = {f: label for q in record.questions for f, label in zip(q.fields, q.labels, strict=True)}
    for item in record.versions[0].items():  # a form for one version may have the whole question as its title
        wording |= {field.id: f"{wording[field.id]} {field.ask} {item.prompt[:2000]}" for field in item.fields}
    titles = {field: title for field, text in layout.titles.items() if len(title := folded(text[:300])) > 6}
    strange = [
        f for f, title in titles.items() if not set(title.split()[:3]) <= set(folded(wording.get(f, "")).split())
    ]
    is_telling = len(set(titles.values())) > 1 and 2 * len(strange) > len(titles)
    return row.origin.header[layout.fields[strange[0]][0]] if is_telling else ""


def _is_mostly_wrong(rows: list[Submission], grader: Grader, among: int) -> bool:
    """Whether fewer than one in `among` is right, of enough answers to tell."""
    codes = [(row, grader.code_of(row)) for row in rows]
    verdicts = [a.verdict for row, code in codes if code for a in grader.scorer.score(grader.script(row, code)).answers]
    judged = [verdict for verdict in verdicts if verdict != "blank"]
    return len(judged) >= among - 1 and among * judged.count("correct") < len(judged) and "wrong" in judged
