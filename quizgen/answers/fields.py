"""A field is one answer box: what it asks, its key, and the answers that named mistakes give."""

from typing import TypeAlias

from msgspec import Struct

from quizgen.core.exact import HALF, DecimalMark, Fraction, Vector, decimal_text, fits, rounded, truncated

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


class _Field(Struct, kw_only=True, frozen=True, omit_defaults=True, tag_field="kind", gc=False):
    part: str  # its name in the solver
    id: str = ""  # Q3a
    ask: str = ""  # HTML: what to find
    how: str = ""  # plain text: how to write it down


class NumberField(_Field, kw_only=True, frozen=True, tag="number"):
    """A number, list or grid. Values are flat, row by row; with `percent` they are proportions."""

    key: Vector
    low: Vector  # each entry is right from low to high, both included
    high: Vector
    shape: tuple[int, ...] = ()  # (), (length,) or (rows, columns)
    places: int | None = None  # as asked, so in percent where that is asked; None is exact
    percent: bool = False
    unit: str = ""
    mistakes: dict[str, Vector] = {}

    @property
    def value_places(self) -> int | None:
        """The places asked, counted in the key's own scale."""
        return None if self.places is None else self.places + 2 * self.percent

    def accepts(self, values: Vector) -> bool:
        return len(values) == len(self.key) and all(
            low <= value <= high for low, value, high in zip(self.low, values, self.high, strict=True)
        )

    def slack(self, index: int, target: Fraction) -> Fraction:
        """How far from `target` (a mistake's value, say) an entry may be and still have been worked that way."""
        index = min(index, len(self.key) - 1)
        allowed = max(self.high[index] - self.key[index], self.key[index] - self.low[index])
        places = 2 + 2 * self.percent
        return allowed if allowed or fits(target, places) else HALF / 10**places

    def matches(self, values: Vector, target: Vector) -> bool:
        """Whether `values` would be right if `target` were the key."""
        return len(values) == len(target) and all(
            value == aim or abs(value - aim) <= self.slack(index, aim)
            for index, (value, aim) in enumerate(zip(values, target, strict=True))
        )

    def is_rough(self, value: Fraction, target: Fraction) -> bool:
        """Whether `value` is `target` cut off, or rounded to fewer places, with at least two significant digits."""
        asked = self.value_places
        if asked is None:
            return False
        return any(
            abs(value) * 10**places >= 10 and (value == rounded(target, places) or value == truncated(target, places))
            for places in range(asked + 1)
        )

    def as_asked(self, values: Vector) -> Vector:
        """Rounded as a student would write them."""
        places = self.value_places
        if places is None:
            places = 2 + 2 * self.percent
            return values if values == self.key else tuple(v if fits(v, 6) else rounded(v, places) for v in values)
        return tuple(rounded(value, places) for value in values)

    def text(self, values: Vector, decimal: DecimalMark = "point") -> str:
        """As a student would type them."""
        scale, sign = (100, "%") if self.percent else (1, "")
        entries = [decimal_text(value * scale, self.places) + sign for value in self.as_asked(values)]
        return ", ".join(entries) if decimal == "point" else "; ".join(entries).replace(".", ",")

    def key_text(self, decimal: DecimalMark = "point") -> str:
        return self.text(self.key, decimal)


class ChoiceField(_Field, kw_only=True, frozen=True, tag="choice"):
    """Options in the order printed. With several `right`, all are needed if `select_all`, and else any one will do."""

    options: tuple[str, ...]  # plain text
    right: tuple[int, ...]
    select_all: bool = False
    markup: tuple[str, ...] = ()  # the options as HTML, where plain text does not do them justice
    calculated: bool = False  # the options are values of a calculation that was asked as a choice
    mistakes: dict[str, tuple[int, ...]] = {}

    def accepts(self, chosen: tuple[int, ...]) -> bool:
        return set(chosen) == set(self.right) if self.select_all else bool(chosen) and set(chosen) <= set(self.right)

    def text(self, chosen: tuple[int, ...], decimal: DecimalMark = "point") -> str:
        return "; ".join(self.options[index] for index in (chosen if self.select_all else chosen[:1]))

    def key_text(self, decimal: DecimalMark = "point") -> str:
        return self.text(self.right)


class WordField(_Field, kw_only=True, frozen=True, tag="word"):
    accepted: tuple[str, ...]
    mistakes: dict[str, tuple[str, ...]] = {}
    exact: bool = False  # no leniency

    def key_text(self, decimal: DecimalMark = "point") -> str:
        return self.accepted[0]


class OpenField(_Field, kw_only=True, frozen=True, tag="open"):
    """Graded by the instructor."""

    sample: str = ""

    def key_text(self, decimal: DecimalMark = "point") -> str:
        return self.sample


Field: TypeAlias = NumberField | ChoiceField | WordField | OpenField
