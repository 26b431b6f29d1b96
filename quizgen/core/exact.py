"""Exact numbers: making, rounding and writing them. No key or mark ever passes through a float."""

import fractions
from collections.abc import Callable
from decimal import Context, Decimal
from functools import lru_cache
from numbers import Rational
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

if TYPE_CHECKING:
    from fractions import Fraction
else:
    from gmpy2 import mpq as Fraction  # compiled, and ten times as fast

__all__ = ["Fraction"]

Vector: TypeAlias = tuple[Fraction, ...]
Matrix: TypeAlias = tuple[Vector, ...]
Value: TypeAlias = Fraction | Vector | Matrix
DecimalMark: TypeAlias = Literal["point", "comma"]

ZERO, ONE, HALF = Fraction(0), Fraction(1), Fraction(1, 2)
MAX_DIGITS = 100


class PluginFraction(fractions.Fraction):
    """What plugins calculate with: Python's own fraction, with the two methods that it lacks before 3.12."""

    __slots__ = ()

    def is_integer(self) -> bool:
        return self.denominator == 1

    def __format__(self, spec: str) -> str:
        if not spec.endswith(tuple("eEfFgG%")):
            return format(str(self), spec)
        return format(Context(prec=MAX_DIGITS).divide(self.numerator, self.denominator), spec)


def for_plugin(number: Any) -> PluginFraction:
    return PluginFraction(int(number.numerator), int(number.denominator))


def _staying_in_class(method: Callable[..., Any]) -> Callable[..., Any]:
    def called(*given: Any) -> Any:
        result = method(*given)
        return PluginFraction(result) if type(result) is fractions.Fraction else result

    return called


# Python's arithmetic gives a plain Fraction, whatever the class of its operands.
_OPERATORS = "add radd sub rsub mul rmul truediv rtruediv mod rmod pow rpow neg pos abs round"
for _name in _OPERATORS.split():
    setattr(PluginFraction, f"__{_name}__", _staying_in_class(getattr(fractions.Fraction, f"__{_name}__")))


def exact(number: Any) -> Fraction:
    """A number as written in a file (`1.4`, `3`, `"1/3"`), as a fraction."""
    if isinstance(number, Fraction):
        return number
    if isinstance(number, str) and "/" in number:
        top, bottom = number.split("/", 1)
        if top.strip().removeprefix("-").isdecimal() and bottom.strip().isdecimal() and int(bottom):
            return Fraction(int(top), int(bottom))
    if isinstance(number, Rational) and not isinstance(number, int):  # a plugin's standard Fraction
        return Fraction(int(number.numerator), int(number.denominator))
    if isinstance(number, bool) or not isinstance(number, int | float | Decimal):
        raise TypeError(f"expected a number, got {number!r}")
    if isinstance(number, int) and number.bit_length() < 64:
        return Fraction(number)
    decimal = Decimal(str(number))
    if not decimal.is_finite() or abs(decimal.adjusted()) > MAX_DIGITS or len(str(decimal)) > 3 * MAX_DIGITS:
        raise ValueError(f"expected a number of at most {MAX_DIGITS} digits")
    return Fraction(decimal)


def _scaled(value: Fraction, places: int) -> int:
    """value × 10^places as a whole number, halves away from zero."""
    top, bottom = value.numerator, value.denominator
    size: int = (2 * abs(top) * 10**places + bottom) // (2 * bottom)
    return -size if top < 0 else size


def rounded(value: Fraction, places: int) -> Fraction:
    """Round halves away from zero, as schools teach."""
    scale = 10**places
    return Fraction(_scaled(value, places), scale) if scale % value.denominator else value


def truncated(value: Fraction, places: int) -> Fraction:
    return Fraction(int(value * 10**places), 10**places)


def fits(value: Fraction, places: int) -> bool:
    """Whether `places` decimal places write the value exactly."""
    return bool(10**places % value.denominator == 0)


def places_of(value: Fraction, most: int = MAX_DIGITS) -> int | None:
    """The fewest decimal places that write the value exactly, or None if `most` do not."""
    return _places_for(value.denominator, most)


@lru_cache(maxsize=1024)
def _places_for(denominator: int, most: int) -> int | None:
    if 10**most % denominator:
        return None
    return next(places for places in range(most + 1) if 10**places % denominator == 0)


def places_to_show(value: Fraction, least: int) -> int:
    """Enough for two significant digits, and at least so many."""
    size = abs(value)
    return next((places for places in range(least, 15) if size * 10**places >= 10), least)


def decimal_text(value: Fraction, places: int | None = None) -> str:
    """Plain digits with a point: `places` of them after it, or all that there are (at most six if they never end)."""
    if places is None:
        if value.denominator == 1:
            return str(value.numerator)
        places = places_of(value) or 6
    scaled = _scaled(value, places)
    digits = str(abs(scaled)).rjust(places + 1, "0")
    return ("-" if scaled < 0 else "") + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def short_text(value: Fraction, places: int = 2) -> str:
    """Rounded, without trailing zeros: for points and percentages."""
    return decimal_text(rounded(value, places))


def flat(value: Any) -> Vector:
    """The entries of a number, list or grid, row by row."""
    if not isinstance(value, tuple):
        return (value,)
    return tuple(entry for row in value for entry in row) if value and isinstance(value[0], tuple) else value


def shape_of(value: Any) -> tuple[int, ...]:
    return (len(value), *shape_of(value[0])) if isinstance(value, tuple) else ()


def shaped(entries: Vector, shape: tuple[int, ...]) -> Value:
    """The inverse of `flat`."""
    if len(shape) < 2:
        return entries if shape else entries[0]
    return tuple(entries[start : start + shape[1]] for start in range(0, len(entries), shape[1]))
