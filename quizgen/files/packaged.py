"""Where the files that ship with quizgen are."""

from importlib import import_module
from pathlib import Path

TEMPLATES, BANKS = (Path(import_module(f"quizgen.{name}").__path__[0]) for name in ("templates", "banks"))


def shipped_quizzes() -> dict[str, Path]:
    return {path.stem: path for path in sorted((BANKS / "quizzes").glob("*.toml"))}
