"""The quizzes that come with quizgen."""

from pathlib import Path

from quizgen import banks


def shipped_quizzes() -> dict[str, Path]:
    return {path.stem: path for path in sorted((Path(banks.__file__).parent / "quizzes").glob("*.toml"))}
