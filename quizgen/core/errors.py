"""The one error that users see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

_MOST_LISTED = 60
_LONGEST = 2000


class QuizgenError(Exception):
    """Bad input. The message is one line: where, the cause, and the remedy."""

    def __init__(self, message: str) -> None:
        if len(message) > _LONGEST:  # it quotes something huge
            message = f"{message[: _LONGEST // 4]} … {message[-_LONGEST // 4 :]}"
        super().__init__(" ".join(message.splitlines()))


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put `place` (a file, a question) in front of any QuizgenError raised inside."""
    try:
        yield
    except QuizgenError as error:
        raise QuizgenError(f"{place}: {error}") from error.__cause__


def file_error(error: OSError, place: object) -> QuizgenError:
    return QuizgenError(
        f"{place}: {error.strerror or error}. "
        "Check that the disk has room, the path can be used and no other program has the file open, then run again."
    )


def suggest(word: str, known: Iterable[str]) -> str:
    """The remedy for an unknown word: the nearest known one, or else all of them."""
    names = {name.lower(): name for name in sorted(known)}
    if nearest := get_close_matches(word[:200].lower(), names, n=1):
        return f"Did you mean '{names[nearest[0]]}'?"
    return f"Use one of: {', '.join(list(names.values())[:_MOST_LISTED])}{', …' * (len(names) > _MOST_LISTED)}."
