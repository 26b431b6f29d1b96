"""Writes exact numbers as a textbook does, in the quiz's decimal mark. Templates have all of `__all__`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar, get_args

from quizgen.answers import DecimalMark
from quizgen.core.exact import Fraction, decimal_text, fits, places_of, rounded

__all__ = ["eq", "fixed", "num", "paren", "percent", "products_of", "signed", "sub", "sum_of", "vec"]

P = ParamSpec("P")
T = TypeVar("T")
_mark: ContextVar[DecimalMark] = ContextVar("decimal mark", default="point")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_PRINTED_IN_FULL = 15  # places; a given is never rounded, since keys come from the numbers as printed


@contextmanager
def using(mark: DecimalMark) -> Iterator[None]:
    token = _mark.set(mark)
    try:
        yield
    finally:
        _mark.reset(token)


def cached(figure: Callable[P, T]) -> Callable[P, T]:
    """For a figure that many versions share. It is kept once for each decimal mark."""
    kept = {mark: lru_cache(maxsize=1024)(figure) for mark in get_args(DecimalMark)}
    return wraps(figure)(lambda *given, **named: kept[_mark.get()](*given, **named))


def num(value: Any, places: int | None = None) -> str:
    """A number or a list of them, with at most `places` (three, if its digits never end). Text is left alone."""
    if isinstance(value, (Fraction, int)) and value.denominator == 1:
        return str(value.numerator).replace("-", "−")
    if isinstance(value, Fraction):
        text = _digits(value, places)
        return text if _mark.get() == "point" else text.replace(".", ",")
    if isinstance(value, (tuple, list)):
        return (", " if _mark.get() == "point" else "; ").join([num(entry, places) for entry in value])
    return str(value)


@lru_cache(maxsize=16384)
def _digits(value: Fraction, places: int | None) -> str:
    needed = places_of(value, _PRINTED_IN_FULL if places is None else places)
    return decimal_text(value, needed or _honest_places(value, 3 if places is None else places)).replace("-", "−")


def _honest_places(value: Fraction, places: int) -> int:
    """Working that shows 48.3046 as 48.305 would seem to round to 48.31, so it gets another place."""
    shown = rounded(value, places)
    is_misleading = 3 <= places < 6 and abs(shown) > abs(value) and decimal_text(shown).endswith("5")
    return _honest_places(value, places + 1) if is_misleading else places


def fixed(value: Fraction, places: int | None) -> str:
    """With exactly `places`, trailing zeros included."""
    text = decimal_text(value, places).replace("-", "−")
    return text if _mark.get() == "point" else text.replace(".", ",")


def eq(value: Any, places: int = 3) -> str:
    """`= 2.5` or `≈ 1.414`, whichever is true."""
    entries = value if isinstance(value, tuple | list) else (value,)
    text = vec(value, places) if entries is value else num(value, places)
    return f"{'=' if all(fits(entry, places) for entry in entries) else '≈'}\u00a0{text}"


def percent(proportion: Fraction, places: int = 0) -> str:
    return f"{num(rounded(proportion * 100, places))}%"


def paren(value: Fraction, places: int | None = None) -> str:
    """In brackets if negative: 3 × (−2)."""
    text = num(value, places)
    return f"({text})" if text.startswith("−") else text


def signed(value: Fraction, places: int | None = None) -> str:
    """As the next term of a sum: `+ 2` or `− 2`."""
    return f"{'−' if value < 0 else '+'} {num(abs(value), places)}"


def vec(values: Iterable[Any], places: int | None = None) -> str:
    return f"({num(tuple(values), places)})"


def sum_of(terms: Iterable[Fraction], places: int | None = None) -> str:
    """3 − 2 + 1"""
    first, *rest = terms
    return " ".join([num(first, places), *[signed(term, places) for term in rest]])


def products_of(left: Iterable[Fraction], right: Iterable[Fraction], places: int | None = None) -> str:
    """3 × 2 + 1 × (−2)"""
    pairs = zip(left, right, strict=True)
    return " + ".join([f"{paren(a, places)}\u00a0×\u00a0{paren(b, places)}" for a, b in pairs])


def sub(index: object) -> str:
    """Digits as subscript characters, which lay out much faster than <sub>."""
    return str(index).translate(_SUBSCRIPTS)
