"""Restates a calculation as a choice in which nothing but the working tells the right option."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import ceil, floor
from operator import sub
from typing import TypeAlias

from msgspec.structs import replace

from quizgen.answers import ChoiceField, DecimalMark, NumberField
from quizgen.core.exact import Fraction, Vector, places_of
from quizgen.core.rng import Rng

Units: TypeAlias = tuple[int, ...]  # each entry counted in the last place printed

OPTIONS = 4
_REVISIONS = 20  # twice as many for a list, which can stand out in more ways
_TRIES, _NEVER = 80, 10_000  # for one option
_GRAINS = sorted({step * int(10**power) for step in (1, 5, 25) for power in range(12)})


def as_choice(field: NumberField, rng: Rng, decimal: DecimalMark = "point") -> ChoiceField:
    """The key's rank is picked first: in size, and in each other way that a guesser might sort the options.

    Mistakes fill the ranks in size on each side, then made-up values. Options are then swapped for others while that
    brings the key nearer to its other ranks, keeping as many mistakes as it can.
    """
    mistakes = {name: field.as_asked(values) for name, values in field.mistakes.items()}
    drafter = _Drafter(field, [values for values in mistakes.values() if len(values) == len(field.key)], rng)
    key, *wrong = drafter.best()
    options = rng.shuffled([key, *wrong])
    return ChoiceField(
        part=field.part,
        options=tuple(_option_text(field, values, decimal) for values in options),
        right=(options.index(key),),
        calculated=True,
        mistakes={name: (options.index(values),) for name, values in mistakes.items() if values in wrong},
    )


def _option_text(field: NumberField, values: Vector, decimal: DecimalMark) -> str:
    """A grid shows its rows, since a choice does not say in which order the numbers are listed."""
    width = field.shape[1] if len(field.shape) == 2 and 1 not in field.shape else len(values)
    rows = [
        replace(field, key=values[start : start + width]).key_text(decimal) for start in range(0, len(values), width)
    ]
    text = rows[0] if len(rows) == 1 else " above ".join(f"({row})" for row in rows)
    unit = f"({field.unit})" if " of " in field.unit else field.unit  # "130 thousands of dollars" reads badly
    return f"{text.replace('-', '−')} {unit}".rstrip()


class _Drafter:
    """Works in whole units of the last place printed. A draft is a list of options with the key first."""

    def __init__(self, field: NumberField, mistakes: Sequence[Vector], rng: Rng) -> None:
        key = field.as_asked(field.key)
        places = field.value_places
        if places is None:
            needed = [places_of(entry) or 0 for each in (key, *mistakes) for entry in each]
            places = max(2 if field.percent else 0, *needed)
        self._field, self._rng, self._scale = field, rng, 10**places
        self._key = self._in_units(key)
        self._bounds = [
            (ceil(low * self._scale), floor(high * self._scale))
            for low, high in zip(field.low, field.high, strict=True)
        ]
        self._named = [each for each in dict.fromkeys(map(self._in_units, mistakes)) if not self._could_be_right(each)]
        self._look_alikes = _LookAlikes(self._key, self._named, self._scale, field.percent, rng)
        # Where nothing plausible is left on one side of it, a number keeps its rank, but not a list or a percentage.
        self._keeps_side = len(key) == 1 and not field.percent

    def best(self) -> list[Vector]:
        rng = self._rng
        smaller, ranks = rng.below(OPTIONS), [rng.below(OPTIONS) for _ in _TELLS]
        below = sum(each < self._key for each in self._named)
        most = min(below, smaller) + min(len(self._named) - below, OPTIONS - 1 - smaller)

        def faults(draft: list[Units]) -> int:
            """Weighted so that an absurd option or a wrong rank in size outweighs any other tell."""
            used = sum(each in self._named for each in draft)
            misplaced = abs(sum(each < self._key for each in draft) - smaller)
            astray = sum(_astray(rank, tell(draft)) for rank, tell in zip(ranks, _TELLS, strict=True))
            odd = sum(not self._look_alikes.is_plausible(each) and each not in self._named for each in draft[1:])
            return (
                (50 if self._keeps_side else 500) * odd
                + 200 * misplaced
                + astray
                + 3 * max(most - used, 0)
                + (6 if most and not used else 0)
            )

        best = self._filled([self._key], smaller, self._named)
        least = faults(best)
        for _ in range(_REVISIONS * min(len(self._key), 2)):
            if least == 0:
                break
            kept = [self._key, *rng.sample(best[1:], rng.integer(1, OPTIONS - 2))]
            draft = self._filled(kept, smaller, [each for each in self._named if each not in best and rng.below(2)])
            if (found := faults(draft)) <= least:
                best, least = draft, found
        return list(map(self._as_values, best))

    def _filled(self, draft: list[Units], smaller: int, named: Sequence[Units]) -> list[Units]:
        """Completes a draft so that `smaller` options are below the key."""
        named = self._rng.shuffled(named)
        while len(draft) < OPTIONS:
            below = sum(each < self._key for each in draft)
            sides = [True] * (smaller - below) + [False] * (OPTIONS - smaller - len(draft) + below)
            fitting = [each for each in named if each not in draft and (each < self._key) in sides]
            draft.append(fitting[0] if fitting else self._made_up(draft, self._rng.pick(sides)))
        return draft

    def _made_up(self, draft: Sequence[Units], is_below: bool) -> Units:
        side_until, plausible_until = (_NEVER, _TRIES) if self._keeps_side else (_TRIES // 2, 2 * _TRIES)
        attempt = 0
        while True:
            each = self._look_alikes.of(self._rng.pick(draft), attempt)
            fits = (each < self._key) == is_below or attempt > side_until
            is_plausible = self._look_alikes.is_plausible(each) or attempt > plausible_until
            if fits and is_plausible and each not in draft and not self._could_be_right(each):
                return each
            attempt += 1

    def _could_be_right(self, option: Units) -> bool:
        return all(
            low <= units <= high or self._field.is_rough(Fraction(units, self._scale), key)
            for units, (low, high), key in zip(option, self._bounds, self._field.key, strict=True)
        )

    def _in_units(self, values: Vector) -> Units:
        return tuple([int(value * self._scale) for value in values])

    def _as_values(self, option: Units) -> Vector:
        return tuple([Fraction(units, self._scale) for units in option])


@lru_cache(maxsize=4096)
def _grain(units: int) -> int:
    """The roundest step that the number is a multiple of."""
    return 1 if units % 5 else max(step for step in _GRAINS if units % step == 0 and step <= (abs(units) or 100))


class _LookAlikes:
    """Makes up wrong answers that look like a given one: as round, of the same sort, and not far off."""

    def __init__(self, key: Units, mistakes: Sequence[Units], scale: int, is_percent: bool, rng: Rng) -> None:
        """`scale` is how many units make 1."""
        known = [units for each in (key, *mistakes) for units in each]
        self._rng, self._one = rng, scale // 100 if is_percent else scale
        self._is_signed = min(known) < 0
        is_share = max(key) <= scale if is_percent else max(known) <= scale and (scale > 1 or len(key) > 2)
        self._most = scale if is_share and not self._is_signed else None
        # Probabilities add up to 1, and the cells of a table to its size.
        gaps = [abs(sum(each) - sum(key)) for each in mistakes]
        is_whole = self._most is not None and abs(sum(key) - scale) < min(len(key), scale)
        self._keeps_sum = len(key) > 1 and (is_whole or (len(gaps) > 1 and not any(gaps)))

    def is_plausible(self, option: Units) -> bool:
        return (self._is_signed or min(option) >= 0) and (self._most is None or max(option) <= self._most)

    def of(self, option: Units, attempt: int) -> Units:
        """Later attempts take finer steps, then reach further."""
        rng, entries = self._rng, list(option)
        if len(entries) == 1:
            return (entries[0] + self._step(entries[0], attempt),)
        one, other = rng.sample(range(len(entries)), 2)
        if rng.below(4) == 0:
            entries[one], entries[other] = entries[other], entries[one]
        elif self._keeps_sum and attempt < 80:
            step = self._step(entries[one], attempt)
            entries[one] += step
            entries[other] -= step
        else:
            for index in rng.sample(range(len(entries)), rng.integer(1, len(entries))):
                entries[index] += self._step(entries[index], attempt)
        return tuple(entries)

    def _step(self, units: int, attempt: int) -> int:
        rng, size = self._rng, abs(units)
        coarsest = min(_grain(units) if units else self._one, max(self._one, size // 3))
        steps = [step for step in _GRAINS if step <= coarsest and units % step == 0]
        step = rng.pick(steps) if attempt > 10 or rng.below(6) == 0 else steps[-1]
        reach = max(3, size * rng.pick((1, 3, 8)) // 10 // step) + attempt // 20
        return step * rng.integer(1, reach) * rng.pick((-1, 1))


def _astray(rank: int, scores: Sequence[int]) -> int:
    """How far the key, whose score is first, stands from `rank`. A tie counts as any of the ranks that it covers."""
    ordered = sorted(scores)
    lowest = ordered.index(scores[0])
    highest = lowest + ordered.count(scores[0]) - 1
    stands_out = (lowest == 0 and rank > highest) or (highest == OPTIONS - 1 and rank < lowest)
    return max(lowest - rank, rank - highest, 0) + (3 if stands_out else 0)


def _gaps(draft: Sequence[Units]) -> list[list[int]]:
    return [[sum(map(abs, map(sub, one, other))) for other in draft] for one in draft]


def _isolation(draft: Sequence[Units]) -> list[int]:
    return [sorted(gaps)[1] for gaps in _gaps(draft)]


def _remoteness(draft: Sequence[Units]) -> list[int]:
    return [sum(gaps) for gaps in _gaps(draft)] if len(draft[0]) > 1 else [0] * OPTIONS  # else its rank decides


def _magnitude(draft: Sequence[Units]) -> list[int]:
    is_decided = len(draft[0]) == 1 and (min(draft)[0] >= 0 or max(draft)[0] <= 0)
    return [0] * OPTIONS if is_decided else [sum(map(abs, each)) for each in draft]


def _roundness(draft: Sequence[Units]) -> list[int]:
    return [sum([_grain(units).bit_length() for units in each]) for each in draft]


def _digits(draft: Sequence[Units]) -> list[int]:
    return [sum([len(str(units).rstrip("0")) for units in each]) for each in draft]


def _likeness(draft: Sequence[Units]) -> list[int]:
    """Mistakes each change a list in their own way, which would leave the key as what they have in common."""
    columns = list(zip(*draft, strict=True))
    return [sum(map(tuple.count, columns, each)) for each in draft]


_TELLS: tuple[Callable[[Sequence[Units]], list[int]], ...]
_TELLS = _isolation, _remoteness, _magnitude, _roundness, _digits, _likeness
