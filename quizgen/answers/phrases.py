"""Compares words and phrases: case, accents, spacing and one slip of the finger do not count."""

import re
from collections.abc import Callable

from rapidfuzz.distance import OSA

from quizgen.answers.text import folded, searchable
from quizgen.answers.vocabulary import TERMS

SLIP_FROM = 6  # letters

_TOKEN = re.compile(r"(?<![\w)])-(?=\.?\d)|\d*\.\d+|\d+|(?:[^\W\d_]|[\u0900-\u0e4e])+|(?<=[\d ])-(?=[\d ])|!=|[^\w\s]")
_HYPHEN = re.compile(r"(?<=[^\W\d]{2})-(?=\w)|(?<=\w)-(?=[^\W\d]{2})")  # but x-y is a subtraction
_PUNCTUATION = frozenset(".,;:!?'\"()[]{}")
_OPENING = re.compile(
    r"^(?:(?:the |my )?answer(?: is |\s*[:=]\s*)|it'?s |it is )?(?:(?:an?|the) (?=[^\W\d]{2}))?", re.IGNORECASE
)


def tokens(text: str) -> tuple[str, ...]:
    """The words, numbers and signs of a tidy text, without punctuation or the hyphens between words."""
    spaced = re.sub(r"(?<=[^\W\d])'|_(?=\d)", "", _HYPHEN.sub(" ", folded(text)))
    return tuple([token for token in _TOKEN.findall(spaced) if token not in _PUNCTUATION])


def spelling(words: tuple[str, ...]) -> str:
    """Run together, so that "max pooling", "max-pooling" and "maxpooling" agree. Numbers stay apart."""
    return re.sub(r"(?<!\d) | (?![\d.])", "", " ".join(words))


def without_opening(text: str) -> str:
    return _OPENING.sub("", text) or text


def is_slip(typed: tuple[str, ...], target: tuple[str, ...]) -> bool:
    """One letter added, dropped, changed or swapped; but "type I" is not "type II", nor "conv1d" "conv2d"."""
    one, other = spelling(typed), spelling(target)
    if sum(map(str.isalpha, other)) < SLIP_FROM or OSA.distance(one, other, score_cutoff=1) != 1:
        return False
    if [c for c in one if not c.isalpha()] != [c for c in other if not c.isalpha()]:
        return False
    return not any(len(word) <= 2 and word not in typed for word in target if len(typed) == len(target))


def is_another_term(typed: tuple[str, ...], target: tuple[str, ...], question: Callable[[], str]) -> bool:
    """Whether the slip spells a different term of the course, or a word of the question."""
    changed = [word for word in typed if word not in target and not {word + "s", word.removesuffix("s")} & set(target)]
    return any(word in TERMS or word in tokens(searchable(question())) for word in changed if len(typed) == len(target))


def overlaps(typed: tuple[str, ...], target: tuple[str, ...]) -> bool:
    """One holds all the other's words, or starts with it: "not overfitting", "overfit"."""
    shorter, longer = sorted((spelling(typed), spelling(target)), key=len)
    holds_target = all(any(word == own or is_slip((own,), (word,)) for own in typed) for word in target)
    return bool(target) and (
        holds_target or set(typed) <= set(target) or (len(shorter) > 3 and longer.startswith(shorter))
    )
