from quizgen.core.exact import Matrix, Vector
from quizgen.core.maths import transposed
from quizgen.core.rng import Rng
from quizgen.core.schema import Model
from quizgen.problems.networks._steps import ACTIVATIONS, Activation, dense_sums
from quizgen.solver.problem import BaseOptions, Problem
from quizgen.solver.work import Work


class Options(BaseOptions, frozen=True):
    activation: Activation = "none"  # applied at every layer


class Given(Model, frozen=True):
    weights: Matrix  # weights[i][j] runs from input i to node j
    biases: Vector
    input: Vector
    weights2: Matrix = ()  # a second layer
    biases2: Vector = ()
    setting: str = ""

    def __post_init__(self) -> None:
        layers = [("", self.weights, len(self.input), len(self.biases))]
        if self.weights2 or self.biases2:
            layers.append(("2", self.weights2, len(self.biases), len(self.biases2)))
        for mark, weights, inputs, nodes in layers:
            if not (0 < inputs <= 8 and 0 < nodes <= 8):
                raise ValueError("each layer needs 1 to 8 inputs and 1 to 8 biases")
            if [len(row) for row in weights] != [nodes] * inputs:
                raise ValueError(
                    f"'weights{mark}' does not fit {inputs} inputs and {nodes} biases. "
                    f"Give it {inputs} rows (one per input) of {nodes} numbers (one per node)"
                )


class ForwardPass(Problem[Given, Options]):
    """A dense layer's output, from a diagram and a table of weights. Two layers when hard."""

    name = "forward-pass"
    title = "Forward pass"

    def draw(self, rng: Rng, o: Options) -> Given:
        nodes, reach = o.by_difficulty(2, 3, 3), 2 if o.activation == "sigmoid" else 3

        def layer(inputs: int, outputs: int) -> tuple[Matrix, Vector]:
            return rng.matrix(inputs, outputs, -reach, reach, nonzero=True), rng.vector(outputs, -reach, reach + 1)

        first, inputs = layer(2, nodes), rng.vector(2, 1 - reach, reach, nonzero=True)
        second = layer(nodes, 2) if o.difficulty == "hard" else ((), ())
        return Given(*first, inputs, *second, setting=rng.pick(("robot", "plant", "game", "weather")))

    def solve(self, g: Given, o: Options, work: Work) -> None:
        values = g.input
        if g.weights2:
            values = self._layer(work, "hidden", g.weights, g.biases, values, o)
        self._layer(work, "output", g.weights2 or g.weights, g.biases2 or g.biases, values, o)

    def _layer(self, work: Work, name: str, weights: Matrix, biases: Vector, inputs: Vector, o: Options) -> Vector:
        sums = dense_sums(work.scope(f"{name}_layer"), weights, biases, inputs)
        work.prefer(len(set(transposed(weights))) == len(biases), "two nodes have the same weights")
        outputs = tuple(map(work.sigmoid if o.activation == "sigmoid" else ACTIVATIONS[o.activation], sums))
        work.prefer(max(map(abs, sums)) <= (4 if o.activation == "sigmoid" else 40))
        work.prefer(len(set(outputs)) > 1 and (name == "output" or outputs.count(0) < 2))
        skipped = {"skipped-activation": lambda: sums} if o.activation != "none" else {}
        return work.part(name, outputs, mistakes=skipped, places=2 if o.activation == "sigmoid" else None)
