"""The one error that users see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class QuizgenError(Exception):
    """Bad input. The message is one line: where, the cause, and the remedy."""


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put `place` (a file, a question) in front of any QuizgenError raised inside."""
    try:
        yield
    except QuizgenError as error:
        raise QuizgenError(f"{place}: {error}") from error.__cause__


def suggest(word: str, known: Iterable[str]) -> str:
    """The remedy for an unknown word: the nearest known one, or else all of them."""
    names = sorted(known)
    nearest = get_close_matches(word.lower(), names, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Use one of: {', '.join(names)}."
