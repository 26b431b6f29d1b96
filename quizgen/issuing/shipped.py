"""The quizzes that come with quizgen."""

from pathlib import Path

from quizgen.files.packaged import BANKS


def shipped_quizzes() -> dict[str, Path]:
    return {path.stem: path for path in sorted((BANKS / "quizzes").glob("*.toml"))}
