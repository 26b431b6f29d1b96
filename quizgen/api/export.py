"""`quizgen export`"""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from quizgen.api.export_formats import FORMATS, Job, Made, Options
from quizgen.core.errors import QuizgenError, suggest
from quizgen.files.transaction import EXPORT, Transaction, write_file
from quizgen.folder import QuizFolder, paths
from quizgen.folder.ledger import Ledger
from quizgen.folder.rulings import Accept, Drop, Give, NewKey
from quizgen.publishing.documents import publish_keys

_SENDS = ("worksheets", "feedback", "practice")
_WITH_KEYS = ("forms-csv", "forms-script", "moodle", "canvas", "json")
# In an output folder: what students get, and what the other commands keep.
_NOT_FOR_EXPORTS = (
    *("students/", "results/", "print.", ".staging/", "instructor/received/", "instructor/solutions/"),
    *("instructor/record.json/", "instructor/grading.json/", "instructor/.written.json/", "instructor/key."),
    *("instructor/students.csv/", "instructor/responses-template.csv/"),
)


@dataclass(frozen=True)
class Exported:
    files: tuple[Path, ...]
    notices: tuple[str, ...]  # what to do next, and what the format could not keep


def export(
    folder: str | Path,
    to: str,
    out: str | Path | None = None,
    *,
    self_marking: bool = False,
    show_answers: bool = False,
    opens: str | date | None = None,
    closes: str | date | None = None,
    send: Literal["worksheets", "feedback", "practice"] | None = None,
    form_link: str | None = None,
    answers_only: bool = False,
    max_mb: float | None = None,
    plugins: Iterable[str | Path] = (),
) -> Exported:
    """Write what `folder` issued as forms-csv, forms-script, handout, moodle, canvas, slides or json.

    The files go under `instructor/`, or to `out`; an `out` that ends in .xlsx makes forms-csv a workbook.
    forms-script: `self_marking` gives Forms the keys of choices, `show_answers` shows students the keys and solutions,
    and `opens` and `closes` are times in the quiz's timezone.
    handout: `send` says what to email, and `form_link` is the form's address, or "none".
    moodle and canvas: `answers_only` leaves the questions on the worksheets, and a file over `max_mb` is split.
    """
    options = Options(self_marking, show_answers, opens, closes, send, form_link, answers_only, max_mb)
    _require_known(to, options)
    root, asked = Path(folder), None if out is None else Path(out)
    if send == "practice" and not (root := root / "practice").is_dir():
        raise QuizgenError(f"{root}: there are no practice sheets. Run 'quizgen practice {folder}' first.")
    if asked:
        _require_safe(asked)
    with QuizFolder.editing(root, plugins) as opened:
        publish_keys(opened)  # in case the run that replaced a key was killed
        output, record, notices = opened.files, opened.record, list[str]()
        if to in _WITH_KEYS:
            record, notices = opened.keyed, _rulings_in(opened.ledger)
        made = FORMATS[to].make(Job(root, record, options, asked.suffix.lower() if asked else "", plugins))
        files = _write_as(asked, made, notices) if asked else _write_in(output, made)
    return Exported(tuple(files), (*made.notices, *notices, *output.notices))


def _require_known(to: str, options: Options) -> None:
    if to not in FORMATS:
        meant = "forms-script" if "google" in to.lower() else to  # by its letters, 'google' is nearest to 'moodle'
        raise QuizgenError(f"--to: there is no format {to!r}. {suggest(meant, FORMATS)}")
    for name, value in asdict(options).items():
        if value is not None and value is not False and name not in FORMATS[to].takes:
            owners = " and ".join(other for other, kind in FORMATS.items() if name in kind.takes)
            raise QuizgenError(f"--{name.replace('_', '-')} is for {owners}, not {to}. Leave it out.")
    if options.send is not None and options.send not in _SENDS:
        raise QuizgenError(f"--send: {options.send!r} cannot be sent. {suggest(options.send, _SENDS)}")


def _require_safe(path: Path) -> None:
    """In any quiz's folder, not only the one exported. Case is ignored, as Windows and macOS ignore it."""
    path = path.resolve()
    for root in path.parents:
        name = f"{path.relative_to(root).as_posix().casefold()}/"
        if name.startswith(_NOT_FOR_EXPORTS) and (root / paths.RECORD).is_file():
            raise QuizgenError(
                f"{path}: quizgen keeps that place for its own files, and students may get some of them. "
                f"Leave out -o, or name a new file in {root / 'instructor'}."
            )


def _rulings_in(ledger: Ledger) -> list[str]:
    notices = []
    if fields := ", ".join(dict.fromkeys(ruling.field for ruling in ledger.in_force(NewKey))):
        notices.append(f"The keys of {fields} are as you corrected them, and their worked solutions are left out.")
    waived = (field for ruling in ledger.in_force(Drop, Give) for field in ruling.fields)
    if fields := ", ".join(dict.fromkeys([*(ruling.field for ruling in ledger.in_force(Accept)), *waived])):
        notices.append(f"Only 'quizgen grade' applies your rulings that accept an answer to, drop or give {fields}.")
    return notices


def _write_in(output: Transaction, made: Made) -> list[Path]:
    path = Path("instructor", made.name)
    files = _named(path, made)
    for name, data in files.items():
        output.write(name.as_posix(), data, source=EXPORT)
    output.prune(path.as_posix())  # what an earlier export left, in more or fewer parts
    output.prune(f"instructor/{path.stem}-")
    return [output.root / name for name in files]


def _write_as(path: Path, made: Made, notices: list[str]) -> list[Path]:
    if path.is_dir():
        path /= made.name
    files = _named(path, made)
    for name in files:
        _require_safe(name)
    for name, data in files.items():
        write_file(name, data)
    count = len(made.parts)
    for other in (_numbered(path, count + 1), path) if count > 1 else (_numbered(path, 2),):
        if other.is_file() and other not in files:
            notices.append(f"{other} is not part of this export. Use only the files listed.")
    return list(files)


def _named(path: Path, made: Made) -> dict[Path, bytes]:
    if made.mail_merge is None:
        if len(made.parts) == 1:
            return {path: made.parts[0]}
        return {_numbered(path, number): data for number, data in enumerate(made.parts, 1)}
    if path.suffix.lower() == ".csv":
        return {path.with_suffix(".gs"): made.parts[0], path: made.mail_merge}
    return {path: made.parts[0], path.with_name(f"{path.stem}-mail-merge.csv"): made.mail_merge}


def _numbered(path: Path, number: int) -> Path:
    return path.with_name(f"{path.stem}-{number}{path.suffix}")
