"""Reads and writes the record as one JSON file."""

from pathlib import Path

import msgspec

from quizgen.core.errors import QuizgenError
from quizgen.core.schema import from_json, to_json
from quizgen.record.model import FORMAT, Record

RECORD_FILE = "instructor/record.json"


class _Header(msgspec.Struct):
    format: int


def encode_record(record: Record) -> bytes:
    return to_json(record)


def load_record(folder: Path) -> Record:
    path = folder / RECORD_FILE
    if not path.is_file():
        raise QuizgenError(f"{folder}: no quiz was issued here. Name the folder that 'quizgen build -o' wrote.")
    data = path.read_bytes()
    try:
        if from_json(data, _Header).format > FORMAT:
            raise QuizgenError(f"{path}: a newer quizgen wrote this record. Upgrade quizgen to open it.")
        return from_json(data, Record)
    except msgspec.DecodeError as error:
        raise QuizgenError(f"{path}: the record is damaged ({error}). Restore it from a backup.") from None
