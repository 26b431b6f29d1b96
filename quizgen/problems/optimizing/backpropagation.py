from quizgen.core.exact import ZERO, Fraction, Matrix, Vector, fits
from quizgen.core.maths import EXACT, Pencil, dot, products, relu, transposed
from quizgen.core.rng import Rng
from quizgen.core.schema import Grid, Model
from quizgen.solver.problem import BaseOptions, Problem
from quizgen.solver.work import Work


class Given(Model, frozen=True):
    input: Vector
    weights: Grid  # weights[i][j] runs from input i to hidden node j
    biases: Vector  # one for each hidden node
    output_weights: Vector  # one from each hidden node
    target: Fraction
    output_bias: Fraction = ZERO
    setting: str = ""

    def __post_init__(self) -> None:
        inputs, nodes = len(self.input), len(self.biases)
        if not (0 < inputs <= 4 and 0 < nodes == len(self.output_weights) <= 4):
            raise ValueError("the layers do not fit. Give 1 to 4 inputs, 1 to 4 'biases' and as many 'output_weights'")
        if (len(self.weights), len(self.weights[0])) != (inputs, nodes):
            raise ValueError(f"'weights' does not fit. Give it {inputs} rows (one per input) of {nodes} numbers")


class Backpropagation(Problem[Given, BaseOptions]):
    """A forward pass through two layers, then the gradient of every weight."""

    name = "backpropagation"
    title = "Backpropagation"
    occasional = ("skipped-relu", "through-dead-node")

    def draw(self, rng: Rng, o: BaseOptions) -> Given:
        size, nodes, dead = o.by_difficulty((1, 1, 0), (2, 2, rng.below(2)), (2, 3, 1))
        inputs = rng.shuffled((rng.number(2, 3), rng.number(-2, 2, nonzero=True))[:size])
        columns: list[Vector] = []
        for sign in rng.shuffled([-1] * dead + [1] * (nodes - dead)):
            column = rng.vector(size + 1, -3, 3, nonzero=True)  # a node's weights, then its bias
            columns.append(column if sign * dot(column, (*inputs, Fraction(1))) > 0 else tuple(-w for w in column))
        *weights, biases = transposed(tuple(columns))
        outer, bias = rng.vector(nodes, -3, 3, nonzero=True), rng.number(-3, 3, nonzero=True)
        y = dot(outer, map(relu, _sums(tuple(weights), biases, inputs))) + bias
        target = y + rng.pick((-4, -3, -2, 2, 3, 4))
        return Given(
            inputs, Grid(weights), biases, outer, target, bias, rng.pick(("robot", "plant", "game", "weather"))
        )

    def solve(self, g: Given, o: BaseOptions, work: Work) -> None:
        sums = _sums(g.weights, g.biases, g.input, work)
        work.prefer(all(0 < abs(z) <= 9 for z in sums) and abs(g.target) <= 20)
        unbiased = {"forgot-bias": lambda: _sums(g.weights, (ZERO,) * len(sums), g.input)}
        sums = work.step("sums", sums, places=12, mistakes=unbiased)
        hidden = work.step("hidden", tuple(map(relu, sums)), places=12, mistakes={"skipped-relu": lambda: sums})
        weighted = work.dot(g.output_weights, hidden)
        y = weighted + g.output_bias
        places = None if fits(y, 2) else 4  # gradients are small, and two places would hide them
        y = work.part("output", y, places=places, mistakes={"forgot-bias": lambda: weighted})
        slips = {"error-reversed": lambda: g.target - y, "half-ignored": lambda: 2 * (y - g.target)}
        error = work.step("error", y - g.target, places=12, mistakes=slips)
        passed = tuple(error * weight for weight in g.output_weights)
        outer = tuple(error * value for value in hidden)
        work.part("output_gradients", outer, places=places, exact_to=6, mistakes={"times-the-weight": lambda: passed})
        slopes = tuple(Fraction(z > 0) for z in sums)
        deltas = work.step(
            "deltas",
            products(passed, slopes),
            places=12,
            mistakes={
                "output-weight-left-out": lambda: [error * slope for slope in slopes],
                "through-dead-node": lambda: passed,
            },
        )
        work.show(columns=transposed(g.weights), inputs=g.input, slopes=slopes)
        work.part(
            "hidden_gradients",
            tuple(tuple(value * delta for delta in deltas) for value in g.input),
            places=places,
            exact_to=6,
            mistakes={"input-left-out": lambda: [deltas] * len(g.input)},
        )


def _sums(weights: Matrix, biases: Vector, inputs: Vector, pencil: Pencil = EXACT) -> Vector:
    nodes = zip(transposed(weights), biases, strict=True)
    return tuple([pencil.dot(column, inputs) + bias for column, bias in nodes])
