"""Reads the JSON files that quizgen keeps for itself, each of which states its format's version."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import msgspec

from quizgen.core.errors import QuizgenError
from quizgen.core.schema import from_json

T = TypeVar("T")
Migrations = Mapping[int, Callable[[bytes], bytes]]


class _Header(msgspec.Struct):
    format: int


def load_stored(path: Path, kind: type[T], newest_format: int, noun: str, migrations: Migrations | None = None) -> T:
    """`migrations` bring an older format's content to the shape of the newest."""
    data = path.read_bytes()
    try:
        stated = from_json(data, _Header).format
        if stated > newest_format:
            raise QuizgenError(f"{path}: a newer quizgen wrote this {noun}. Upgrade quizgen to open it.")
        return from_json(migrations[stated](data) if migrations and stated in migrations else data, kind)
    except msgspec.DecodeError as error:
        raise QuizgenError(f"{path}: the {noun} is damaged ({error}). Restore it from a backup.") from None
