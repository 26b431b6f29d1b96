"""Reads an answer that is a word or a phrase: case, accents, spacing and one slip of the finger do not count."""

import re
from collections.abc import Callable

from rapidfuzz.distance import OSA

from quizgen.answers.fields import WordField
from quizgen.answers.reading.text import Reading, Readings, folded, refuse_spreadsheet_error, tidy
from quizgen.answers.reading.vocabulary import TERMS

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
    return any(word in TERMS or word in tokens(question()) for word in changed if len(typed) == len(target))


def read_word(text: str, field: WordField, question: Callable[[], str] = str) -> Readings:
    """The one value is the field's own spelling that was meant, or else the text as typed, in lower case."""
    known = [*field.accepted, *(word for words in field.mistakes.values() for word in words)]
    if as_written := [word for word in known if tidy(word) == text]:
        return Readings((Reading((as_written[0],)),))
    refuse_spreadsheet_error(text)
    targets = {word: tokens(tidy(word)) for word in known}
    forms = [form for form in (tokens(text), tokens(without_opening(text))) if form]
    for form in forms:
        if same := [word for word, target in targets.items() if spelling(form) == spelling(target)]:
            return Readings((Reading((same[0],)),))
    unknown = (Reading((" ".join(folded(text).split()),)),)
    for form in forms:
        near = [word for word, target in targets.items() if is_slip(form, target)]
        if len({word in field.accepted for word in near}) > 1:
            return Readings(unknown, doubt="as near to a wrong word as to the right one")
        if near and near[0] in field.accepted and is_another_term(form, targets[near[0]], question):
            return Readings(unknown, doubt="one slip from the key, but a word in its own right")
        if near:
            return Readings((Reading((near[0],)),))
    is_related = any(_overlaps(form, targets[word]) for form in forms for word in field.accepted)
    return Readings(unknown, doubt="the key with more or less to it" if is_related else "")


def _overlaps(typed: tuple[str, ...], target: tuple[str, ...]) -> bool:
    """One holds all the other's words, or starts with it: "not overfitting", "overfit"."""
    shorter, longer = sorted((spelling(typed), spelling(target)), key=len)
    holds_target = all(any(word == own or is_slip((own,), (word,)) for own in typed) for word in target)
    return bool(target) and (
        holds_target or set(typed) <= set(target) or (len(shorter) > 3 and longer.startswith(shorter))
    )
