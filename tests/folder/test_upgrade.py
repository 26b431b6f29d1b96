"""A folder in each released format, for a made-up class. Never write these again: add one for a new format."""

import json
import shutil
from pathlib import Path

import pytest
import xlsxwriter

import quizgen
from quizgen.api.correct import rulings
from tests.support.classroom import read_csv, write_csv

STORED = Path(__file__).parent / "stored"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED / "format-1", tmp_path / "out")


@pytest.fixture
def term(tmp_path):
    """It met most of the faults that format 1's release had, and has points typed into review.csv but not yet read."""
    return shutil.copytree(STORED / "format-1-rulings", tmp_path / "out")


def scores(folder):
    return {row["name"].split()[0]: row["score"] for row in read_csv(folder / "results/scores.csv")}


def test_its_responses_and_rulings_give_the_same_scores(folder):
    quizgen.grade(folder)
    graded = [(row["name"], row["score"], row["status"]) for row in read_csv(folder / "results/scores.csv")]
    assert graded == [("Ada Example", "3.5", "graded"), ("Ben Sample", "4", "late"), ("Cy Madeup", "", "excused")]


def test_todays_solver_still_carries_a_slip(folder, tmp_path):
    write_csv(tmp_path / "more.csv", [["Name", "Q1a", "Q1b", "Q2", "Q3", "Q4"], ["Cy Madeup", "-2", "5", "", "", ""]])
    quizgen.correct(folder, undo=2)
    cy = quizgen.grade(folder, tmp_path / "more.csv").results.papers[2]
    assert [answer.verdict for answer in cy.answers[:2]] == ["wrong", "carried"]


def test_it_can_be_built_again_for_a_newcomer(folder, tmp_path):
    write_csv(tmp_path / "roster.csv", [["name"], ["Ada Example"], ["Ben Sample"], ["Cy Madeup"], ["Di Invented"]])
    built = quizgen.build(folder / "quiz.toml", folder, roster=tmp_path / "roster.csv", html=True)
    assert (built.added, [s.code for s in built.record.students[:3]]) == (1, ["K3YRK6", "X5DX3M", "X3D82V"])


def test_upgrading_lowers_no_score_but_one_over_full_marks_and_lists_each_change(term):
    before, result = scores(term), quizgen.grade(term)
    assert scores(term) == before | {"Dev": "3", "Ivo": "2.5", "Fay": "4"}
    assert [(change.name.split()[0], change.before, change.after) for change in result.changes] == [
        ("Dev", "0 of 4", "3 of 4"),  # he had sent a forgotten box
        ("Fay", "4.5 of 4", "4 of 4"),
        ("Ivo", "2 of 4", "2.5 of 4"),  # typed into review.csv
    ]
    assert any("Eli Madeup (2); Gus Madeup (1.5)" in line and "--undo 10" in line for line in result.lines)
    assert (quizgen.grade(term).changes, len(rulings(term))) == ((), 11)
    quizgen.correct(term, undo=10)
    assert (scores(term)["Eli"], scores(term)["Gus"]) == ("2", "1.5")


def test_its_rulings_keep_the_answers_that_they_had_reached_and_reach_no_other_situation(term, tmp_path):
    write_csv(tmp_path / "roster.csv", [["name"], *([f"{name} Madeup"] for name in [*scores(term), "Jo", "Kit"])])
    quizgen.build(term / "quiz.toml", term, roster=tmp_path / "roster.csv", pdf=False)
    late = [["Jo Madeup", "4", "1", "27 or 9", "Because."], ["Kit Madeup", "3*2-2*2", "1", "5", "Dunno."]]
    more = write_csv(tmp_path / "more.csv", [["Name", "Q1a", "Q1b", "Q2", "Q3"], *late])
    papers = {paper.student.name.split()[0]: paper for paper in quizgen.grade(term, more).results.papers}
    points = {name: [float(answer.points) for answer in paper.answers[:4]] for name, paper in papers.items()}
    assert points["Ada"] == points["Ben"] == [1, 1, 0.5, 1]
    assert (points["Cleo"], points["Hana"]) == ([1, 1, 0.5, 0], [1, 1, 1, 0])
    assert (points["Jo"], points["Kit"]) == ([1, 0, 0.5, 1], [1, 1, 0, 0])


def test_an_edit_made_before_the_first_grading_is_not_taken_for_the_upgrades_doing(term):
    quiz = term / "quiz.toml"
    quiz.write_text(quiz.read_text("utf-8").replace("2027-03-05T18", "2027-03-01T18"), "utf-8")
    quizgen.build(quiz, term, pdf=False)
    quizgen.grade(term)
    assert scores(term)["Ada"] == "1.75"


def test_a_workbook_that_was_read_before_the_upgrade_does_not_bring_its_ruling_back(term):
    ledger = json.loads((term / "instructor/grading.json").read_bytes())
    first = ledger["rulings"][1]
    ledger["rulings"].append(first | {"undone": False, "share": 0.25})
    (term / "instructor/grading.json").write_text(json.dumps(ledger), "utf-8")
    with xlsxwriter.Workbook(term / "results/review.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "points", "status"])
        sheet.write_row(1, 0, [first["item"], 1, "waiting"])
    for _ in range(2):
        assert quizgen.grade(term).results.papers[0].answers[0].points == 0.25
