"""Steps that measure how spread out a target is."""

from collections.abc import Sequence

from quizgen.core.exact import ZERO, Fraction, Vector
from quizgen.core.maths import mean, positions_of, sqrt, total
from quizgen.problems.trees._splits import Split
from quizgen.solver.work import Mistakes, Work


def mean_part(work: Work, values: Vector) -> Fraction:
    """The part `mean`."""
    mistakes = {"sum-not-mean": lambda: total(values), "midway-not-mean": lambda: (min(values) + max(values)) / 2}
    return work.part("mean", work.mean(values), mistakes=mistakes)


def spread(work: Work, values: Vector, centre: Fraction, *, sample: bool = False) -> tuple[Fraction, Mistakes]:
    """The SD about `centre` and its mistakes, for the caller to record. It divides by n, or by n − 1 for a `sample`."""
    squares, summed = work.squared_gaps(values, centre)
    work.show(values=values, squares=squares, total=summed)
    if sample:
        mistakes = {"divided-by-n": lambda: summed / len(values)}
    else:  # students who divide by n − 1 still call a single value's spread 0
        mistakes = {"n-minus-1": lambda: summed / (len(values) - 1) if len(values) > 1 else ZERO}
    count = len(values) - 1 if sample else len(values)
    variance = work.step("variance", work.variance(summed, count), mistakes=mistakes)
    return sqrt(variance), {"variance-not-sd": lambda: variance}


def weighted_sd(work: Work, target: Vector, split: Split, *, told: bool = False, unit: str = "") -> Fraction:
    """The part `weighted_sd`. With `told`, the question prints each group's SD."""
    sds = []
    for number, rows in enumerate(split.groups.values(), 1):
        group, values = work.scope(f"group{number}"), tuple([target[row] for row in rows])
        if told:
            centre = mean(values)
            sds.append(group.tell("sd", sqrt(mean([(value - centre) ** 2 for value in values]))))
        else:
            sd, mistakes = spread(group, values, group.step("mean", work.mean(values)))
            sds.append(group.step("sd", sd, mistakes=mistakes))
    shares = work.note(tuple([Fraction(len(rows), len(target)) for rows in split.groups.values()]))
    work.show(sds=sds)
    mistakes = {"not-weighted": lambda: mean(sds)}
    return work.part("weighted_sd", work.dot(shares, sds), places=2, unit=unit, mistakes=mistakes)


def best_split(work: Work, splits: Sequence[Split], scores: Sequence[Fraction]) -> int:
    """The part `best`: the split with the lowest score."""
    return work.choose(
        "best",
        [split.text for split in splits],
        positions_of(min(scores), scores),
        mistakes={"larger-chosen": lambda: positions_of(max(scores), scores)},
    )
