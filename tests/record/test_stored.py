"""A folder in each released format, for a made-up class. Never write these again: add one for a new format."""

import shutil
from pathlib import Path

import pytest

import quizgen
from tests.support.classroom import read_csv, write_csv

STORED = sorted((Path(__file__).parent / "stored").iterdir())


@pytest.fixture(params=STORED, ids=lambda path: path.name)
def folder(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "out")


def test_its_responses_and_rulings_give_the_same_scores(folder):
    quizgen.grade(folder)
    scores = [(row["name"], row["score"], row["status"]) for row in read_csv(folder / "results/scores.csv")]
    assert scores == [("Ada Example", "3.5", "graded"), ("Ben Sample", "4", "late"), ("Cy Madeup", "", "excused")]


def test_todays_solver_still_carries_a_slip(folder, tmp_path):
    write_csv(tmp_path / "more.csv", [["Name", "Q1a", "Q1b", "Q2", "Q3", "Q4"], ["Cy Madeup", "-2", "5", "", "", ""]])
    quizgen.correct(folder, undo=2)
    cy = quizgen.grade(folder, tmp_path / "more.csv").results.papers[2]
    assert [answer.verdict for answer in cy.answers[:2]] == ["wrong", "carried"]


def test_it_can_be_built_again_for_a_newcomer(folder, tmp_path):
    write_csv(tmp_path / "roster.csv", [["name"], ["Ada Example"], ["Ben Sample"], ["Cy Madeup"], ["Di Invented"]])
    built = quizgen.build(folder / "quiz.toml", folder, roster=tmp_path / "roster.csv", html=True)
    assert (built.added, [s.code for s in built.record.students[:3]]) == (1, ["K3YRK6", "X5DX3M", "X3D82V"])
