from collections import defaultdict

import pytest
from scipy.stats import pearsonr

import quizgen
from quizgen import QuizFolder
from quizgen.reporting import report
from tests.support.classroom import DRAWN, Classroom, read_csv
from tests.support.reports import WITH_MISTAKES, handed_in, page, text_of
from tests.support.simulate import simulate


def section(folder, name):
    return page(folder / "results/report.html").find(id=name)


@pytest.fixture(scope="module")
def weekly(tmp_path_factory):
    home = tmp_path_factory.mktemp("weekly")
    quizgen.build("weekly", home / "out", versions=4, pdf=False, seed=1)
    simulate(home / "out", home / "responses.csv", students=60, kinds={"mistake": 3, "slip": 1, "blank": 1})
    quizgen.grade(home / "out", home / "responses.csv", feedback=False)
    return home / "out"


def test_it_opens_on_the_commonest_mistake_with_a_count_and_an_example(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES)
    graded = room.grade(handed_in(room, Ada={"Q1": "one-epoch", "Q2": "10"}, Ben={"Q2": "10.0"}, Cleo={}))
    assert page(room.out / "results/report.html").section["id"] == "teach"
    first, second = map(text_of, section(room.out, "teach").select("li"))
    assert first.startswith("2 of 3 students Area: added “Multiply the sides.”")
    assert "wrote 10 where the answer is 25" in first
    assert second.startswith("1 of 3 students Updates: one epoch")
    assert "  Q2 Area: added (2 of 3 students)" in graded.lines


def test_a_mistake_made_in_two_questions_counts_each_student_once(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES.replace('title = "Updates"', 'title = "Updates"\ncount = 2'))
    room.grade(handed_in(room, Ada={"Q1": "one-epoch", "Q2": "one-epoch"}, Ben={"Q2": "one-epoch"}, Cleo={}))
    (lesson,) = section(room.out, "teach").select("li")
    assert text_of(lesson).startswith("2 of 3 students Updates: one epoch")


def test_a_question_missed_in_no_known_way_fills_a_place_unless_it_is_dropped(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES)
    room.grade(handed_in(room, Ada={"Q2": ""}, Ben={"Q2": "7"}))
    assert "2 of 2 students Area They lost points" in text_of(section(room.out, "teach"))
    assert "wrote 7 where" in text_of(section(room.out, "teach"))
    room.correct(drop="Q2")
    assert "no graded answer lost a point" in text_of(section(room.out, "teach"))
    assert "Q2. Area Dropped" in text_of(section(room.out, "questions"))


def test_difficulty_and_discrimination_agree_with_scipy(weekly):
    points = defaultdict(lambda: defaultdict(float))
    for row in read_csv(weekly / "results/answers.csv"):
        assert row["verdict"] != "review"
        points[row["field"].rstrip("abcde")][row["student"]] += float(row["points"])
    totals = [float(row["score"]) for row in read_csv(weekly / "results/scores.csv")]
    rows = section(weekly, "questions").select("tbody > tr:first-child")
    for row, question in zip(rows, QuizFolder(weekly).record.questions, strict=True):
        own = list(points[f"Q{question.number}"].values())
        difficulty, discrimination = (text_of(cell) for cell in row.select("td.number"))
        assert float(difficulty[:-1]) == pytest.approx(100 * sum(own) / 60 / float(question.points), abs=0.6)
        expected = pearsonr(own, [total - part for total, part in zip(totals, own, strict=True)]).statistic
        assert float(discrimination.replace("−", "-")) == pytest.approx(expected, abs=0.012)


def test_a_small_class_gets_its_distribution_and_no_discrimination(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES)
    room.grade(handed_in(room, Ada={}, Ben={"Q2": "7"}, Cleo={"Q1": "", "Q2": "7"}))
    bands = [text_of(count) for count in section(room.out, "scores").select("li b")]
    assert bands == ["1", "", "", "", "", "1", "", "", "", "1"]
    assert text_of(section(room.out, "scores").dl) == "Mean50% Median50% Graded3 Missing1"
    questions = section(room.out, "questions")
    assert [text_of(cell) for cell in questions.select("td.number")] == ["67%", "33%"]
    assert "Discrimination is withheld" in text_of(questions)


def test_an_answer_waiting_for_review_does_not_make_a_question_look_hard(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES)
    room.grade(handed_in(room, Ada={}, Ben={"Q2": "25 or 26"}))
    assert [text_of(cell) for cell in section(room.out, "questions").select("td.number")] == ["100%", "100%"]


def test_a_question_that_a_reissue_replaced_is_reported_apart(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES)
    room.grade(handed_in(room, Ada={"Q1": "one-epoch"}))
    room.build(DRAWN, reissue=True)
    room.grade(handed_in(room, Ben={}))
    assert [text_of(row) for row in section(room.out, "questions").select("tbody")] == [
        "Q1. Calculation 100%",
        "Q1. Updates before the reissue 0%",
        "Q2. Area before the reissue 100%",
    ]


def test_a_huge_class_is_cut_to_its_lowest_scores(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "MOST_STUDENTS", 2)
    room = Classroom(tmp_path, WITH_MISTAKES)
    room.grade(handed_in(room, Ada={}, Ben={"Q2": "7"}, Cleo={"Q1": "7"}))
    assert "the 2 lowest scores of 4" in text_of(section(room.out, "students"))
    data = section(room.out, "data").string
    assert "Ben" in data and "Cleo" in data and "Ada" not in data


def lessons_of(room):
    return [text_of(lesson) for lesson in section(room.out, "teach").select("li")]


def test_what_cost_the_class_most_comes_first(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES, roster=None)
    (key, _) = next(iter(room.keys.values()))
    answers = [("5", "25")] * 20 + [(key, "10")] * 3 + [(int(key) // 3, "25")] * 2 + [(key, "25")] * 5
    room.grade("id,Q1,Q2\n" + "".join(f"{number},{q1},{q2}\n" for number, (q1, q2) in enumerate(answers, 1)))
    first, second, third = lessons_of(room)
    assert first.startswith("22 of 30 students Updates They lost points here: 20 gave an answer that matches no known")
    assert (second[:28], third[:35]) == ("3 of 30 students Area: added", "2 of 30 students Updates: one epoch")


def test_answers_that_have_a_known_mistake_or_were_rounded_short_are_not_said_to_match_none(tmp_path):
    third = '[[question]]\ntype = "number"\ntext = "Divide 50 by 3."\nanswer = "50 / 3"\nplaces = 2\n'
    room = Classroom(tmp_path, third + 'mistakes = { times = { answer = 150, feedback = "Divide." } }')
    room.grade("name,Q1\nAda Lovelace,150\nBen Okafor,16.7\nCleo Okafor,16.6\n")
    (lesson,) = lessons_of(room)
    assert "They lost points here: 2 rounded too short, 1 made a known mistake." in lesson


def test_all_that_waits_is_listed_with_its_reason_and_the_next_step(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES)
    room.grade("name,email,Q1,Q2\nZed Stranger,zed@example.com,1,2\nAda Lovelace,,1,25 or 26\n")
    report, waiting = page(room.out / "results/report.html"), text_of(section(room.out, "waiting"))
    assert [one["id"] for one in report.select("section")[:2]] == ["teach", "waiting"]
    assert "2 items wait for you" in text_of(report.main.p)
    for part in (
        "Zed Stranger, zed@example.com",
        "No such student",
        "count, ignore",
        "Q2 25 or 26",
        "listed as missing",
    ):
        assert part in waiting


def test_a_late_student_whose_answer_waits_is_counted_as_both(tmp_path):
    room = Classroom(tmp_path, WITH_MISTAKES, settings="due = 2027-03-05")
    room.grade("Timestamp,name,Q1,Q2\n2027-03-06 10:00,Ada Lovelace,1,25 or 26\n")
    assert "Late1 Waiting for review1 Missing3" in text_of(section(room.out, "scores").dl)
