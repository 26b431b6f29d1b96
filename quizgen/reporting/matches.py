"""Finds students whose wrong answers are another version's keys more often than luck can explain.

Versions are drawn independently, question by question, so an honest student's wrong answer is a given other version's
key with some small chance p. For a student and a version, each wrong question multiplies the evidence by TAKEN / p if
it matches, and by (1 - TAKEN) / (1 - p) if not. Under luck alone that product averages 1, so it reaches T with a
chance of at most 1 / T (Markov's inequality). T is ODDS times the number of pairs compared, so that an honest class
shows anyone at most once in ODDS quizzes, whatever its size.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from math import comb, log
from typing import NamedTuple

from quizgen.core.exact import Fraction, Vector
from quizgen.grading.answered import Answered, Issued
from quizgen.grading.results import Answer, Paper

ODDS = 1000
FEWEST = 3  # questions
TAKEN = 0.75  # the share of wrong questions that would match, had they come from the other version
_NOT_THE_KEY = ("wrong", "partial", "carried")
_NUMBER = re.compile(r"-?[0-9]{1,50}(\.[0-9]{1,50}|/[1-9][0-9]{0,50})?%?")


class Match(NamedTuple):
    paper: Paper
    code: str  # the other version
    answers: list[Answer]  # one for each question that matches
    wrong: int  # questions compared


class _Clue(NamedTuple):
    answer: Answer
    codes: set[str]  # the versions whose key it is
    if_matched: float  # logarithms of the factors
    if_not: float


def matches(questions: Sequence[Answered], issued: Issued) -> list[Match]:
    """In the order of the evidence, strongest first."""
    papers = {id(paper): paper for answered in questions for paper in answered.papers}
    wrong: defaultdict[int, list[Answer]] = defaultdict(list)
    for answered in questions:
        for paper, answers in answered:
            # A named mistake explains itself. Parts depend on each other, so only the longest of a question is used.
            if unexplained := [a for a in answers if a.verdict in _NOT_THE_KEY and not a.mistake]:
                wrong[id(paper)].append(max(unexplained, key=_length))
    others = len(issued.codes) - 1
    compared = sorted((pair for pair in wrong.items() if len(pair[1]) >= FEWEST), key=lambda pair: pair[1][0].code)
    if not compared or not others:
        return []
    keys, needed = _Keys(issued, chain.from_iterable(wrong.values())), log(ODDS * len(papers) * others)
    found = []
    for key, its_answers in compared:
        clues = [clue for answer in its_answers for clue in keys.clue(answer)]
        if best := max(_versions_matched(clues, needed), default=None):
            shared = [clue.answer for clue in clues if best[1] in clue.codes]
            found.append((best[0], Match(papers[key], best[1], shared, len(clues))))
    return [match for _, match in sorted(found, key=lambda pair: -pair[0])]


def _versions_matched(clues: list[_Clue], needed: float) -> Iterator[tuple[float, str]]:
    """A version needs one of the strongest clues to reach `needed`, so only those clues' versions are tried."""
    strongest_first = sorted((clue for clue in clues if clue.codes), key=lambda clue: -clue.if_matched)
    reach = sum(clue.if_matched if clue.codes else clue.if_not for clue in clues)
    for lead in strongest_first:
        if reach < needed:
            return
        for code in lead.codes:
            evidence = sum(clue.if_matched if code in clue.codes else clue.if_not for clue in clues)
            if evidence >= needed and sum(code in clue.codes for clue in clues) >= FEWEST:
                yield evidence, code
        reach -= lead.if_matched - lead.if_not


class _Keys:
    """Which versions have each key, and how likely one is to."""

    def __init__(self, issued: Issued, wrong: Iterable[Answer]) -> None:
        self._others = len(issued.codes) - 1
        self._fields = cache(lambda code: {field.id: field for field in issued.version(code).numeric_keys()})
        self._codes: defaultdict[tuple[str, Vector], set[str]] = defaultdict(set)
        for code in issued.codes:
            for field in self._fields(code).values():
                self._codes[field.id, field.as_asked(field.key)].add(code)
        counts: defaultdict[str, list[int]] = defaultdict(list)
        for (id_, reading), count in Counter([(answer.field, answer.reading) for answer in wrong]).items():
            if (id_, _values(reading)) not in self._codes:
                counts[id_].append(count)
        # By field, how often two wrong answers that are nobody's key are the same.
        self._coinciding = {id_: sum(comb(n, 2) for n in ns) / (comb(sum(ns), 2) or 1) for id_, ns in counts.items()}

    def clue(self, answer: Answer) -> Iterator[_Clue]:
        """None from a choice or a word, which has too few wrong answers to tell anything."""
        field = self._fields(answer.code).get(answer.field)
        if field is None or not (values := _values(answer.reading)):
            return
        codes = self._codes.get((field.id, field.as_asked(values)), set())
        chance = max(len(codes), 1) / self._others
        if len(codes) <= 1:  # a few versions cannot show how rare a key is
            chance = min(chance, max(_chance_by_digits(answer.reading), self._coinciding.get(field.id, 0)))
        if chance < TAKEN and answer.code not in codes:
            yield _Clue(answer, codes, log(TAKEN / chance), log((1 - TAKEN) / (1 - chance)))


def _length(answer: Answer) -> int:
    return len(answer.reading) if _NUMBER.match(answer.reading) else 0


def _values(reading: str) -> Vector:
    """A reading that a ruling gave a verdict to need not be numbers."""
    entries = reading.split(", ")
    if not all(map(_NUMBER.fullmatch, entries)):
        return ()
    return tuple([Fraction(entry[:-1]) / 100 if entry.endswith("%") else Fraction(entry) for entry in entries])


def _chance_by_digits(reading: str) -> float:
    """Generous to luck: one in four for each significant digit, and never less than one in a thousand."""
    digits = sum(len("".join(filter(str.isdigit, entry)).strip("0")) for entry in reading.split(", "))
    return max(0.25 ** min(digits, 5), 0.001) if digits else 0.5
