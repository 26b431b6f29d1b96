"""Model-written answers, as 13-year-olds and undergraduates write them, from a writer that had not seen the reader.

Each line of a set is one issued field, the wording of its question, and the right and wrong answers to it.
"""

from pathlib import Path

import pytest
from msgspec import Struct

from quizgen.answers import Field
from quizgen.core.schema import from_json
from tests.support.fields import mark_of

SETS = sorted(Path(__file__).parent.glob("written-*.jsonl"))


class Asked(Struct):
    field: Field
    wording: str
    right: list[str]
    wrong: list[str]


def marks(path, label):
    asked = [from_json(line, Asked) for line in path.read_bytes().splitlines()]
    found = [(typed, mark_of(a.field, typed, question=a.wording)) for a in asked for typed in getattr(a, label)]
    assert len(found) == 300
    return found


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_right_answers_are_correct_and_at_most_two_in_a_hundred_wait(path):
    missed = [(typed, mark.verdict) for typed, mark in marks(path, "right") if mark.verdict != "correct"]
    assert len(missed) <= 6, missed
    assert [typed for typed, verdict in missed if verdict != "review"] == []


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_no_wrong_answer_is_credited(path):
    assert [typed for typed, mark in marks(path, "wrong") if mark.share] == []
