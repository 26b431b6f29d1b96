"""The record: all that was issued. Printing, export and grading read it, and never draw again."""

from quizgen.record.model import Item, Question, Record, Source, Student, Version
from quizgen.record.settings import Scoring, Settings
from quizgen.record.store import RECORD_FILE, encode_record, load_record

__all__ = [
    "RECORD_FILE",
    "Item",
    "Question",
    "Record",
    "Scoring",
    "Settings",
    "Source",
    "Student",
    "Version",
    "encode_record",
    "load_record",
]
