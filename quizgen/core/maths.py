"""Arithmetic on exact numbers. Irrational functions are exact where they can be, and right to 30 digits otherwise."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Context, Decimal
from functools import lru_cache, wraps
from math import isqrt
from typing import TypeVar

from quizgen.core.exact import ONE, ZERO, Fraction, Matrix, Value, Vector, exact, for_plugin

V = TypeVar("V", bound=Value)

DIGITS = 30
_CONTEXT = Context(prec=DIGITS, Emax=99, Emin=-99)
_SCALE: int = 10**DIGITS
_TEN = Fraction(10)
_FLAT = 50  # beyond this, sigmoid and tanh are flat, and their powers of e may overflow


def _open_to_plugins(function: Callable[[Fraction], Fraction]) -> Callable[[Fraction], Fraction]:
    """Plugins call these with their own fractions or with whole numbers, and must not get gmpy2's back."""

    @wraps(function)
    def called(value: Fraction) -> Fraction:
        return function(value) if type(value) is Fraction else for_plugin(function(exact(value)))

    return called


def total(values: Iterable[Fraction]) -> Fraction:
    return sum(values, ZERO)


def mean(values: Sequence[Fraction]) -> Fraction:
    return total(values) / len(values)


def products(left: Iterable[Fraction], right: Iterable[Fraction]) -> Vector:
    return tuple([a * b for a, b in zip(left, right, strict=True)])


def dot(left: Iterable[Fraction], right: Iterable[Fraction]) -> Fraction:
    terms = products(left, right)
    return total(terms) if terms and type(terms[0]) is Fraction else for_plugin(total(map(exact, terms)))


def transposed(matrix: Matrix) -> Matrix:
    return tuple(zip(*matrix, strict=True))


def positions_of(best: Fraction, values: Iterable[Fraction]) -> tuple[int, ...]:
    """Every index that holds `best`, so that ties are seen. Values that differ only in the last digits tie."""
    return tuple(index for index, value in enumerate(values) if abs(value - best) * 10 ** (DIGITS - 10) < 1)


def relu(value: Fraction) -> Fraction:
    return value if value > 0 else ZERO


@_open_to_plugins
@lru_cache(maxsize=4096)  # the runs of one draw take mostly the same roots
def sqrt(value: Fraction) -> Fraction:
    if value < 0:
        raise ValueError("the square root of a negative number")
    top, bottom = int(value.numerator), int(value.denominator)
    root = isqrt(top * bottom)
    if root * root == top * bottom:
        return Fraction(root, bottom)
    return Fraction(isqrt(top * _SCALE * _SCALE // bottom), _SCALE)


def _approximate(function: Callable[[Decimal], Decimal], value: Fraction) -> Fraction:
    return Fraction(function(_CONTEXT.divide(int(value.numerator), int(value.denominator))))


@_open_to_plugins
@lru_cache(maxsize=4096)
def exp(value: Fraction) -> Fraction:
    return _approximate(_CONTEXT.exp, value)


@_open_to_plugins
@lru_cache(maxsize=4096)
def log(value: Fraction) -> Fraction:
    """The natural logarithm."""
    if value <= 0:
        raise ValueError("the logarithm of a number that is not positive")
    return _approximate(_CONTEXT.ln, value)


def log2(value: Fraction) -> Fraction:
    top, bottom = value.numerator, value.denominator
    if top > 0 and top.bit_count() == bottom.bit_count() == 1:
        return Fraction(top.bit_length() - bottom.bit_length())
    return log(value) / log(Fraction(2))


@_open_to_plugins
def sigmoid(value: Fraction) -> Fraction:
    small = exp(-abs(value))  # never overflows
    return (ONE if value > 0 else small) / (1 + small)


def tanh(value: Fraction) -> Fraction:
    return 2 * sigmoid(2 * value) - 1


class Pencil:
    """Arithmetic as it is done on paper, where each result on the way may be rounded, or miswritten.

    This one is exact. The solver's `Work` is one that rounds and slips, to find where that would lead a student.
    """

    def note(self, value: V) -> V:
        """A result on the way that needs no name. Never an answer itself, or a rounded answer would pass as exact."""
        return value

    def goes_by(self, way: str) -> bool:
        """Whether to work in this other way, which is as right as the usual one but rounds differently."""
        return False

    def note_reciprocal(self, value: Fraction) -> Fraction:
        return 1 / value

    def dot(self, left: Iterable[Fraction], right: Iterable[Fraction]) -> Fraction:
        return total(self.note(products(left, right)))

    def divide(self, value: Fraction, by: Fraction, way: str = "reciprocal") -> Fraction:
        """For a divisor that formulas print as a factor (1/n), or that is used several times."""
        return value * self.note_reciprocal(by) if self.goes_by(way) else value / by

    def divide_each(self, values: Iterable[Fraction], by: Fraction, way: str = "reciprocal") -> Vector:
        factor = self.note_reciprocal(by) if self.goes_by(way) else 1 / by
        return tuple([value * factor for value in values])

    def mean(self, values: Sequence[Fraction]) -> Fraction:
        if self.goes_by("term by term"):
            return total(self.note(tuple([value / len(values) for value in values])))
        return self.divide(self.note(total(values)), Fraction(len(values)))

    def squared_gaps(self, values: Vector, centre: Fraction) -> tuple[Vector, Fraction]:
        """Each value's squared distance from their mean, and the sum of those."""
        squares = self.note(tuple([gap * gap for gap in self.note(tuple([value - centre for value in values]))]))
        if self.goes_by("mean of squares"):
            return squares, len(values) * (self.note(mean(products(values, values))) - self.note(centre * centre))
        return squares, self.note(total(squares))

    def variance(self, summed: Fraction, count: int) -> Fraction:
        """Its formula is often printed with 1/n, so even a student who divides for a mean may multiply here."""
        return self.divide(summed, Fraction(count), "reciprocal" if self.goes_by("reciprocal") else "1/n in a variance")

    def log(self, value: Fraction, base: Fraction) -> Fraction:
        """As on a calculator that has no key for this base."""
        if self.goes_by("natural logarithms"):
            return self.note(log(value)) / self.note(log(base))
        if self.goes_by("common logarithms"):
            return self.note(log(value) / log(_TEN)) / self.note(log(base) / log(_TEN))
        return log2(value) if base == 2 else log(value) / log(base)

    def sigmoid(self, value: Fraction, power: Fraction | None = None) -> Fraction:
        """`power` is e to the minus `value`, if that is written down already."""
        if abs(value) > _FLAT:
            return sigmoid(value)
        if self.goes_by("other exponent"):
            rising = self.note(exp(value))
            return rising / (1 + rising)
        return 1 / (1 + (self.note(exp(-value)) if power is None else power))

    def tanh(self, value: Fraction, usual: Fraction | None = None) -> Fraction:
        """`usual` is the result by the formula that the question prints."""
        if abs(value) > _FLAT:
            return tanh(value)
        if self.goes_by("two powers"):
            rising, falling = self.note((exp(value), exp(-value)))
            return (rising - falling) / (rising + falling)
        if self.goes_by("one power"):
            power = self.note(exp(2 * value))
            return (power - 1) / (power + 1)
        return tanh(value) if usual is None else usual


EXACT = Pencil()
