"""Made-up tables to grow a tree on."""

from typing import NamedTuple

from quizgen.core.exact import Fraction
from quizgen.core.rng import Rng
from quizgen.problems.trees._splits import Cell, SplitTable


class Setting(NamedTuple):
    count: str  # a column of small whole numbers
    counts: tuple[int, int]
    flags: tuple[str, str]  # yes-or-no columns
    target: str
    targets: tuple[int, int, int]  # from, to, and what they are multiplied by
    unit: str


SETTINGS = {
    "houses": Setting("bedrooms", (1, 5), ("yard", "garage"), "price", (8, 24, 10), "thousands of dollars"),
    "bikes": Setting("gears", (1, 7), ("new", "basket"), "price", (4, 20, 10), "dollars"),
    "dogs": Setting("age", (1, 6), ("long legs", "thick coat"), "mass", (4, 22, 1), "kilograms"),
    "trips": Setting("stops", (1, 6), ("rain", "rush hour"), "time", (8, 26, 1), "minutes"),
}


def unit_of(setting: str) -> str:
    return SETTINGS[setting].unit if setting in SETTINGS else ""


def draw_table(rng: Rng, rows: int, splits: int) -> SplitTable:
    """Each split has groups of two or more, of unequal size, and the target's mean is a round number."""
    name = rng.pick(list(SETTINGS))
    setting = SETTINGS[name]
    low, high, scale = setting.targets
    values = list(rng.sample(range(low, high + 1), rows))
    values[values.index(max(values))] += -sum(values) % rows
    sizes = [size for size in range(2, rows - 1) if 2 * size != rows]

    def sides() -> tuple[bool, ...]:
        size = rng.pick(sizes)
        return rng.shuffled([row < size for row in range(rows)])

    least, most = setting.counts
    bound = rng.integer(least + 2, most - 1)
    table: dict[str, tuple[Cell, ...]] = {
        setting.count: tuple(rng.number(least, bound - 1) if below else rng.number(bound, most) for below in sides())
    }
    table |= {flag: tuple("yes" if side else "no" for side in sides()) for flag in setting.flags[: splits - 1]}
    table[setting.target] = tuple(Fraction(value * scale) for value in values)
    return SplitTable(
        table, setting.target, rng.shuffled([f"{setting.count} < {bound}", *setting.flags][:splits]), name
    )
