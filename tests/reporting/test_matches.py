from random import Random

import pytest

import quizgen
from tests.support.classroom import DRAWN, Classroom
from tests.support.reports import page, responses, right_but, text_of
from tests.support.simulate import simulate

FEW_ANSWERS = """
[[question]]
type = "number"
text = "What is {{ a }} × {{ b }}? (NUMBER)"
draw = { a = [125, 250, 500], b = [1, 2, 5] }
answer = "a * b"
"""


def listed(folder):
    return [text_of(entry) for entry in page(folder / "results/report.html").select("#matches li")]


def graded(room, rows):
    room.grade(responses(room.file(""), room.record, rows))
    return listed(room.out)


def test_a_struggling_honest_class_of_200_shows_nobody_and_one_with_another_key_is_found(tmp_path):
    out = tmp_path / "out"
    record = quizgen.build("weekly", out, versions=25, pdf=False, seed=2).record
    simulate(out, tmp_path / "a.csv", students=200, wrong=0.8, kinds={"slip": 6, "mistake": 2, "zeros": 1})
    quizgen.grade(out, tmp_path / "a.csv", feedback=False)
    assert listed(out) == []
    own, other = (version.code for version in record.versions[:2])
    late = responses(tmp_path / "b.csv", record, [("Kit Vale", own, right_but(record, other))])
    quizgen.grade(out, late, feedback=False)
    (entry,) = listed(out)
    assert entry.startswith(f"Kit Vale version {own}")
    assert f"the answer to version {other}" in entry
    words = text_of(page(out / "results/report.html").find(id="matches")).lower()
    assert not any(word in words for word in ("cheat", "copied", "suspect", "dishonest"))


@pytest.mark.parametrize(("taken", "found"), [(2, 0), (3, 1)])
def test_it_takes_several_questions_however_they_are_typed(tmp_path, taken, found):
    room = Classroom(tmp_path, f"{DRAWN}count = 5", roster=None, versions=2)
    own, other = room.keys
    typed = {f"Q{number + 1}": f"= {room.keys[other][number]}.0" for number in range(taken)}
    assert len(graded(room, [("Kit", own, right_but(room.record, own, **typed))])) == found


def test_half_a_class_that_swapped_sheets_is_all_found(tmp_path):
    room = Classroom(tmp_path, f"{DRAWN}count = 4", roster=None, versions=2)
    codes = list(room.keys)
    rows = [(f"Pupil {n}", codes[n % 2], right_but(room.record, codes[(n + (n < 10)) % 2])) for n in range(20)]
    assert len(graded(room, rows)) == 10


@pytest.mark.parametrize("versions", [2, 4, 12])
def test_guessing_among_few_possible_answers_is_luck(tmp_path, versions):
    questions = "".join(FEW_ANSWERS.replace("NUMBER", str(number)) for number in range(8))
    room, random = Classroom(tmp_path, questions, roster=None, versions=versions), Random(1)

    def guesses():
        return {f"Q{n + 1}": random.choice([125, 250, 500]) * random.choice([1, 2, 5]) for n in range(8)}

    assert graded(room, [(f"Pupil {n}", random.choice(list(room.keys)), guesses()) for n in range(200)]) == []


def test_keys_that_were_replaced_for_everyone_point_at_no_other_version(tmp_path):
    questions = "".join(f'[[question]]\ntype = "number"\ntext = "Q{n}?"\nanswer = {n}2345\n' for n in (1, 2, 3))
    room = Classroom(tmp_path, questions, roster=None, versions=2)
    code = next(iter(room.keys))
    graded(room, [("Kit", code, right_but(room.record, code))])
    room.correct(key={"Q1": "1", "Q2": "2", "Q3": "3"})
    assert room.scores() == {"Kit": "0 graded"}
    assert listed(room.out) == []
