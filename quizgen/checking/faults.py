"""Draws a batch of versions exactly as `preview` would, and looks for faults in each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from quizgen.answers import ChoiceField
from quizgen.checking.guesses import Tally
from quizgen.core.errors import QuizgenError
from quizgen.grading.marker import Marker
from quizgen.grading.rework import Basis, CannotRework, Reworker
from quizgen.issuing.items import PREVIEW_STREAM, Issuer, Order
from quizgen.record import Item, Record
from quizgen.registry import Registry

MAX_FAILURES = 3  # in a batch: a draw that fails has used all its tries, so it is slow


class Batch(NamedTuple):
    subject: int  # index of the record
    numbers: tuple[int, ...]  # questions that can be drawn without the others
    seeds: Sequence[str]


@dataclass
class Findings:
    """About one source of one question."""

    tally: Tally = field(default_factory=Tally)
    faults: Counter[str] = field(default_factory=Counter)
    seeds: dict[str, str] = field(default_factory=dict)  # the first that shows each fault, or names each mistake
    named: set[str] = field(default_factory=set)  # mistakes
    shown: set[str] = field(default_factory=set)  # those that changed an answer

    def note(self, fault: str, seed: str) -> None:
        self.faults[fault] += 1
        self.seeds.setdefault(fault, seed)

    def add(self, other: "Findings") -> None:
        self.tally.add(other.tally)
        self.faults.update(other.faults)
        self.seeds = other.seeds | self.seeds
        self.named |= other.named
        self.shown |= other.shown


@dataclass(frozen=True)
class Inspector:
    records: Sequence[Record]
    registry: Registry

    def __call__(self, batch: Batch) -> dict[tuple[int, int], Findings]:
        """By question number and source."""
        record = self.records[batch.subject]
        found: defaultdict[tuple[int, int], Findings] = defaultdict(Findings)
        failures = 0
        for seed in batch.seeds:
            try:
                items = self._draw(record, batch.numbers, seed)
            except Exception as error:  # a plugin can raise anything
                number, cause = _failure(error, batch.numbers)
                found[number, 0].note(cause, seed)
                if (failures := failures + 1) == MAX_FAILURES:
                    break
                continue
            for item in items:
                findings = found[item.number, item.source]
                faults = [*_faults_on_paper(item), *_faults_in_marking(item, record, self.registry)]
                if findings.tally.draws < 2:
                    faults += self._faults_in_repeating(item, record, batch.numbers, seed)
                for fault in faults:
                    findings.note(fault, seed)
                findings.tally.count(item, seed)
                findings.named.update(item.feedback)
                findings.shown.update(_mistakes(item))
                findings.seeds.setdefault("", seed)
        return dict(found)

    def _draw(self, record: Record, numbers: tuple[int, ...], seed: str) -> list[Item]:
        return Issuer(replace(record, seed=seed), self.registry).draw(Order("DRAFT", PREVIEW_STREAM, numbers)).items()

    def _faults_in_repeating(self, item: Item, record: Record, numbers: tuple[int, ...], seed: str) -> Iterator[str]:
        try:
            Reworker(item, record.source(item), self.registry).outcome(0, Basis())
            is_same = item in self._draw(record, tuple(n for n in numbers if n <= item.number), seed)
        except CannotRework:
            yield "solving the stored numbers again gives another key, so no credit can be carried"
        except Exception:
            yield "the same seed gives another draw"
        else:
            if not is_same:
                yield "the same seed gives another draw"


def describe(error: Exception) -> str:
    return str(error) if isinstance(error, QuizgenError) else f"{type(error).__name__}: {error}"


def _failure(error: Exception, numbers: tuple[int, ...]) -> tuple[int, str]:
    for number in numbers:
        if (cause := describe(error).removeprefix(f"question {number}: ")) != describe(error):
            return number, cause
    return numbers[0], describe(error)


def _mistakes(item: Item) -> list[str]:
    return list(dict.fromkeys(name for each in item.fields for name in each.mistakes))


def _faults_on_paper(item: Item) -> Iterator[str]:
    if not item.prompt and not all(each.ask for each in item.fields):
        yield "the question has no text"
    for name in _mistakes(item):
        if not item.feedback.get(name):
            yield f"the mistake '{name}' has no feedback"
    for each in item.fields:
        if isinstance(each, ChoiceField):
            if len(each.right) > 1 and not each.select_all:
                yield f"{each.id} has a tie"
            if any(len(set(texts)) < len(texts) for texts in (each.options, each.markup)):
                yield f"two options of {each.id} read the same"


def _faults_in_marking(item: Item, record: Record, registry: Registry) -> Iterator[str]:
    """Mark the key, and each mistake up to the first field that it changes."""
    marker, decimal = Marker(record, registry), record.settings.decimal
    key = [each.key_text(decimal) for each in item.fields]
    for each, mark in zip(item.fields, marker.mark(item, key), strict=True):
        if mark.verdict != "correct" and not each.is_open:
            yield f"the key of {each.id}, typed back, is marked {mark.verdict}"
    for name in _mistakes(item):
        index = next(index for index, each in enumerate(item.fields) if name in each.mistakes)
        typed = [*key[:index], item.fields[index].mistake_text(name, decimal), *[""] * len(key[index + 1 :])]
        mark = marker.mark(item, typed)[index]
        if mark.verdict in ("correct", "carried", "rounding"):
            yield f"the mistake '{name}' cannot be told from the key"
        elif mark.mistake == name or any(getattr(each, "calculated", False) for each in item.fields[:index]):
            continue  # among earlier options, a mistake's value may not have been offered
        elif mark.mistake:
            yield f"the mistakes '{mark.mistake}' and '{name}' give the same answer"
        else:
            yield f"the mistake '{name}' is not recognized when it is typed"
