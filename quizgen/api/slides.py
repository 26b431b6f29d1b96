"""`quizgen export --to slides`"""

from collections.abc import Iterable
from pathlib import Path

from quizgen.api.grade import current_results
from quizgen.folder.keys import KeyRulings
from quizgen.folder.ledger import load_ledger
from quizgen.registry import Registry
from quizgen.reporting.deck import deck_html, deck_pdf
from quizgen.reporting.slides import slides_of


def slides(folder: str | Path, plugins: Iterable[str | Path] = (), *, html: bool = False) -> bytes:
    """A PDF, or with `html` a web page, for going over the quiz: each question on new numbers, then its solution."""
    root, plugins = Path(folder), tuple(plugins)
    results = current_results(root, plugins)
    record = results.record
    chosen = slides_of(results, KeyRulings(record, load_ledger(root)), Registry(plugins))
    return deck_html(record, chosen) if html else deck_pdf(record, chosen)
