"""Restates a calculation as a choice in which nothing but the working tells the right option."""

from collections.abc import Callable, Iterator
from itertools import count

from quizgen.core.exact import Fraction, Vector, places_of
from quizgen.core.fields import ChoiceField, DecimalMark, NumberField
from quizgen.core.rng import Rng

OPTIONS = 4
_TRIES_IN_RANGE = 60


def as_choice(field: NumberField, rng: Rng, decimal: DecimalMark = "point") -> ChoiceField:
    """The key's rank in size is picked first. Mistakes fill the ranks on each side, then plausible values."""
    key = field.as_asked(field.key)
    mistakes = {name: field.as_asked(values) for name, values in field.mistakes.items()}
    named = [values for values in rng.shuffled(mistakes.values()) if len(values) == len(key)]
    smaller = rng.below(OPTIONS)
    chosen = [key]

    def fill(wanted: int, is_on_side: Callable[[Vector], bool], direction: int) -> None:
        full = len(chosen) + wanted
        candidates = _candidates(field, named, chosen, rng, direction)
        while len(chosen) < full:
            values = next(candidates)
            if is_on_side(values) and values not in chosen and not _could_be_right(field, values):
                chosen.append(values)

    fill(smaller, key.__gt__, -1)
    fill(OPTIONS - 1 - smaller, key.__lt__, 1)
    options = rng.shuffled(chosen)
    return ChoiceField(
        part=field.part,
        options=tuple(_option_text(field, values, decimal) for values in options),
        right=(options.index(key),),
        calculated=True,
        mistakes={name: (options.index(values),) for name, values in mistakes.items() if values in chosen[1:]},
    )


def _option_text(field: NumberField, values: Vector, decimal: DecimalMark) -> str:
    return " ".join(filter(None, (field.text(values, decimal).replace("-", "−"), field.unit)))


def _could_be_right(field: NumberField, values: Vector) -> bool:
    return all(
        low <= value <= high or field.is_rough(value, key)
        for low, value, high, key in zip(field.low, values, field.high, field.key, strict=True)
    )


def _candidates(
    field: NumberField, named: list[Vector], chosen: list[Vector], rng: Rng, direction: int
) -> Iterator[Vector]:
    """The mistakes, then slips in any option so far, so that the key is not the one that the others cluster round."""
    yield from named
    key = chosen[0]
    unit = Fraction(1, 10 ** max(places_of(entry) or 0 for entry in key))
    known = [entry for values in (key, *named) for entry in values]
    is_signed, is_share = min(known) < 0, field.percent or (max(known) <= 1 and unit < 1)
    for attempt in count():
        values = list(rng.pick(chosen))
        for index in rng.sample(range(len(values)), rng.integer(1, len(values))):
            reach = max(4, int(abs(values[index]) / unit * Fraction(2, 5))) + attempt // _TRIES_IN_RANGE
            values[index] += unit * rng.integer(1, reach) * (direction if len(values) == 1 else rng.pick((-1, 1)))
        is_in_range = (is_signed or min(values) >= 0) and not (is_share and max(values) > 1)
        if is_in_range or attempt > _TRIES_IN_RANGE:
            yield tuple(values)
