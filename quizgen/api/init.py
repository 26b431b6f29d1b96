"""`quizgen init`"""

from dataclasses import dataclass
from pathlib import Path

from quizgen.core.errors import QuizgenError, suggest
from quizgen.files.packaged import TEMPLATES, shipped_quizzes
from quizgen.files.transaction import write_file

_STARTERS = TEMPLATES / "init"


@dataclass(frozen=True)
class Started:
    quiz: Path
    roster: Path
    written: tuple[Path, ...]  # the others were there already


def init(folder: str | Path = ".", start: str | None = None) -> Started:
    """Write a short commented homework and a made-up roster into `folder`. Nothing is overwritten.

    `start` names a shipped quiz to copy in place of that homework.
    """
    shipped = shipped_quizzes()
    if start is not None and start not in shipped:
        raise QuizgenError(f"--from: there is no shipped quiz {start!r}. {suggest(start, shipped)}")
    originals = [shipped[start] if start else _STARTERS / "homework.toml", _STARTERS / "roster.csv"]
    copies = {Path(folder, original.name): original for original in originals}
    quiz, roster = copies
    missing = tuple(path for path in copies if not (path.exists() or path.is_symlink()))
    for path in missing:
        write_file(path, copies[path].read_bytes())
    return Started(quiz, roster, missing)
