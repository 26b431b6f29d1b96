"""Lets a plugin calculate with Python's own `Fraction`, though quizgen uses gmpy2's quicker one.

The two differ where a plugin's author would not look: gmpy2's turns into a float when raised to a fraction, even a
whole one, and the `statistics` module fails on it. So numbers are changed over on the way in and on the way out.
"""

from collections.abc import Callable
from functools import wraps
from numbers import Integral, Rational
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from quizgen.core import exact
from quizgen.core.rng import Rng
from quizgen.solver.work import Work

Fraction = exact.PluginFraction  # plugins know it as `quizgen.Fraction`


def in_our_numbers(data: Any) -> Any:
    return _converted(data, exact.Fraction)


def with_standard_numbers(method: Callable[..., Any]) -> Callable[..., Any]:
    """For a plugin's `draw` and `solve`."""

    @wraps(method)
    def called(self: Any, *given: Any, **named: Any) -> Any:
        return in_our_numbers(method(self, *_for_plugin(given), **_for_plugin(named)))

    return called


class _Interpreter:
    """Stands in for a `Work` or an `Rng`."""

    def __init__(self, target: Work | Rng) -> None:
        self._target = target

    def __getattr__(self, name: str) -> Callable[..., Any]:
        method = getattr(self._target, name)
        return lambda *given, **named: _for_plugin(method(*in_our_numbers(given), **in_our_numbers(named)))


def _for_plugin(data: Any) -> Any:
    return _converted(data, Fraction)


def _converted(data: Any, kind: Callable[[int, int], Any]) -> Any:
    if isinstance(data, Work | Rng):
        return _Interpreter(data)
    if isinstance(data, Rational) and not isinstance(data, int):
        return int(data) if isinstance(data, Integral) else kind(int(data.numerator), int(data.denominator))
    if isinstance(data, tuple | list):
        entries = [_converted(entry, kind) for entry in data]
        return getattr(data, "_make", type(data))(entries)  # a named tuple is made from a list by `_make`
    if type(data) is dict:
        return {name: _converted(entry, kind) for name, entry in data.items()}
    return replace(data, **_converted(asdict(data), kind)) if isinstance(data, Struct) else data
