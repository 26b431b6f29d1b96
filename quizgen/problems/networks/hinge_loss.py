from quizgen.core.exact import ZERO, Fraction, Vector
from quizgen.core.maths import relu
from quizgen.core.rng import Rng
from quizgen.core.schema import Model
from quizgen.problems.networks._steps import hinge_loss, weighted_sum
from quizgen.solver.problem import BaseOptions, Problem
from quizgen.solver.work import Work


class Options(BaseOptions, frozen=True):
    unit_targets: bool = False  # only +1 and −1, as in textbooks


class Given(Model, frozen=True):
    target: Fraction
    prediction: Fraction | None = None
    weights: Vector = ()
    input: Vector = ()
    bias: Fraction = ZERO
    setting: str = ""

    def __post_init__(self) -> None:
        if not self.target:
            raise ValueError("the hinge loss needs a target that is not zero")
        if (self.prediction is None) != bool(self.weights or self.input or self.bias):
            raise ValueError("it needs either 'prediction', or 'weights', 'bias' and 'input'. Give one of the two")
        if self.prediction is None and not 0 < len(self.weights) == len(self.input) <= 12:
            raise ValueError("'weights' and 'input' must be equally long, with 1 to 12 numbers")


class HingeLoss(Problem[Given, Options]):
    """One neuron with ReLU, then its hinge loss. When easy, the output is given."""

    name = "hinge-loss"
    title = "Hinge loss"
    occasional = ("skipped-relu", "no-max", "added-product", "forgot-bias")

    def weighted_cases(self, o: Options) -> dict[str, int]:
        return {"dead-relu": 0 if o.difficulty == "easy" else 3, "zero-loss": 3, "positive-loss": 14}

    def draw(self, rng: Rng, o: Options) -> Given:
        setting = rng.pick(("spam", "photo", "review", "music"))
        target = rng.number(*((-1, 1) if o.unit_targets else (-4, 4)), nonzero=True)
        if o.difficulty == "easy":
            return Given(target, prediction=rng.number(-9, 9, nonzero=True), setting=setting)
        size, over = o.by_difficulty((0, 1), (2, 1), (4, 2))
        weights = rng.vector(size, -4 * over, 4 * over, over=over, nonzero=True)
        return Given(
            target, None, weights, rng.vector(size, -3, 4, nonzero=True), rng.number(-4, 4, nonzero=True), setting
        )

    def solve(self, g: Given, o: Options, work: Work) -> None:
        y = g.prediction
        if y is None:
            z = weighted_sum(work, g.weights, g.bias, g.input)
            work.prefer(z != 0 and abs(z) <= 15)
            y = work.part("output", relu(z), mistakes={"skipped-relu": lambda: z})
        loss = hinge_loss(work, y, g.target)
        if y == 0:
            work.case("dead-relu")
        else:
            work.case("positive-loss" if loss else "zero-loss")
