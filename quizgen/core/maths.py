"""Arithmetic on exact numbers. Irrational functions are exact where they can be, and right to 30 digits otherwise."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Context, Decimal
from functools import lru_cache
from math import isqrt

from quizgen.core.exact import ONE, ZERO, Fraction, Matrix, Vector

DIGITS = 30
_CONTEXT = Context(prec=DIGITS, Emax=99, Emin=-99)


def total(values: Iterable[Fraction]) -> Fraction:
    return sum(values, ZERO)


def mean(values: Sequence[Fraction]) -> Fraction:
    return total(values) / len(values)


def products(left: Iterable[Fraction], right: Iterable[Fraction]) -> Vector:
    return tuple([a * b for a, b in zip(left, right, strict=True)])


def dot(left: Iterable[Fraction], right: Iterable[Fraction]) -> Fraction:
    return total(products(left, right))


def transposed(matrix: Matrix) -> Matrix:
    return tuple(zip(*matrix, strict=True))


def positions_of(best: Fraction, values: Iterable[Fraction]) -> tuple[int, ...]:
    """Every index that holds `best`, so that ties are seen. Values that differ only in the last digits tie."""
    return tuple(index for index, value in enumerate(values) if abs(value - best) * 10 ** (DIGITS - 10) < 1)


def relu(value: Fraction) -> Fraction:
    return value if value > 0 else ZERO


def sqrt(value: Fraction) -> Fraction:
    if value < 0:
        raise ValueError("the square root of a negative number")
    square = value.numerator * value.denominator
    root = isqrt(square)
    if root * root == square:
        return Fraction(root, value.denominator)
    return Fraction(isqrt(value.numerator * 10 ** (2 * DIGITS) // value.denominator), 10**DIGITS)


def _approximate(function: Callable[[Decimal], Decimal], value: Fraction) -> Fraction:
    return Fraction(function(_CONTEXT.divide(int(value.numerator), int(value.denominator))))


@lru_cache(maxsize=4096)
def exp(value: Fraction) -> Fraction:
    return _approximate(_CONTEXT.exp, value)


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


def sigmoid(value: Fraction) -> Fraction:
    small = exp(-abs(value))  # never overflows
    return (ONE if value > 0 else small) / (1 + small)


def tanh(value: Fraction) -> Fraction:
    return 2 * sigmoid(2 * value) - 1
