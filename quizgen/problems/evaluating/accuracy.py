from quizgen.core.rng import Rng
from quizgen.problems.evaluating._steps import Confusion, accuracy
from quizgen.solver.problem import BaseOptions, Problem
from quizgen.solver.work import Work

SETTINGS = ("cats", "spam", "fruit", "birds", "rain")


class Accuracy(Problem[Confusion, BaseOptions]):
    """Accuracy from a confusion matrix. When hard, one count must be found from the total."""

    name = "accuracy"
    title = "Accuracy"

    def draw(self, rng: Rng, o: BaseOptions) -> Confusion:
        right, wrong = o.by_difficulty(((4, 24), (1, 12)), ((11, 48), (2, 19)), ((35, 190), (8, 75)))
        (tp, tn), (fn, fp) = rng.vector(2, *right), rng.vector(2, *wrong)
        if o.difficulty == "easy":  # out of 50, so that no long division is needed
            tn = abs(50 - tp - fn - fp)
        return Confusion(tp, fn, fp, tn, rng.pick(SETTINGS))

    def solve(self, g: Confusion, o: BaseOptions, work: Work) -> None:
        work.tell("total", g.tp + g.fn + g.fp + g.tn)
        work.prefer(g.tp + g.tn > g.fn + g.fp)
        accuracy(work, g.tp, g.fn, g.fp, g.tn)
