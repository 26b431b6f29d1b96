"""Model-written answers, as 13-year-olds and undergraduates write them, from a writer that had not seen the reader.

Each line of a set is one issued question: its wording, and each field with the right and wrong answers to it.
The readers were fitted to the written sets. The held-out one gives the figure in docs/answers.md: do not fit to it.
"""

from pathlib import Path

import pytest
from msgspec import Struct

from quizgen.answers import Field
from quizgen.core.schema import from_json
from tests.support.fields import mark_of

MAY_WAIT = {"written-1": 6, "written-2": 6, "written-3": 6, "held-out": 13}  # of 300 right answers


class Box(Struct):
    field: Field
    right: list[str]
    wrong: list[str]


class Question(Struct):
    wording: str
    boxes: list[Box]


def marks(name, label):
    lines = (Path(__file__).parent / f"{name}.jsonl").read_bytes().splitlines()
    found = [
        (typed, mark_of(box.field, typed, question=question.wording))
        for question in (from_json(line, Question) for line in lines)
        for box in question.boxes
        for typed in getattr(box, label)
    ]
    assert len(found) == 300
    return found


@pytest.mark.parametrize("name", MAY_WAIT)
def test_right_answers_are_correct_or_wait_and_few_wait(name):
    missed = [(typed, mark.verdict) for typed, mark in marks(name, "right") if mark.verdict != "correct"]
    assert len(missed) <= MAY_WAIT[name], missed
    assert [typed for typed, verdict in missed if verdict != "review"] == []


@pytest.mark.parametrize("name", MAY_WAIT)
def test_no_wrong_answer_is_credited(name):
    assert [typed for typed, mark in marks(name, "wrong") if mark.share] == []
