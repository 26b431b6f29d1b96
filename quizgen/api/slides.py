"""`quizgen export --to slides`"""

from collections.abc import Iterable
from pathlib import Path

from quizgen.folder import QuizFolder
from quizgen.grading.session import Session
from quizgen.reporting.deck import deck_html, deck_pdf
from quizgen.reporting.slides import slides_of


def slides(folder: str | Path, plugins: Iterable[str | Path] = (), *, html: bool = False) -> bytes:
    """A PDF, or with `html` a web page, for going over the quiz: each question on new numbers, then its solution."""
    opened = QuizFolder(folder, plugins)
    results = Session(opened).as_it_stands().results
    record = results.record
    chosen = slides_of(results, opened.keys, opened.registry)
    return deck_html(record, chosen) if html else deck_pdf(record, chosen)
