"""The kinds of answer: each one's key, its boxes, and how it is read and judged. Nothing here touches a file."""

from quizgen.answers.answering import spelled
from quizgen.answers.fields import LETTERS, ChoiceField, Field, NumberField, OpenField, WordField
from quizgen.answers.keys import is_same_answer, with_key
from quizgen.answers.marks import Mark, Verdict
from quizgen.answers.reading import Reading
from quizgen.core.exact import DecimalMark

__all__ = [
    "LETTERS",
    "ChoiceField",
    "DecimalMark",
    "Field",
    "Mark",
    "NumberField",
    "OpenField",
    "Reading",
    "Verdict",
    "WordField",
    "is_same_answer",
    "spelled",
    "with_key",
]
