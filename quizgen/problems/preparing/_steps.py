"""The steps of a multi-class network: scaling its inputs, softmax, the loss and a step downhill."""

from collections.abc import Callable
from functools import partial
from math import ceil
from operator import sub

from quizgen.core.exact import ONE, Fraction, Matrix, Vector
from quizgen.core.maths import DIGITS, exp, log, relu, sigmoid, total
from quizgen.solver.work import Mistakes, Work

MAX_LOGIT = 50


def min_max(values: Vector, lows: Vector, highs: Vector) -> tuple[Vector, dict[str, Callable[[], Vector]]]:
    """Each value on a scale from 0 at its low to 1 at its high, and the mistakes, for the caller to record."""
    rows = list(zip(values, lows, highs, strict=True))
    return tuple((x - low) / (high - low) for x, low, high in rows), {
        "divided-by-max": lambda: tuple((x - low) / high for x, low, high in rows),
        "min-not-subtracted": lambda: tuple(x / (high - low) for x, low, high in rows),
        "share-of-max": lambda: tuple(x / high for x, _, high in rows),
    }


def softmax(work: Work, logits: Vector) -> Vector:
    """The part `probabilities`."""
    # Powers of e far below 1 are written to more places, or nothing would be left of them.
    places = 2 + min(ceil(relu(-max(logits)) / 2), DIGITS)
    shift = max(logits) if work.goes_by("largest logit subtracted") else 0
    powers = work.step(
        "powers", tuple([exp(z - shift) for z in logits]), places=places, mistakes={"no-exponential": lambda: logits}
    )
    summed = work.note(total(powers))
    work.show(total=summed, places=places + 2)
    mistakes = {"not-normalized": lambda: powers, "sigmoid-of-each": lambda: tuple(map(sigmoid, logits))}
    shares = work.divide_each(powers, summed)
    return work.part("probabilities", shares, places=2, mistakes=mistakes)


def cross_entropies(rows: Matrix, labels: tuple[int, ...]) -> tuple[Vector, dict[str, Callable[[], Vector]]]:
    """Each example's loss, and the mistakes, for the caller to record."""
    losses = tuple(-log(row[label]) for row, label in zip(rows, labels, strict=True))
    return losses, {
        "log-base-10": lambda: tuple(loss / log(Fraction(10)) for loss in losses),
        "forgot-minus": lambda: tuple(-loss for loss in losses),
        "largest-probability": lambda: tuple(-log(max(row)) for row in rows),
        "every-class-counted": lambda: tuple(-total(map(log, row)) for row in rows),
    }


def cross_entropy(work: Work, probabilities: Vector, label: int) -> Fraction:
    """The part `loss`, for one example."""
    (loss,), slips = cross_entropies((probabilities,), (label,))
    mistakes = {name: partial(_only, slip) for name, slip in slips.items()}
    return work.part("loss", loss, places=2, mistakes=mistakes)


def _only(values: Callable[[], Vector]) -> Fraction:
    return values()[0]


def gradients_of(error: Fraction, inputs: Vector, weights: Vector) -> tuple[Vector, Mistakes]:
    """(ŷ − y) × a for each weight, and the mistakes, for the caller to record."""
    return tuple(error * value for value in inputs), {
        "input-left-out": lambda: (error,) * len(inputs),
        "times-the-weight": lambda: tuple(error * weight for weight in weights),
    }


def step_places(rate: Fraction) -> int:
    """Enough decimal places to show a step: two, and one more for each zero after the rate's point."""
    return next((places for places in range(2, 8) if rate * 10 ** (places - 1) >= 1), 8)


def descend(work: Work, weights: Vector, gradients: Vector, rate: Fraction, places: int | None) -> Vector:
    """The part `new_weights`."""

    def moved(by: Fraction) -> Vector:
        return tuple(weight - by * gradient for weight, gradient in zip(weights, gradients, strict=True))

    mistakes = {"stepped-uphill": lambda: moved(-rate), "rate-left-out": lambda: moved(ONE)}
    moves = work.note(tuple([rate * gradient for gradient in gradients]))
    return work.part("new_weights", tuple(map(sub, weights, moves)), places=places, exact_to=6, mistakes=mistakes)
