"""Reads a record."""

from pathlib import Path

from quizgen.core.errors import QuizgenError
from quizgen.core.schema import to_json
from quizgen.files.stored import load_stored
from quizgen.record.model import FORMAT, Record

RECORD_FILE = "instructor/record.json"


def encode_record(record: Record) -> bytes:
    return to_json(record)


def load_record(folder: Path) -> Record:
    path = folder / RECORD_FILE
    if not path.is_file():
        raise QuizgenError(f"{folder}: no quiz was issued here. {_remedy(folder)}")
    return load_stored(path, Record, FORMAT, "record")


def _remedy(folder: Path) -> str:
    wanted = "the folder that 'quizgen build -o' wrote"
    if folder.is_file():
        return f"That is a file: {wanted} comes first, and response files after it."
    for above in folder.absolute().parents:
        if (above / RECORD_FILE).is_file():
            return f"Name {wanted}, such as {'.' if above == Path.cwd() else above}"
    return f"Name {wanted}."
