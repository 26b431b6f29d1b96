"""`quizgen init`"""

from dataclasses import dataclass
from pathlib import Path

from quizgen.files.folder import write_file
from quizgen.files.packaged import TEMPLATES

_STARTERS = TEMPLATES / "init"


@dataclass(frozen=True)
class Started:
    quiz: Path
    roster: Path
    written: tuple[Path, ...]  # the others were there already


def init(folder: str | Path = ".") -> Started:
    """Write a short commented homework and a made-up roster into `folder`. Nothing is overwritten."""
    quiz, roster = Path(folder, "homework.toml"), Path(folder, "roster.csv")
    missing = tuple(path for path in (quiz, roster) if not (path.exists() or path.is_symlink()))
    for path in missing:
        write_file(path, (_STARTERS / path.name).read_bytes())
    return Started(quiz, roster, missing)
