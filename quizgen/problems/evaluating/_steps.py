"""Steps that score a model, and the small classifier that several types score."""

from quizgen.core.exact import Fraction, Vector
from quizgen.core.maths import mean, sqrt, total
from quizgen.core.rng import Rng
from quizgen.core.schema import Model
from quizgen.solver.work import Work

NEURON_SETTINGS = ("spam", "test", "match", "seedling")  # of examples for one neuron to classify


def draw_weights(rng: Rng, count: int, most: int, over: int = 1) -> Vector:
    """In every setting, the second input counts against the positive class and the others count for it."""
    sizes = rng.vector(count, 1, most, over=over)
    return tuple(-size if index == 1 else size for index, size in enumerate(sizes))


class Confusion(Model, frozen=True):
    tp: Fraction
    fn: Fraction
    fp: Fraction
    tn: Fraction
    setting: str = ""

    def __post_init__(self) -> None:
        counts = (self.tp, self.fn, self.fp, self.tn)
        if any(count < 0 or count.denominator != 1 for count in counts) or not any(counts):
            raise ValueError("'tp', 'fn', 'fp' and 'tn' are counts. Give whole numbers from 0 up, not all 0")


def accuracy(work: Work, tp: Fraction, fn: Fraction, fp: Fraction, tn: Fraction, examples: int = 0) -> Fraction:
    """The part `accuracy`, to the nearest percent."""
    right, count = tp + tn, tp + fn + fp + tn
    if examples and work.goes_by("out of the examples given"):  # it differs once a cell is miscounted
        count = Fraction(examples)
    work.show(right=right, count=count)
    return work.part(
        "accuracy",
        right / count,
        places=0,
        percent=True,
        mistakes={
            "precision-instead": lambda: tp / (tp + fp),
            "recall-instead": lambda: tp / (tp + fn),
            "error-rate": lambda: (fn + fp) / count,
            "only-true-positives": lambda: tp / count,
        },
    )


def mean_squared_error(work: Work, actual: Vector, predicted: Vector) -> Fraction:
    """The part `mse`."""
    errors = tuple(y - guess for y, guess in zip(actual, predicted, strict=True))
    squares = work.step(
        "squares", tuple(error * error for error in errors), mistakes={"not-squared": lambda: tuple(map(abs, errors))}
    )
    work.show(errors=errors, total=total(squares))
    return work.part(
        "mse",
        work.mean(squares),
        places=2,
        mistakes={
            "sum-not-mean": lambda: total(squares),
            "root-taken": lambda: sqrt(mean(squares)),
            "n-minus-1": lambda: total(squares) / (len(squares) - 1),
        },
    )
