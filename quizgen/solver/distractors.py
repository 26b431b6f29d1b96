"""Restates a calculation as a choice in which nothing but the working tells the right option."""

from collections.abc import Callable, Sequence
from math import ceil, floor
from operator import sub

from msgspec.structs import replace

from quizgen.answers import ChoiceField, DecimalMark, NumberField
from quizgen.core.exact import Fraction, Vector, places_of
from quizgen.core.rng import Rng
from quizgen.solver.slips import Slips, Units, grain

OPTIONS = 4
_REVISIONS = 20  # twice as many for a list, which can stand out in more ways
_TRIES, _NEVER = 80, 10_000  # for one option


def as_choice(field: NumberField, rng: Rng, decimal: DecimalMark = "point") -> ChoiceField:
    """The key's rank is picked first: in size, and in each other way that a guesser might sort the options.

    Mistakes fill the ranks in size on each side, then plausible slips. Options are then swapped for others while that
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
            places = max(2 * field.percent, *(places_of(entry) or 0 for each in (key, *mistakes) for entry in each))
        self._field, self._rng, self._scale = field, rng, 10**places
        self._key = self._in_units(key)
        self._bounds = [
            (ceil(low * self._scale), floor(high * self._scale))
            for low, high in zip(field.low, field.high, strict=True)
        ]
        self._named = [each for each in dict.fromkeys(map(self._in_units, mistakes)) if not self._could_be_right(each)]
        self._slips = Slips(self._key, self._named, self._scale, field.percent, rng)
        # Where nothing plausible is left on one side of it, a number keeps its rank, but not a list or a percentage.
        self._keeps_side = len(key) == 1 and not field.percent

    def best(self) -> list[Vector]:
        rng = self._rng
        smaller, ranks = rng.below(OPTIONS), [rng.below(OPTIONS) for _ in _TELLS]
        below = sum(each < self._key for each in self._named)
        most = min(below, smaller) + min(len(self._named) - below, OPTIONS - 1 - smaller)

        def faults(draft: list[Units]) -> int:
            used = sum(each in self._named for each in draft)
            misplaced = abs(sum(each < self._key for each in draft) - smaller)
            astray = sum(_astray(rank, tell(draft)) for rank, tell in zip(ranks, _TELLS, strict=True))
            odd = sum(not self._slips.is_plausible(each) and each not in self._named for each in draft[1:])
            return (
                (50 if self._keeps_side else 500) * odd
                + 200 * misplaced
                + astray
                + 3 * max(most - used, 0)
                + 6 * (used == 0 < most)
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
            draft.append(fitting[0] if fitting else self._slip(draft, self._rng.pick(sides)))
        return draft

    def _slip(self, draft: Sequence[Units], is_below: bool) -> Units:
        side_until, plausible_until = (_NEVER, _TRIES) if self._keeps_side else (_TRIES // 2, 2 * _TRIES)
        attempt = 0
        while True:
            each = self._slips.of(self._rng.pick(draft), attempt)
            fits = (each < self._key) == is_below or attempt > side_until
            is_plausible = self._slips.is_plausible(each) or attempt > plausible_until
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


def _astray(rank: int, scores: Sequence[int]) -> int:
    """How far the key, whose score is first, stands from `rank`. A tie counts as any of the ranks that it covers."""
    ordered = sorted(scores)
    lowest = ordered.index(scores[0])
    highest = lowest + ordered.count(scores[0]) - 1
    stands_out = (lowest == 0 and rank > highest) or (highest == OPTIONS - 1 and rank < lowest)
    return max(lowest - rank, rank - highest, 0) + 3 * stands_out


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
    return [sum([grain(units).bit_length() for units in each]) for each in draft]


def _digits(draft: Sequence[Units]) -> list[int]:
    return [sum([len(str(units).rstrip("0")) for units in each]) for each in draft]


def _likeness(draft: Sequence[Units]) -> list[int]:
    """Mistakes each change a list in their own way, which would leave the key as what they have in common."""
    columns = list(zip(*draft, strict=True))
    return [sum(map(tuple.count, columns, each)) for each in draft]


_TELLS: tuple[Callable[[Sequence[Units]], list[int]], ...]
_TELLS = _isolation, _remoteness, _magnitude, _roundness, _digits, _likeness
