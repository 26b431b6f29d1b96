"""`quizgen.mark`, which has no command: it is for a program that takes answers as they are typed."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from quizgen.core.errors import QuizgenError, suggest
from quizgen.folder import QuizFolder
from quizgen.grading.requests import code_named
from quizgen.grading.results import Answer
from quizgen.grading.scorer import Scorer
from quizgen.grading.scripts import Marks
from quizgen.students import Matcher


def mark(
    folder: str | Path | QuizFolder,
    answers: Mapping[str, str],
    *,
    code: str = "",
    student: str = "",
    plugins: Iterable[str | Path] = (),
) -> tuple[Answer, ...]:
    """Mark one student's `answers`, by field, as `grade` would: with carried credit, and the rulings on questions.

    `code` or `student` says which version, unless there is only one. Nothing is stored, and no deadline applies.
    To mark many, open the folder once as a `QuizFolder`.
    """
    opened = folder if isinstance(folder, QuizFolder) else QuizFolder(folder, plugins)
    matcher, scorer = opened.derived(_tools)
    code = code_named(code, matcher) or (matcher.named(student).code if student else matcher.sole[-1])
    if not code:
        raise QuizgenError("this quiz has several versions. Say which with code= or student=.")
    fields = [field for question in scorer.questions(code).values() for field in question.fields]
    for name in answers.keys() - set(fields):
        raise QuizgenError(f"version {code} has no field {name!r}. {suggest(name, fields)}")
    return scorer.score(scorer.scripts(code, answers)).answers


def _tools(folder: QuizFolder) -> tuple[Matcher, Scorer]:
    return Matcher(folder.record), Scorer(folder, Marks(folder))
