"""A ruling means what she saw, and holds until she undoes it."""

import pytest

import quizgen
from quizgen.grading.scripts import Examiner
from tests.support.classroom import DRAWN, FIXED, Classroom

HINGE = '[[question]]\ntype = "hinge-loss"\ngiven = { weights = [3, 1], bias = 0, input = [2, -2], target = 3 }\n'
CHOICE = '[[question]]\ntype = "choice"\ntext = "Which?"\noptions = ["red", "green", "blue"]\nanswer = "red"\n'
CHOICE += "shuffle = true\n"
OPEN = '[[question]]\ntype = "open"\ntext = "Why?"\n'
RIGHT = "name,Q1,Q2\nAda Lovelace,16,0.5 2.5\n"


def points(room, field):
    return [row["points"] for row in room.table("answers") if row["field"] == field]


def test_a_ruling_on_a_later_part_reaches_only_those_with_the_same_earlier_answer(tmp_path):
    room = Classroom(tmp_path, HINGE)
    room.grade("name,Q1a,Q1b\nAda Lovelace,3 or 5,7 or 1\nBen Okafor,4,7 or 1\nCleo Okafor,3 or 5,7 or 1\n")
    lines = [(row["field"], row["earlier_answers"], row["count"]) for row in room.table("review")]
    assert lines == [("Q1a", "", "2"), ("Q1b", "Q1a: 3 or 5 (key: 4)", "2"), ("Q1b", "Q1a: 4 (key: 4)", "1")]
    room.review("", "1")
    room.grade()
    assert points(room, "Q1b") == ["1", "0", "1"]


def test_a_ruling_on_what_may_be_carried_does_not_credit_the_same_number_where_it_is_plainly_wrong(tmp_path):
    room = Classroom(tmp_path, HINGE)
    room.grade("name,Q1a,Q1b\nAda Lovelace,3*2-2*2,1\nBen Okafor,4,1\n")
    assert [row["field"] for row in room.table("review")] == ["Q1a", "Q1b"]
    room.review("0", "1", note="You went on well.")
    (ada, ben, *_) = room.grade("name,Q1a,Q1b\nCleo Okafor,4,1\n").results.papers
    assert (points(room, "Q1b"), ada.answers[1].note, ben.answers[1].note) == (["1", "0", "0"], "You went on well.", "")


def test_the_review_file_shows_the_options_and_a_ruling_on_letters_keeps_to_their_order(tmp_path):
    room = Classroom(tmp_path, CHOICE)
    orders = {version.code: version.items()[0].fields[0].options for version in room.record.versions}
    room.grade("code,Q1\n" + "".join(f"{code},not B\n" for code in orders))
    lines = room.table("review")
    assert len(lines) == len(set(orders.values())) > 1
    room.review("1")
    room.grade()
    shown = [f"A. {a}\nB. {b}\nC. {c}" in lines[0]["question"] for a, b, c in orders.values()]
    assert lines[0]["question"].startswith("Which?")
    assert [point == "1" for point in points(room, "Q1")] == shown


def test_a_ruling_on_an_open_answer_keeps_to_the_numbers_that_were_asked(tmp_path):
    room = Classroom(tmp_path, OPEN.replace("Why?", "Is {{ n }} large?") + "draw = { n = { from = 1, to = 9999 } }")
    room.grade("name,Q1\nAda Lovelace,yes\nBen Okafor,yes\n")
    room.review("1")
    room.grade()
    assert sorted(room.scores().values()) == ["0 review", "1 graded"]


def test_a_ruling_on_an_answer_outlives_new_wording_and_points_but_not_a_new_key(tmp_path):
    room = Classroom(tmp_path)
    room.grade("name,Q1,Q2\nAda Lovelace,16 or 0,\n")
    room.review("1")
    room.grade()
    room.build(FIXED.replace("What is", "Find").replace("points = 2", "points = 4"))
    room.grade()
    assert room.scores() == {"Ada": "2 graded"}
    room.correct(key={"Q1": "0"})
    assert room.scores() == {"Ada": "0 review"}


@pytest.mark.parametrize(
    ("ruling", "score"), [({"drop": "Q1"}, "2 of 2"), ({"give": "Q1"}, "4 of 4"), ({"key": {"Q1": "61"}}, "4 of 4")]
)
@pytest.mark.parametrize("edit", [("answer = 16", "answer = 16\nhint = false"), ("What is", "Find")])
@pytest.mark.parametrize("is_moved", [False, True])
def test_a_ruling_on_a_question_holds_through_a_reissue_and_new_wording(tmp_path, ruling, score, edit, is_moved):
    room = Classroom(tmp_path)
    room.correct(**ruling)
    first, second = FIXED.split("\n\n")
    reissued = f"{second}\n{first}" if is_moved else FIXED
    room.build(reissued, reissue=True)
    room.build(reissued.replace(*edit))
    answers = "0.5 2.5,61" if is_moved else "61,0.5 2.5"
    paper = room.grade(f"name,code,Q1,Q2\nAda Lovelace,{room.codes['Ada']},{answers}\n").results.papers[0]
    assert f"{paper.score} of {paper.max_score}" == score


def test_a_new_key_reaches_the_first_sheets_after_a_reissue_new_wording_and_another_reissue(tmp_path):
    room = Classroom(tmp_path, true_or_false("Pigs fly.", "Cats purr."))
    room.grade(f"name,code,Q1,Q2\nAda Lovelace,{room.codes['Ada']},False,True\n")
    room.build(true_or_false("Pigs fly.", "Cats purr."), reissue=True)
    room.build(true_or_false("Pigs can fly.", "Cats purr."))
    room.build(true_or_false("Pigs can fly.", "Cats purr."), reissue=True)
    room.correct(key={"Q1": "False"})
    assert [row["verdict"] for row in room.table("answers")] == ["correct", "correct"]


def test_a_reissue_that_puts_another_question_in_its_place_ends_a_drop_and_says_so(tmp_path):
    room = Classroom(tmp_path)
    room.correct(drop="Q1")
    room.build(FIXED.replace("answer = 16", "answer = 61"), reissue=True)
    result = room.grade(f"name,code,Q1,Q2\nAda Lovelace,{room.codes['Ada']},61,\n")
    assert (result.results.papers[0].score, result.results.papers[0].max_score) == (2, 4)
    assert any(line.startswith("Ruling 1 does not reach today's sheets") for line in result.lines)


def test_a_total_set_by_hand_keeps_its_percentage(tmp_path):
    room = Classroom(tmp_path)
    room.grade(RIGHT)
    room.correct(student="Ada", score=3)
    (change,) = room.correct(drop="Q2").changes
    assert (change.before, change.after) == ("3 of 4", "1.5 of 2")
    assert "It was set as 3 of 4, and keeps that percentage." in change.why
    assert room.table("gradebook-moodle")[0]["Homework"] == "1.5"
    room.correct(undo=2)
    assert room.scores() == {"Ada": "3 graded"}


def test_points_set_for_one_answer_do_not_pass_to_another_that_comes_later(tmp_path):
    room = Classroom(tmp_path)
    room.grade("name,Q1,Q2\nAda Lovelace,61,7 7\n")
    room.correct(student="Ada", field="Q1", score=1)
    room.correct(student="Ada", field="Q2", score=1)
    room.grade("name,Q1,Q2\nAda Lovelace,16,7 7\n")
    room.review("count")
    room.grade()
    assert (points(room, "Q1"), points(room, "Q2")) == (["2"], ["1"])


def test_an_open_question_worth_nothing_holds_nobody_in_review(tmp_path):
    room = Classroom(tmp_path, FIXED + OPEN + "points = 0")
    result = room.grade("name,Q1,Q2,Q3\nAda Lovelace,16,0.5 2.5,Fun\nBen Okafor,16,0.5 2.5,\nCleo Okafor,16,0.5 2.5,\n")
    assert (set(room.scores().values()), result.waiting) == ({"4 graded"}, 0)
    report = (room.out / "results/report.html").read_text("utf-8")
    assert "no graded answer lost a point" in report and "Fewest points earned" not in report
    assert room.table("answers")[2]["answer"] == "Fun"


def test_a_ruling_or_a_new_row_has_only_what_it_touches_marked_again(tmp_path, monkeypatch):
    room, marked = Classroom(tmp_path, DRAWN), []
    room.grade("name,Q1\nAda Lovelace,5\nBen Okafor,5\n")
    mark = Examiner._marked
    monkeypatch.setattr(Examiner, "_marked", lambda self, script: marked.append(script.code) or mark(self, script))
    room.correct(student="Ada", excuse=True)
    room.correct(key={"Q1": "5"}, student="Ben")
    room.grade(f"name,code,Q1\nCleo Okafor,{room.codes['Cleo']},5\n")
    assert marked == [room.codes["Ben"], room.codes["Cleo"]]
    assert room.scores() == {"Ada": "excused", "Ben": "2 graded", "Cleo": "0 graded"}


def test_kept_marks_give_way_to_a_new_scoring_policy_and_are_done_without_if_damaged(tmp_path):
    room = Classroom(tmp_path)
    room.grade("name,Q1,Q2\nAda Lovelace,16,0.5 7\n")
    room.build(settings="[scoring]\npartial = 0")
    room.grade()
    assert room.scores() == {"Ada": "2 graded"}
    (room.out / "instructor/.marks.json").write_text('{"cut')
    assert quizgen.grade(room.out).results.papers[0].score == 2


def true_or_false(*texts):
    return "".join(
        f'[[question]]\ntype = "choice"\ntext = "{t}"\noptions = ["True", "False"]\nanswer = "True"\n' for t in texts
    )


@pytest.mark.parametrize(
    ("reissued", "keys"),
    [
        (["Cats purr.", "Pigs fly."], ["True", "False"]),
        (["Fish swim.", "Cats purr."], ["True", "True"]),
        (["Pigs don't fly.", "Cats purr."], ["True", "True"]),
    ],
)
def test_a_new_key_follows_its_text_through_a_reissue_and_no_other(tmp_path, reissued, keys):
    room = Classroom(tmp_path, true_or_false("Pigs fly.", "Cats purr."))
    room.correct(key={"Q1": "False"})
    room.build(true_or_false(*reissued), reissue=True)
    room.grade(f"name,code,Q1,Q2\nAda Lovelace,{room.codes['Ada']},True,True\n")
    assert [row["key"] for row in room.table("answers")] == keys


@pytest.mark.parametrize(
    ("texts", "most"),
    [
        (["Name a loss.", "Why do we split data?"], ["1", "0"]),
        (["Why do we split the data?", "Name a loss."], ["0", "1"]),
    ],
)
def test_a_dropped_open_question_is_known_by_its_text_after_a_reissue(tmp_path, texts, most):
    room = Classroom(tmp_path, OPEN.replace("Why?", "Why do we split data?"))
    room.correct(drop="Q1")
    room.build("".join(OPEN.replace("Why?", text) for text in texts), reissue=True)
    room.grade(f"name,code,Q1,Q2\nAda Lovelace,{room.codes['Ada']},a,b\n")
    assert [row["max_points"] for row in room.table("answers")] == most


def test_more_points_for_one_answer_do_not_end_a_kept_score_and_points_for_all_reach_those_set_by_hand(tmp_path):
    room = Classroom(tmp_path, FIXED + OPEN + "points = 4")
    room.grade("name,Q1,Q2,Q3\nAda Lovelace,16,7 7,\n")
    room.correct(drop="Q1", never_lower=True)
    room.correct(student="Ada", field="Q2", score=0.5)
    assert room.scores() == {"Ada": "1.5 graded"}
    room.correct(give="Q2")
    assert room.scores() == {"Ada": "2 graded"}
