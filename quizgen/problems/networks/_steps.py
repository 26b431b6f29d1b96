"""Steps that every network problem shares."""

from collections.abc import Callable, Mapping
from typing import Literal, TypeAlias

from quizgen.core import maths
from quizgen.core.exact import Fraction, Matrix, Vector
from quizgen.core.maths import dot, relu, total, transposed
from quizgen.solver.work import Work

Activation: TypeAlias = Literal["none", "relu", "sigmoid"]
ACTIVATIONS: Mapping[str, Callable[[Fraction], Fraction]] = {
    "none": lambda z: z,
    "relu": relu,
    "sigmoid": maths.sigmoid,
    "tanh": maths.tanh,
}


def unsigned_dot(left: Vector, right: Vector) -> Fraction:
    """The dot product with its first negative product added as a positive one."""
    terms = maths.products(left, right)
    return total(terms) - 2 * next((term for term in terms if term < 0), 0)


def weighted_sum(work: Work, weights: Vector, bias: Fraction, inputs: Vector) -> Fraction:
    """One neuron's z, as the step `sum`."""
    terms = work.note(maths.products(weights, inputs))
    work.show(terms=(*terms, bias))
    return work.step("sum", total(terms) + bias, mistakes={"forgot-bias": lambda: total(terms)})


def dense_sums(work: Work, weights: Matrix, biases: Vector, inputs: Vector) -> Vector:
    """A dense layer's z for each node, as the step `sums`. weights[i][j] runs from input i to node j."""

    def sums(columns: Matrix, multiply: Callable[[Vector, Vector], Fraction] = dot) -> Vector:
        return tuple(multiply(column, inputs) + bias for column, bias in zip(columns, biases, strict=True))

    def misread() -> Matrix:
        """Each node takes the next weights in the table, as if wᵢⱼ ran from input j to node i."""
        listed = [weight for row in weights for weight in row]
        return tuple(tuple(listed[start : start + len(inputs)]) for start in range(0, len(listed), len(inputs)))

    columns = transposed(weights)
    work.show(columns=columns, inputs=inputs)
    return work.step(
        "sums",
        sums(columns, work.dot),
        mistakes={
            "forgot-bias": lambda: tuple(dot(column, inputs) for column in columns),
            "weights-transposed": lambda: sums(misread()),
            "dropped-sign": lambda: sums(columns, unsigned_dot),
        },
    )


def hinge_loss(work: Work, prediction: Fraction, target: Fraction) -> Fraction:
    """The part `loss`."""
    margin = 1 - target * prediction
    work.show(margin=margin, prediction=prediction)
    mistakes = {"no-max": lambda: margin, "added-product": lambda: relu(1 + target * prediction)}
    if target != 1:  # there t − y is 1 − t·y
        mistakes["subtracted-output"] = lambda: target - prediction
    return work.part("loss", relu(margin), mistakes=mistakes)
