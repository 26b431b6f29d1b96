from quizgen.core.maths import total
from quizgen.core.rng import Rng
from quizgen.problems.trees._splits import SplitTable, split_rows
from quizgen.problems.trees._steps import best_split, spread, weighted_sd
from quizgen.problems.trees._tables import draw_table, unit_of
from quizgen.solver.problem import BaseOptions, Problem
from quizgen.solver.work import Work


class SdSplit(Problem[SplitTable, BaseOptions]):
    """A target's mean and SD, each split's weighted SD, and the best split. When easy, the groups' SDs are given."""

    name = "sd-split"
    title = "Splitting by standard deviation"

    def draw(self, rng: Rng, o: BaseOptions) -> SplitTable:
        return draw_table(rng, *o.by_difficulty((5, 2), (5, 2), (6, 3)))

    def solve(self, g: SplitTable, o: BaseOptions, work: Work) -> None:
        target, unit = g.table[g.target], unit_of(g.setting)
        if any(isinstance(value, str) for value in target):
            raise ValueError(f"the target column {g.target!r} must hold numbers")
        splits = [split_rows(g.table, split) for split in g.splits]
        work.state(splits=splits, unit=unit)
        centre = work.part("mean", work.mean(target), unit=unit, mistakes={"sum-not-mean": lambda: total(target)})
        sd, mistakes = spread(work, target, centre)
        work.part("sd", sd, places=2, unit=unit, mistakes=mistakes)
        scores = [
            weighted_sd(work.scope(f"split{number}"), target, split, told=o.difficulty == "easy", unit=unit)
            for number, split in enumerate(splits, 1)
        ]
        if len(splits) > 1:
            best, second = sorted(scores)[:2]
            work.prefer(10 * best < 9 * second, "the best split is not clearly best")
            best_split(work, splits, scores)
