"""Makes up wrong answers that look like a given one: as round, of the same sort, and not far off."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

from quizgen.core.rng import Rng

Units: TypeAlias = tuple[int, ...]  # each entry counted in the last place printed

_GRAINS = sorted({step * int(10**power) for step in (1, 5, 25) for power in range(12)})


@lru_cache(maxsize=4096)
def grain(units: int) -> int:
    """The roundest step that the number is a multiple of."""
    return 1 if units % 5 else max(step for step in _GRAINS if units % step == 0 and step <= (abs(units) or 100))


class Slips:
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
        coarsest = min(grain(units) if units else self._one, max(self._one, size // 3))
        steps = [step for step in _GRAINS if step <= coarsest and units % step == 0]
        step = rng.pick(steps) if attempt > 10 or rng.below(6) == 0 else steps[-1]
        reach = max(3, size * rng.pick((1, 3, 8)) // 10 // step) + attempt // 20
        return step * rng.integer(1, reach) * rng.pick((-1, 1))
