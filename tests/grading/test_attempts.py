import pytest

from quizgen import QuizgenError
from tests.support.classroom import Classroom

DUE = "due = 2027-03-05T18:00:00\n"
PENALTY = "[scoring]\nlate_penalty = 0.25\n"
ANSWERS = {0: "5,7 7", 2: "16,7 7", 4: "16,0.5 2.5"}


def ada(*attempts):
    """A file of Ada's submissions, each a time and the score that it earns."""
    return "Timestamp,email,Q1,Q2\n" + "".join(f"{time},ada@example.edu,{ANSWERS[score]}\n" for time, score in attempts)


@pytest.mark.parametrize(("policy", "score"), [("last", 2), ("first", 0), ("best", 4)])
def test_the_policy_picks_by_timestamp_not_by_row_and_the_summary_says_so(tmp_path, policy, score):
    room = Classroom(tmp_path, settings=f'[scoring]\nattempt = "{policy}"')
    result = room.grade(ada(("2027/03/01 1:00:00 PM", 2), ("2027/03/01 9:00:00 AM", 0), ("2027/03/01 10:00:00 AM", 4)))
    assert room.scores() == {"Ada": f"{score} graded"}
    assert f"Answered more than once, and the {policy} submission counts: Ada Lovelace." in result.lines


def test_going_back_to_the_first_answers_counts_as_the_last_submission(tmp_path):
    room = Classroom(tmp_path)
    room.grade(ada(("", 4), ("", 0), ("", 4)))
    assert room.scores() == {"Ada": "4 graded"}


@pytest.mark.parametrize(("decision", "score"), [("count", "4 graded"), ("ignore", "0 graded")])
def test_a_submission_after_grading_waits_while_the_earlier_score_stands(tmp_path, decision, score):
    room, first = Classroom(tmp_path), ("2027-03-01 10:00", 0)
    room.grade(ada(first))
    room.grade(ada(first, ("2027-03-02 10:00", 4)))
    room.grade()
    assert (room.scores(), room.outcomes()) == ({"Ada": "0 review"}, ["counted", "duplicate", "review"])
    room.review(decision)
    room.grade()
    assert room.scores() == {"Ada": score}


def test_a_student_who_was_missing_is_not_held_by_an_earlier_grading(tmp_path):
    room = Classroom(tmp_path)
    room.grade("name,Q1,Q2\nBen Okafor,16,\n")
    result = room.grade(ada(("2027-03-01 10:00", 0), ("2027-03-02 10:00", 4)))
    assert (room.scores()["Ada"], result.changes) == ("4 graded", ())


@pytest.mark.parametrize(
    ("settings", "time", "score"),
    [
        (DUE, "2027-03-05 18:00:01", "4 late"),
        (DUE + PENALTY, "2027-03-05 18:00:00", "4 graded"),
        (DUE + PENALTY, "2027/03/05 6:00:01 PM GMT+3", "3 late"),
        (DUE + 'timezone = "America/Chicago"\n' + PENALTY, "2027-03-05 23:59:00 UTC", "4 graded"),
        (DUE + 'timezone = "America/Chicago"\n' + PENALTY, "2027/03/05 4:01:00 PM PST", "3 late"),
        (DUE + 'timezone = "Asia/Shanghai"\n' + PENALTY, "2027/03/05 5:00:00 PM CST", "4 graded"),
        ("due = 2027-03-05T23:59:00\n" + PENALTY, "2027-03-05 23:59:30", "4 graded"),
        (DUE + PENALTY, "2/3/2027 10:00", "4 graded"),
        (DUE + PENALTY, "soon", "4 review"),
    ],
)
def test_lateness_is_judged_on_the_quizs_clock(tmp_path, settings, time, score):
    room = Classroom(tmp_path, settings=settings)
    room.grade(ada((time, 4)))
    assert room.scores() == {"Ada": score}


def test_a_late_student_is_listed_as_late_while_an_answer_waits_for_review(tmp_path):
    room = Classroom(tmp_path, settings=DUE + PENALTY)
    result = room.grade("Timestamp,email,Q1,Q2\n2027-03-06 10:00,ada@example.edu,16,idk\n")
    assert room.scores() == {"Ada": "1.5 review"}
    assert "Late: Ada Lovelace." in result.lines


def test_sending_the_same_answers_again_after_the_deadline_costs_nothing(tmp_path):
    room = Classroom(tmp_path, settings=DUE + PENALTY)
    room.grade(ada(("2027-03-05 10:00", 4), ("2027-03-06 10:00", 4)))
    assert room.scores() == {"Ada": "4 graded"}


def test_a_date_or_zone_in_doubt_is_asked_about_where_it_changes_a_score(tmp_path):
    room = Classroom(tmp_path, settings=DUE + PENALTY)
    with pytest.raises(QuizgenError, match=r"row 2: its time is in UTC.*timezone"):
        room.grade(ada(("2027-03-05 20:00:00 UTC", 4)))
    with pytest.raises(QuizgenError, match=r"row 2: 3/4/2027 10:00 .* whether it is late.*--dates"):
        room.grade(ada(("3/4/2027 10:00", 4)))
    with pytest.raises(QuizgenError, match="which submission counts"):
        room.grade(ada(("1/2/2027 10:00", 4), ("2/1/2027 10:00", 0)))
    room.grade(ada(("3/4/2027 10:00", 4)), dates="day-first")
    room.grade()
    assert room.scores() == {"Ada": "3 late"}


def test_an_extension_to_a_day_lasts_to_its_end(tmp_path):
    room = Classroom(tmp_path, settings=DUE + PENALTY)
    room.grade(ada(("2027-03-07 22:00", 4)))
    (change,) = room.correct(student="Ada Lovelace", extend="2027-03-07").changes
    assert (change.before, change.after, change.why) == ("3 of 4", "4 of 4", "It is no longer late.")
