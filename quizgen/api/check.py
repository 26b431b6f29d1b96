"""`quizgen check`"""

import secrets
from collections.abc import Iterable
from pathlib import Path

from quizgen.checking.survey import CheckResult, check_all, types_that_draw
from quizgen.core.errors import QuizgenError
from quizgen.core.workers import Progress

__all__ = ["CheckResult", "check", "types_that_draw"]

MAX_DRAWS = 100_000


def check(
    quiz: str | Path | None = None,
    *,
    draws: int = 1000,
    seed: int | str | None = None,
    class_size: int | None = None,
    plugins: Iterable[str | Path] = (),
    progress: Progress | None = None,
) -> CheckResult:
    """Draw a quiz, a problem type or every type many times, and report broken, degenerate or guessable questions.

    Too few versions are a fault only if `class_size` is given.
    """
    if not 1 <= draws <= MAX_DRAWS:
        raise QuizgenError(f"--draws is {draws}. Ask for 1 to {MAX_DRAWS:,}.")
    if class_size is not None and class_size < 1:
        raise QuizgenError(f"--class-size is {class_size}. Give the number of students.")
    seed = secrets.randbelow(10**6) if seed is None else seed
    return check_all(quiz, tuple(map(str, plugins)), draws, str(seed), class_size, progress)
