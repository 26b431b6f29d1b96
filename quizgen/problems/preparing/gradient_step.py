from quizgen.core.exact import ONE, Fraction, Vector, fits, places_of
from quizgen.core.maths import positions_of
from quizgen.core.rng import Rng
from quizgen.core.schema import Model
from quizgen.problems.preparing._steps import descend, gradients_of
from quizgen.solver.problem import BaseOptions, Problem
from quizgen.solver.work import Work

UNSCALED = {"fruit": (8, 18), "spam": (4, 16), "dog": (3, 9), "song": (7, 15)}  # by setting, in tens


class Given(Model, frozen=True):
    inputs: Vector
    weights: Vector
    prediction: Fraction
    target: Fraction
    rate: Fraction
    setting: str = ""

    def __post_init__(self) -> None:
        if not 0 < len(self.inputs) == len(self.weights) <= 8:
            raise ValueError("'inputs' and 'weights' must be equally long, with 1 to 8 numbers")
        if self.rate <= 0:
            raise ValueError("the learning rate must be above 0. Change 'rate'")


class GradientStep(Problem[Given, BaseOptions]):
    """One step of gradient descent at an output node, where an unscaled input moves its weight most."""

    name = "gradient-step"
    title = "One gradient step"
    occasional = ("largest-weight",)

    def draw(self, rng: Rng, o: BaseOptions) -> Given:
        count, lowest, rates = o.by_difficulty((2, 1, (10,)), (3, 1, (10, 20)), (4, -9, (2, 5)))
        setting = rng.pick(list(UNSCALED))
        scaled = rng.vector(count - 1, lowest, 9, over=10, nonzero=True)
        inputs = rng.shuffled((*scaled, 10 * rng.number(*UNSCALED[setting])))
        weights = rng.vector(count, o.by_difficulty(1, -9, -9), 9, over=10, nonzero=True)
        rate = Fraction(rng.pick(rates), 100)
        return Given(inputs, weights, rng.number(1, 9, over=10), rng.number(0, 1), rate, setting)

    def solve(self, g: Given, o: BaseOptions, work: Work) -> None:
        gap = g.prediction - g.target
        # A step is small, so numbers that do not come out short are asked to enough places to show it.
        places = None if all(fits(gap * value, 2) for value in (ONE, *g.inputs)) else 4
        mistakes = {"error-reversed": lambda: -gap, "error-squared": lambda: gap * gap}
        error = work.part("error", gap, places=places, mistakes=mistakes)
        gradients, slips = gradients_of(error, g.inputs, g.weights)
        gradients = work.part("gradients", gradients, places=places, mistakes=slips)
        descend(work, g.weights, gradients, g.rate, max(places or 0, 2 + (places_of(g.rate, 6) or 2)))
        sizes, weights = list(map(abs, g.inputs)), list(map(abs, g.weights))
        work.state(unscaled=sizes.index(max(sizes)))
        if len(sizes) > 1:
            names = [f"input {number}" for number in range(1, len(sizes) + 1)]
            slips = {"largest-weight": lambda: weights.index(max(weights))}
            work.choose("needs_scaling", names, positions_of(max(sizes), sizes), mistakes=slips)
