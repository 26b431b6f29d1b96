import pytest

import quizgen
from quizgen import QuizFolder
from quizgen.core import workers
from tests.support.classroom import DRAWN, ROSTER, Classroom, read_csv
from tests.support.commands import contents, pages_of, refused, run
from tests.support.reports import WITH_MISTAKES, fields_of, handed_in, responses, right_but

THREE = WITH_MISTAKES + DRAWN


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path, THREE, settings="competition = true")


def sheets(record):
    """Each student's items, by given name."""
    versions = {version.code: version for version in record.versions}
    return {(student.name or student.label).split()[0]: versions[student.code].items() for student in record.students}


def numbers(record):
    return {name: [item.number for item in items] for name, items in sheets(record).items()}


def test_each_student_gets_new_problems_of_the_kinds_missed_and_they_grade(room):
    room.grade(handed_in(room, Ada={"Q1": "one-epoch", "Q2": "10"}, Ben={"Q1": "", "Q3": "1"}, Cleo={}))
    result = run("practice", room.out)
    assert "2 sheets" in result.output
    assert "no new problem to ask: Q2." in result.output
    out = room.out / "practice"
    record = QuizFolder(out).record
    assert numbers(record) == {"Ada": [1], "Ben": [1, 3]}
    assert sheets(record)["Ada"][0].prompt != sheets(room.record)["Ada"][0].prompt
    assert "Homework: practice" in pages_of(next(out.glob("students/Ada-Lovelace-*.pdf")))[0]
    ada, ben = record.students
    rows = [(ada.name, ada.code, right_but(record, ada.code)), (ben.name, "", right_but(record, ben.code, Q3="1"))]
    quizgen.grade(out, responses(room.home / "practised.csv", record, rows))
    assert [(row["score"], row["max_score"]) for row in read_csv(out / "results/scores.csv")] == [
        ("1", "1"),
        ("1", "3"),
    ]
    assert not (out / "results/leaderboard.csv").exists()


def test_running_again_keeps_what_was_issued_and_adds_those_graded_since(room):
    room.grade(handed_in(room, Ada={"Q1": "1"}))
    first = quizgen.practice(room.out, pdf=False).record
    room.build(THREE, roster=ROSTER.replace("Ada Lovelace", "Augusta Lovelace"))
    room.correct(student="Augusta Lovelace", field="Q3", score=0)
    room.grade(handed_in(room, Ben={"Q3": "1"}))
    second = quizgen.practice(room.out, pdf=False)
    assert [student.name for student in second.added] == ["Ben Okafor"]
    assert numbers(second.record) == {"Augusta": [1], "Ben": [3]}
    assert second.record.versions[0] == first.versions[0]


def test_it_works_without_a_roster_and_follows_students_onto_one(tmp_path):
    room = Classroom(tmp_path, THREE, roster=None)
    room.grade("Name,Email,Q1,Q2,Q3\nAda Lovelace,ada@example.edu,1,25,1\n")
    first = quizgen.practice(room.out, pdf=False).record
    room.build(THREE)
    second = quizgen.practice(room.out, pdf=False).record
    assert [(student.id, student.code) for student in second.students] == [("0012", first.students[0].code)]


def test_one_known_only_by_a_code_goes_by_that_code(tmp_path):
    room = Classroom(tmp_path, THREE, roster=None, versions=2)
    code = room.record.versions[1].code
    room.grade(f"Code,Q1,Q2,Q3\n{code},1,25,\n")
    assert numbers(quizgen.practice(room.out, pdf=False).record) == {code: [1, 3]}


@pytest.mark.parametrize(
    "given", ["weights = [3, 1], bias = 0, input = [2, -2], target = 3", "prediction = 4, target = -1"]
)
def test_her_own_numbers_are_replaced_by_fresh_ones(tmp_path, given):
    room = Classroom(tmp_path, f'[[question]]\ntype = "hinge-loss"\ngiven = {{ {given} }}')
    room.grade(handed_in(room, Ada={"Q1": "777", "Q1a": "777"}, Ben={"Q1": "777", "Q1a": "777"}))
    record = quizgen.practice(room.out, pdf=False).record
    prompts = [items[0].prompt for items in (*sheets(record).values(), sheets(room.record)["Ada"])]
    assert len(set(prompts)) == 3
    assert fields_of(record, record.students[0].code).keys() == fields_of(room.record, room.codes["Ada"]).keys()


def test_a_question_with_few_numbers_never_comes_back_as_it_was(tmp_path):
    room = Classroom(tmp_path, DRAWN.replace("{ from = 100, to = 99999 }", "[10, 20]"))
    room.grade(handed_in(room, **{name: {"Q1": "1"} for name in room.codes}))
    for name, (item,) in sheets(quizgen.practice(room.out, pdf=False).record).items():
        assert {item.fields[0].key_text(), room.key(name)} == {"11", "21"}


def test_shuffling_its_options_does_not_make_a_question_new(tmp_path):
    room = Classroom(
        tmp_path,
        '[[question]]\ntype = "choice"\ntext = "Which?"\noptions = ["up", "in", "on"]\nanswer = "up"\nshuffle = true',
    )
    room.grade(handed_in(room, Ada={"Q1": "on"}))
    assert "Nobody needs a practice sheet" in run("practice", room.out).output
    assert not (room.out / "practice").exists()


def test_a_pool_gives_the_kind_that_the_student_had(tmp_path):
    room = Classroom(tmp_path, '[[question]]\npool = [{ type = "mse" }, { type = "accuracy" }, { type = "pooling" }]')
    room.grade(handed_in(room, **{name: {"Q1": ""} for name in room.codes}))
    had = {name: items[0].source for name, items in sheets(room.record).items()}
    assert len(set(had.values())) > 1
    assert {
        name: items[0].source for name, items in sheets(quizgen.practice(room.out, pdf=False).record).items()
    } == had


def test_a_bank_gives_questions_that_the_student_has_not_had(tmp_path):
    room = Classroom(tmp_path, '[[question]]\ntype = "concept"\ncount = 9')
    room.grade(handed_in(room, Ada={f"Q{number}": "" for number in range(1, 10)}))
    items = sheets(room.record)["Ada"] + sheets(quizgen.practice(room.out, pdf=False).record)["Ada"]
    assert len({item.prompt for item in items}) == 18


def test_a_formula_whose_key_was_replaced_is_not_used_again(room):
    room.grade(handed_in(room, Ada={"Q3": "1"}, Ben={"Q1": "1"}))
    room.correct(key={"Q1": "5"}, student="Ada Lovelace")
    assert numbers(quizgen.practice(room.out, pdf=False).record) == {"Ada": [3]}


def test_spawned_workers_draw_the_same_sheets(room, monkeypatch):
    room.grade(handed_in(room, Ada={"Q1": "1"}, Ben={"Q3": "1"}))
    alone = quizgen.practice(room.out, pdf=False).record
    monkeypatch.setattr(workers, "start_method", lambda: "spawn")
    monkeypatch.setitem(workers._START_COSTS, "spawn", 1)
    monkeypatch.setattr("quizgen.api.practice._SHEETS_WORTH_A_WORKER", 1)
    assert quizgen.practice(room.out, room.home / "other", pdf=False).record == alone


def test_it_is_refused_before_grading_and_over_another_quiz(room):
    assert "no answers are graded yet" in refused("practice", room.out)
    room.grade(handed_in(room, Ada={"Q1": "1"}))
    before = contents(room.out)
    assert "holds another quiz" in refused("practice", room.out, "-o", room.out)
    assert contents(room.out) == before
