"""Random draws that are the same on every machine and NumPy version."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import TypeVar

from quizgen.core.exact import Fraction, Matrix, Vector

T = TypeVar("T")


def digest(*keys: object) -> int:
    """A 256-bit number that depends on all the keys and reveals none."""
    return int.from_bytes(sha256("\x1f".join(map(str, keys)).encode()).digest())


class Rng:
    """A stream named by its keys. It uses only PCG64's raw integers, which NumPy promises not to change."""

    def __init__(self, *keys: object) -> None:
        from numpy.random import PCG64  # here, so that listing the types does not wait for NumPy

        self._source = PCG64(digest(*keys))
        self._ready: list[int] = []

    def below(self, limit: int) -> int:
        if not self._ready:
            self._ready = self._source.random_raw(64).tolist()
        return self._ready.pop() * limit >> 64

    def integer(self, low: int, high: int) -> int:
        """A size or an index, both ends included. For a number to calculate with, use `number`."""
        return low + self.below(high - low + 1)

    def number(self, low: int, high: int, *, over: int = 1, nonzero: bool = False) -> Fraction:
        """A whole number from low to high, both included, divided by `over`: (1, 9, over=10) gives 0.1 to 0.9."""
        if nonzero and low <= 0 <= high:
            whole = low + self.below(high - low)
            return Fraction(whole if whole < 0 else whole + 1, over)
        return Fraction(low + self.below(high - low + 1), over)

    def vector(self, size: int, low: int, high: int, *, over: int = 1, nonzero: bool = False) -> Vector:
        return tuple([self.number(low, high, over=over, nonzero=nonzero) for _ in range(size)])

    def matrix(self, rows: int, columns: int, low: int, high: int, *, over: int = 1, nonzero: bool = False) -> Matrix:
        return tuple([self.vector(columns, low, high, over=over, nonzero=nonzero) for _ in range(rows)])

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def sample(self, choices: Iterable[T], count: int) -> tuple[T, ...]:
        left = list(choices)
        return tuple([left.pop(self.below(len(left))) for _ in range(count)])

    def shuffled(self, choices: Iterable[T]) -> tuple[T, ...]:
        every = list(choices)
        return self.sample(every, len(every))

    def weighted(self, weights: Mapping[T, int]) -> T:
        return self.pick([choice for choice, weight in weights.items() for _ in range(weight)])
