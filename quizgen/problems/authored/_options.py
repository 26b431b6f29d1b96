"""Options and words as an author writes them."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from quizgen.answers import DecimalMark
from quizgen.core.exact import exact
from quizgen.problems.authored._base import Mistakes, Options, blaming

MAX_LENGTH = 2000
MAX_ANSWERS = 100


class TextAnswer(Options, frozen=True, kw_only=True):
    answer: Any  # a text, or a list of them
    mistakes: Mistakes = {}  # by name: { answer, feedback }

    def answers(self) -> Iterator[tuple[str, str]]:
        """Each right text and each mistake's, with its key in the quiz file."""
        wrong = {f"mistakes.{name}.answer": mistake.answer for name, mistake in self.mistakes.items()}
        for key, answer in {"answer": self.answer, **wrong}.items():
            with blaming(key):
                if not 0 < len(listed(answer)) <= MAX_ANSWERS:
                    raise ValueError(f"the list must hold 1 to {MAX_ANSWERS} answers")
                texts = [written(each, self.decimal) for each in listed(answer)]
            yield from ((key, text) for text in texts)

    def withheld(self) -> Iterator[tuple[str, str]]:
        yield from super().withheld()
        yield from self.answers()


def listed(answer: Any) -> list[Any]:
    return answer if isinstance(answer, list) else [answer]


def written(value: Any, decimal: DecimalMark) -> str:
    """Text, though she may leave the quotes off a number, or off true and false."""
    if isinstance(value, bool):
        return str(value)
    if isinstance(value, int | Decimal):
        exact(value)  # refuses nan, inf and the huge
        return f"{Decimal(value):f}".replace(".", "." if decimal == "point" else ",")
    if not isinstance(value, str) or not 0 < len(value.strip()) <= MAX_LENGTH:
        raise ValueError(f"expected text in quotes, of 1 to {MAX_LENGTH} characters")
    return value.strip()


def require_distinct(options: Sequence[str]) -> None:
    """Answers come back as an option's text, so each needs one of its own."""
    for index, option in enumerate(options):
        if not option:
            raise ValueError("an option has no text. Describe an image in its square brackets")
        if option in options[:index]:
            raise ValueError(f"two options read {option[:60]!r}. Make them differ")
