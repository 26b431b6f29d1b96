"""The values, operators and functions of an author's expressions. Every result is exact, or nearly, and bounded."""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from quizgen.core import maths
from quizgen.core.exact import ZERO, Fraction, exact, rounded
from quizgen.core.maths import EXACT, Pencil

Term: TypeAlias = "Fraction | str | tuple[Term, ...]"  # true is 1 and false is 0

MAX_DIGITS = 50
MAX_ENTRIES = 100
_LARGEST = 10**MAX_DIGITS
_KEPT_PLACES = 60
_NOISE = 10**26  # roots and logarithms are right to 30 digits, so a smaller share than this is their error
_EXACT_POWER_BITS = 4000


class Undefined(ValueError):
    """These numbers have no result, though others might."""


def term_of(data: Any, depth: int = 0) -> Term:
    """A value as TOML or JSON holds it."""
    if isinstance(data, list | tuple) and depth < 2:
        return bounded(tuple([term_of(entry, depth + 1) for entry in data]))
    return data if isinstance(data, str) else bounded(exact(data))


def size_of(value: Term) -> int:
    return sum(map(size_of, value), 1) if isinstance(value, tuple) else 1


def bounded(value: Any) -> Term:
    if not isinstance(value, (Fraction, tuple, str)):  # a truth value, or a whole number from floor or //
        value = Fraction(int(value))
    if isinstance(value, tuple) and size_of(value) > MAX_ENTRIES + 1:
        raise ValueError(f"a list holds more than {MAX_ENTRIES} values")
    if not isinstance(value, Fraction):
        return value  # type: ignore[no-any-return]
    if abs(value.numerator) >= _LARGEST * value.denominator:
        raise Undefined(f"a number has more than {MAX_DIGITS} digits")
    if value.denominator < 10**20:
        return value
    short = rounded(value, 12)  # so that log(8) / log(2) is 3, and its floor is not 2
    return short if abs(value - short) * _NOISE < abs(short) else rounded(value, _KEPT_PLACES)


def number(value: Term) -> Fraction:
    if not isinstance(value, Fraction):
        raise ValueError(f"it needs a number, not {'a list' if isinstance(value, tuple) else f'the word {value!r}'}")
    return value


def whole(value: Term, low: int, high: int) -> int:
    if number(value).denominator != 1 or not low <= number(value) <= high:
        raise ValueError(f"it needs a whole number from {low} to {high}")
    return int(number(value))


def entries(value: Term) -> tuple[Term, ...]:
    if not isinstance(value, tuple):
        raise ValueError("it needs a list")
    return value


def compared(left: Term, right: Term) -> Fraction:
    """The difference, which is 0 for two ways to the same root or logarithm."""
    return _add(number(left), -number(right))


def is_equal(left: Term, right: Term) -> bool:
    return not compared(left, right) if isinstance(left, Fraction) and isinstance(right, Fraction) else left == right


def _add(left: Fraction, right: Fraction) -> Fraction:
    result = left + right
    return ZERO if result.denominator > 10**20 and abs(result) * _NOISE < abs(left) else result


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    bits = max(base.numerator.bit_length(), base.denominator.bit_length())
    if exponent.denominator == 1 and bits * abs(exponent) <= _EXACT_POWER_BITS:
        return base ** int(exponent)
    if base < 0 and exponent.denominator != 1:
        raise Undefined("a negative number is raised to a fraction")
    if not base:
        return base if exponent > 0 else 1 / base
    return maths.exp(exponent * maths.log(abs(base))) * (-1 if base < 0 and exponent % 2 else 1)


def _each(function: Callable[..., Any]) -> Callable[..., Term]:
    """Applies to numbers, and to lists entry by entry."""

    def apply(*values: Term) -> Term:
        sizes = {len(value) for value in values if isinstance(value, tuple)}
        if not sizes:
            return bounded(function(*map(number, values)))
        if len(sizes) > 1:
            raise ValueError("the lists differ in length")
        (size,) = sizes
        return bounded(tuple(map(apply, *[v if isinstance(v, tuple) else (v,) * size for v in values])))

    return apply


def _of_all(function: Callable[[tuple[Fraction, ...]], Any]) -> Callable[..., Term]:
    """Takes one list, or several numbers."""

    def apply(first: Term, *rest: Term) -> Term:
        values = first if isinstance(first, tuple) and not rest else (first, *rest)
        if not values:
            raise ValueError("the list is empty")
        return bounded(function(tuple(map(number, values))))

    return apply


def _median(values: tuple[Fraction, ...]) -> Fraction:
    ordered = sorted(values)
    return (ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2


def _variance(pencil: Pencil, values: tuple[Fraction, ...]) -> Fraction:
    _, summed = pencil.squared_gaps(values, pencil.note(pencil.mean(values)))
    return pencil.variance(summed, len(values))


def _softmax(pencil: Pencil, values: tuple[Fraction, ...]) -> tuple[Term, ...]:
    # People raise e to the values as they are, but that could overflow.
    is_small = max(map(abs, values)) <= MAX_DIGITS and pencil.goes_by("largest value not subtracted")
    shift = ZERO if is_small else max(values)
    powers = pencil.note(tuple([number(bounded(maths.exp(value - shift))) for value in values]))
    return tuple(map(bounded, pencil.divide_each(powers, maths.total(powers))))


def _logarithm(pencil: Pencil, value: Fraction, base: Fraction | None = None) -> Fraction:
    try:
        return maths.log(value) if base is None else pencil.log(value, base)
    except ValueError as error:
        raise Undefined(f"it takes {error}") from None


def _root(value: Fraction) -> Fraction:
    if value < 0:
        raise Undefined("it takes the square root of a negative number")
    return maths.sqrt(value)


def _dot(pencil: Pencil, left: Term, right: Term) -> Term:
    return _sum(noted(pencil, _multiply(entries(left), entries(right))))


def noted(pencil: Pencil, value: Term) -> Term:
    """As a student might write it down on the way to the answer."""
    if isinstance(value, tuple):
        return tuple([noted(pencil, entry) for entry in value])
    return value if isinstance(value, str) else pencil.note(value)


_multiply, _sum = _each(operator.mul), _of_all(maths.total)

OPERATORS: dict[str, Callable[..., Term]] = {
    "Add": _each(_add),
    "Sub": _each(compared),
    "Mult": _multiply,
    "Div": _each(operator.truediv),
    "FloorDiv": _each(operator.floordiv),
    "Mod": _each(operator.mod),
    "Pow": _each(_power),
    "USub": _each(operator.neg),
    "UAdd": _each(operator.pos),
    "Not": lambda value: Fraction(int(not value)),
}
FUNCTIONS: dict[str, Callable[..., Term]] = {
    "abs": _each(abs),
    "ceil": _each(math.ceil),
    "floor": _each(math.floor),
    "round": _each(lambda value, places=ZERO: rounded(value, whole(places, 0, 15))),
    "is_whole": _each(lambda value: value.denominator == 1),
    "sqrt": _each(_root),
    "exp": _each(maths.exp),
    "ln": _each(partial(_logarithm, EXACT, base=None)),
    "log10": _each(partial(_logarithm, EXACT, base=Fraction(10))),
    "relu": _each(maths.relu),
    "min": _of_all(min),
    "max": _of_all(max),
    "sum": _sum,
    "median": _of_all(_median),
    "sorted": _of_all(lambda values: tuple(sorted(values))),
    "len": lambda values: Fraction(len(entries(values))),
}
# These have results of their own on the way, which a student may round.
WORKED_FUNCTIONS: dict[str, Callable[[Pencil], Callable[..., Term]]] = {
    "log": lambda pencil: _each(partial(_logarithm, pencil)),
    "log2": lambda pencil: _each(partial(_logarithm, pencil, base=Fraction(2))),
    "sigmoid": lambda pencil: _each(lambda value: pencil.sigmoid(value)),
    "tanh": lambda pencil: _each(lambda value: pencil.tanh(value)),
    "mean": lambda pencil: _of_all(pencil.mean),
    "variance": lambda pencil: _of_all(partial(_variance, pencil)),
    "sd": lambda pencil: _of_all(lambda values: _root(pencil.note(_variance(pencil, values)))),
    "softmax": lambda pencil: _of_all(partial(_softmax, pencil)),
    "dot": lambda pencil: partial(_dot, pencil),
}
FUNCTIONS |= {name: function(EXACT) for name, function in WORKED_FUNCTIONS.items()}
