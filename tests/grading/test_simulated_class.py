"""Whole classes, from the built folder to the scores."""

from collections import Counter

import pytest

import quizgen
from quizgen import QuizFolder
from quizgen.answers import NumberField, OpenField
from quizgen.api.check import types_that_draw
from quizgen.grading.marker import Marker
from quizgen.issuing.items import Issuer, Order
from quizgen.issuing.quiz_file import load_quiz_or_type
from quizgen.registry import Registry
from quizgen.solver.problem import DIFFICULTIES
from tests.support.simulate import simulate, write_roster


def graded(tmp_path, quiz, size, **how):
    """Each planted answer, with the answer as graded and its field."""
    out, responses = tmp_path / "out", tmp_path / "responses.csv"
    quizgen.build(quiz, out, roster=write_roster(tmp_path / "roster.csv", size), versions=40, seed=3, pdf=False)
    students = {student.email: student for student in simulate(out, responses, **how)}
    papers = quizgen.grade(out, [responses], feedback=False).results.papers
    fields = {(v.code, f.id): f for v in QuizFolder(out).record.versions for item in v.items() for f in item.fields}
    assert len(papers) == size
    return [
        (students[paper.student.email].answers[answer.field], answer, fields[paper.student.code, answer.field])
        for paper in papers
        for answer in paper.answers
    ]


def test_in_a_class_of_200_no_right_answer_loses_a_point_and_every_mistake_is_named(tmp_path):
    answers = graded(tmp_path, "weekly", 200)
    kinds = Counter(planted.kind for planted, _, _ in answers)
    assert min(kinds[kind] for kind in ("right", "mistake", "followed", "slip")) > 50
    for planted, answer, field in answers:
        if planted.kind == "right" or (planted.kind == "followed" and planted.mistake):
            assert answer.points == answer.max_points, (planted, answer)
        if planted.kind == "followed" and isinstance(field, NumberField) and field.part != "loss":  # which can be flat
            assert answer.points == answer.max_points, (planted, answer)
        if planted.kind in ("mistake", "slip"):
            assert answer.verdict in ("wrong", "partial"), (planted, answer)
        if planted.mistake or planted.kind == "right":
            assert answer.mistake == planted.mistake, (planted, answer)


@pytest.mark.parametrize("kind", ["zeros", "invented"])
def test_zeros_and_invented_easy_numbers_earn_next_to_nothing(tmp_path, kind):
    answers = [answer for _, answer, _ in graded(tmp_path, "weekly", 80, wrong=1, kinds={kind: 1})]
    assert sum(answer.points for answer in answers) < 0.1 * sum(answer.max_points for answer in answers)
    if kind == "zeros":  # the others did go on from their 0 or 1, which a lost sign often explains
        assert sum(answer.verdict == "carried" for answer in answers) < 0.005 * len(answers)


@pytest.mark.parametrize("name", types_that_draw(Registry()))
def test_every_type_takes_its_own_key_names_its_own_mistakes_and_gives_junk_nothing(name):
    registry = Registry()
    for difficulty, decimal in zip(DIFFICULTIES, ("point", "comma", "point"), strict=True):
        record = load_quiz_or_type(name, registry, difficulty=difficulty, decimal=decimal)
        (item,) = Issuer(record, registry).draw(Order("CODE", "#1")).items()
        marker, fields = Marker(record, registry), item.fields
        assert not any(isinstance(field, OpenField) for field in fields)
        key = [field.key_text(decimal) for field in fields]
        assert {mark.verdict for mark in marker.mark(item, key)} == {"correct"}
        for mistake in {mistake for field in fields for mistake in field.mistakes}:
            shows = [mistake in field.mistakes for field in fields]
            typed = [f.mistake_text(mistake, decimal) if mistake in f.mistakes else f.key_text(decimal) for f in fields]
            first, *later = [mark for mark, shown in zip(marker.mark(item, typed), shows, strict=True) if shown]
            assert (first.mistake, first.verdict in ("wrong", "partial")) == (mistake, True)
            assert {mark.verdict for mark in later} <= {"carried", "correct"}
        for junk in ("", "<script>", "{{ 7*7 }}", "1e999999999", "-987654.321", "98765, 4321, -5e99", "9" * 10**5):
            assert not any(mark.share for mark in marker.mark(item, [junk] * len(fields))), junk
