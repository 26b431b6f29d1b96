"""`quizgen preview`"""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from quizgen.core.errors import at
from quizgen.issuing.items import PREVIEW_STREAM, Issuer, Order
from quizgen.issuing.plan import new_seed
from quizgen.issuing.quiz_file import load_quiz_or_type
from quizgen.printing.pages import Page
from quizgen.registry import Registry

_POLL_SECONDS = 0.3


def preview(
    quiz: str | Path,
    out: str | Path = "preview.pdf",
    *,
    seed: int | str | None = None,
    difficulty: str | None = None,
    plugins: Iterable[str | Path] = (),
) -> Path:
    """Write one draw of a quiz or a problem type, with its solutions, to a .pdf or .html file. Nothing is issued."""
    registry = Registry(plugins)
    record = load_quiz_or_type(quiz, registry, **({"difficulty": difficulty} if difficulty else {}))
    record = replace(record, seed=new_seed() if seed is None else str(seed))
    with at(quiz):
        version = Issuer(record, registry).draw(Order("DRAFT", PREVIEW_STREAM))
    return Page("documents/preview.html", {"drawn": version.items()}).write(record, Path(out))


def saves(paths: Iterable[Path]) -> Iterator[None]:
    """Yields now, and again whenever one of the files is saved."""
    watched, seen = list(paths), None
    while True:
        try:
            stamps = [path.stat().st_mtime_ns for path in watched]
        except FileNotFoundError:  # an editor is replacing the file
            stamps = seen or []
        if stamps != seen:
            seen = stamps
            yield
        time.sleep(_POLL_SECONDS)
