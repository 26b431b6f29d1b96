"""`quizgen formulas`"""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from quizgen.core.errors import QuizgenError
from quizgen.core.rng import Rng
from quizgen.issuing.items import solve_source
from quizgen.issuing.quiz_file import load_quiz_or_type
from quizgen.presenting.wording import word
from quizgen.printing.pages import Page
from quizgen.registry import Registry


def formulas(quiz: str | Path, out: str | Path = "formulas.pdf", *, plugins: Iterable[str | Path] = ()) -> Path:
    """Write the formulas of the types in a quiz to one sheet, as .pdf or .html. It holds no question or key."""
    registry = Registry(plugins)
    record = load_quiz_or_type(quiz, registry)
    topics: dict[str, dict[str, str]] = {}
    for source in (source for question in record.questions for source in question.sources):
        problem = registry[source.type]
        task = source.task(problem)
        solved = solve_source(replace(source, given=None) if problem.is_random(task.options) else source, task, Rng())
        formula = word(task, solved, record.settings.decimal, record.templates).formula
        if formula and not any(formula in listed for listed in topics.values()):
            topics.setdefault(source.topic, {})[formula] = problem.title
    if not topics:
        raise QuizgenError(f"{quiz}: none of its questions has a formula. Name a quiz that uses built-in calculations.")
    return Page("documents/formulas.html", {"topics": topics}).write(record, Path(out))
