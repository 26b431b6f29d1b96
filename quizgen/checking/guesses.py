"""Counts, over many draws of one question, how well a student could do without working."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import sqrt
from zlib import crc32

from quizgen.answers import LETTERS, ChoiceField, Field
from quizgen.record import Item

GUESS_LIMIT = 0.2  # how often one fixed answer may get a whole calculation right
PART_LIMIT = 0.6  # and one of its parts
TELL_LIMIT = 0.08  # how much better than chance a rule of thumb may pick options
FULL_SAMPLE = 1000  # with fewer draws, the limits widen to allow for luck

_NUMBER = re.compile(r"[-−]?\d+(?:[.,]\d+)?")


@dataclass(frozen=True)
class Guess:
    """A way to answer without working, and how often it is right."""

    how: str
    share: float
    seed: str  # of a draw where it works
    is_too_good: bool


@dataclass
class _Picks:
    """How each rule of thumb has done on one choice field."""

    right: Counter[str] = field(default_factory=Counter)
    chance: float = 0
    questions: set[int] = field(default_factory=set)


@dataclass
class Tally:
    """Tallies of separate batches of draws add up to that of them all."""

    draws: int = 0
    versions: set[int] = field(default_factory=set)
    answers: Counter[tuple[str, str]] = field(default_factory=Counter)  # by field ID ("" for all at once) and key
    picks: defaultdict[str, _Picks] = field(default_factory=lambda: defaultdict(_Picks))
    seeds: dict[tuple[str, str], str] = field(default_factory=dict)

    def count(self, item: Item, seed: str) -> None:
        self.draws += 1
        self.versions.add(_fingerprint(item, *item.fields))
        keys = {each.id: each.key_text() for each in item.fields if each.is_calculation}
        whole = [("", " | ".join(keys.values()))] if keys else []
        parts = list(keys.items()) if len(keys) > 1 else []
        for answer in whole + parts:
            self.answers[answer] += 1
            self.seeds.setdefault(answer, seed)
        for each in item.fields:
            if isinstance(each, ChoiceField):
                picks = self.picks[each.id]
                picks.chance += len(each.right) / len(each.options)
                picks.questions.add(_fingerprint(item, each))
                for rule, share in _rules_of_thumb(each):
                    picks.right[rule] += share  # type: ignore[assignment]
                    self.seeds.setdefault((each.id, rule), seed)

    def add(self, other: "Tally") -> None:
        self.draws += other.draws
        self.versions |= other.versions
        self.answers.update(other.answers)
        for name, picks in other.picks.items():
            self.picks[name].right.update(picks.right)
            self.picks[name].chance += picks.chance
            self.picks[name].questions |= picks.questions
        for key, seed in other.seeds.items():
            self.seeds.setdefault(key, seed)

    def has_fewer_versions_than(self, students: int) -> bool:
        """Allows for the versions that so many draws would not have come upon."""
        unseen = students * (1 - 1 / students) ** self.draws
        return len(self.versions) < round(students - unseen - 3 * sqrt(unseen))

    def guesses(self) -> Iterator[Guess]:
        """The best guess at the whole calculation, at each of its parts, and at each choice."""
        commonest: dict[str, tuple[str, int]] = {}
        for (name, key), times in self.answers.most_common():
            commonest.setdefault(name, (key, times))
        for name, (key, times) in sorted(commonest.items()):
            limit = PART_LIMIT if name else GUESS_LIMIT
            limit += 3 * max(_noise(limit, self.draws) - _noise(limit, FULL_SAMPLE), 0)
            how = f"answering {key}" + (f" to {name}" if name else "")
            yield Guess(how, times / self.draws, self.seeds[name, key], times / self.draws >= limit)
        for name, picks in self.picks.items():
            ((rule, times),) = picks.right.most_common(1)
            chance, share = picks.chance / self.draws, times / self.draws
            # However often a small bank is drawn from, it is only so many questions.
            luck = max(TELL_LIMIT + 3 * _noise(chance, self.draws), 2 * _noise(chance, len(picks.questions)))
            how = f"picking {rule} in {name} (by chance, {chance:.0%})"
            yield Guess(how, share, self.seeds[name, rule], share > chance + luck)


def _fingerprint(item: Item, *fields: Field) -> int:
    """The same for draws that differ only in the order of their options."""
    options = [sorted(each.options) for each in fields if isinstance(each, ChoiceField) and not each.calculated]
    return crc32(repr((item.prompt, [each.ask for each in fields], options)).encode())


def _noise(share: float, draws: int) -> float:
    return sqrt(max(share * (1 - share), 0) / draws)


def _rules_of_thumb(choice: ChoiceField) -> Iterator[tuple[str, float]]:
    """Those that pick a right option here, each with its chance of doing so where it leaves several to pick from."""
    options = choice.options
    lengths = [len(option) for option in options]
    numbers = [[float(n.replace("−", "-").replace(",", ".")) for n in _NUMBER.findall(option)] for option in options]
    for index in choice.right:
        yield f"option {LETTERS[index]}", 1
        yield f"the text '{options[index][:60]}'", 1
        if index == len(options) - 1:
            yield "the last option", 1
        for rule, length in (("the longest option", max(lengths)), ("the shortest option", min(lengths))):
            if lengths[index] == length:
                yield rule, 1 / lengths.count(length)
        if all(numbers):
            first = sorted(numbers).index(numbers[index])
            ties = numbers.count(numbers[index])
            for rank in range(first, first + ties):
                yield _rank_name(rank, len(options)), 1 / ties


def _rank_name(rank: int, size: int) -> str:
    return {0: "the smallest number", size - 1: "the largest number"}.get(rank, f"number {rank + 1} in order of size")
