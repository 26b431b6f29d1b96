"""Takes labels and work off a numeric answer: `x1 = 2, x2 = 1 + 2 = 3` leaves `2; 3`."""

import re
from typing import NamedTuple

from quizgen.answers.text import Unreadable
from quizgen.answers.vocabulary import has_hedge

_RELATION = re.compile(
    r"[-=]+>|[=≈≃≅→⇒]+|:-(?= )|[:~]|\b(?:is|are|equals)\b(?!\D*$)|^(?:it'?s|(?:i|we) g[eo]t)\b|^\(?(?!x)[a-z]\)(?=\s)"
)
_BREAK = re.compile(r"[(\[{]|[)\]}]|;|\n(?!\s*[=≈])|(?<!\d),|,(?![-+]?[\d.])|\band\b")
# After a value, a name and a relation start the next entry: `h1=2 h2=3`, `row 1: 4 5 row 2: 6 7`.
_NEXT_LABEL = re.compile(r"(?<=[\d%)\]]) +(?=(?!x |times )[^\W\d]\w*+(?: [^\W\d]+)?(?: \d+)? ?[=:])")
_COMPARISON = re.compile(r"[<>≤≥]|[-+±!/]$|\bat (?:least|most)\b")
_LABEL_NUMBER = re.compile(r"\W*([^\W\d_]+)[ _(\[]?(\d+)\W*")
_ONLY_NUMBERS = re.compile(r"[-+]?[\d.,\s%]+")


class Bare(NamedTuple):
    text: str  # the values alone
    steps: int = 0  # labels and steps of work that were taken off
    has_names: bool = False  # the entries were labelled, and not by numbers that show their order


def without_work(text: str) -> Bare:
    if not _RELATION.search(text):
        return Bare(text)
    text = _unwrapped(text)
    start = first.end() if (first := _RELATION.search(text)) else 0
    clauses = filter(str.strip, _clauses(text[:start] + _NEXT_LABEL.sub(";", text[start:])))
    values: list[str] = []
    labels: list[str] = []
    steps = 0
    for clause in clauses:
        *work, value = _RELATION.split(clause.strip())
        if work and values and not steps:
            raise Unreadable("several numbers in one box")
        for step, relation in zip(work, _RELATION.findall(clause.strip()), strict=True):
            _check_step(step.strip(), relation)
        labels += work[:1]
        steps += len(work)
        values.append(value.strip())
    return Bare("; ".join(filter(None, values)), steps, len(labels) > 1 and not _are_numbered(labels))


def _check_step(step: str, relation: str) -> None:
    if has_hedge(step) or _COMPARISON.search(re.sub(r"\(.*\)", "()", step)):
        raise Unreadable("words or signs that may change the meaning")
    if relation[0] in ":~" and _ONLY_NUMBERS.fullmatch(step):
        raise Unreadable("a range, a ratio or a time")


def _are_numbered(labels: list[str]) -> bool:
    numbered = [match for label in labels if (match := _LABEL_NUMBER.fullmatch(label))]
    if len(numbered) < len(labels) or len({match[1] for match in numbered}) > 1:
        return False
    numbers = [int(match[2]) for match in numbered]
    if numbers != sorted(set(numbers)):
        raise Unreadable("the labels are not in order")
    return True


def _clauses(text: str) -> list[str]:
    """Split at the separators that are outside all brackets."""
    clauses, start, depth = [], 0, 0
    for match in _BREAK.finditer(text):
        if match[0] in "([{":
            depth += 1
        elif match[0] in ")]}":
            depth = max(depth - 1, 0)
        elif not depth:
            clauses.append(text[start : match.start()])
            start = match.end()
    return [*clauses, text[start:]]


def _unwrapped(text: str) -> str:
    """Without one pair of brackets around it all."""
    depth = 0
    for index, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth <= 0:
            return text[1:index] if index and not text[index + 1 :].strip(". ") else text
    return text
