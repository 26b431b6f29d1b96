"""Draws and solves one problem type as a quiz would, for comparing its keys with another solver's."""

from pathlib import Path

import numpy as np

from quizgen.core.rng import Rng
from quizgen.issuing.items import solve_source
from quizgen.issuing.quiz_file import read_quiz
from quizgen.registry import Registry

DIFFICULTIES = ("easy", "medium", "hard")


def _source_and_task(name, **entry):
    registry = Registry()
    record = read_quiz({"title": "Test", "question": [{"type": name, **entry}]}, Path(), registry)
    source = record.questions[0].sources[0]
    return source, source.task(registry[name])


def draws(name, count, **options):
    """Yields (given, {part: field}) for `count` seeded draws."""
    source, task = _source_and_task(name, **options)
    for seed in range(count):
        solution = solve_source(source, task, Rng("test", name, seed))
        yield solution.given, {field.part: field for field in solution.fields}


def solved(name, given, **options):
    """{part: field} for the instructor's own numbers. The question is worded too, so a broken template fails."""
    source, task = _source_and_task(name, given=given, **options)
    return {field.part: field for field in solve_source(source, task, Rng()).fields}


def floats(values):
    """Exact numbers, nested or not, as a NumPy array."""
    return np.array(values, dtype=float)
