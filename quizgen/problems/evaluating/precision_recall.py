from quizgen.core.exact import ZERO, Fraction
from quizgen.core.rng import Rng
from quizgen.problems.evaluating._steps import Confusion
from quizgen.problems.evaluating.accuracy import SETTINGS
from quizgen.solver.problem import BaseOptions, Problem
from quizgen.solver.work import Work


class PrecisionRecall(Problem[Confusion, BaseOptions]):
    """Precision, recall, F1 and specificity. Only the first two when easy; when hard, two counts are missing."""

    name = "precision-recall"
    title = "Precision and recall"

    def draw(self, rng: Rng, o: BaseOptions) -> Confusion:
        low, high = o.by_difficulty((5, 15), (11, 36), (32, 95))
        tp = rng.integer(low, high)
        # One kind of error is far commoner, or F1 could not be told from the plain average.
        fn, fp = rng.shuffled([rng.number(1, tp // 4), rng.number(tp * 4 // 5, 2 * tp)])
        return Confusion(Fraction(tp), fn, fp, fp + rng.number(low, 2 * high), rng.pick(SETTINGS))

    def solve(self, g: Confusion, o: BaseOptions, work: Work) -> None:
        tp, fn, fp, tn = g.tp, g.fn, g.fp, g.tn
        count = tp + fn + fp + tn
        work.state(total=count, positives=tp + fn)
        precision = work.part(
            "precision",
            _share(tp, fp, "precision", "'tp' or 'fp'"),
            places=0,
            percent=True,
            mistakes={
                "rows-for-columns": lambda: tp / (tp + fn),
                "out-of-all": lambda: tp / count,
                "accuracy-instead": lambda: (tp + tn) / count,
            },
        )
        if o.difficulty == "hard":  # both are found from the totals, so a slip in the first reaches the second
            fn = work.step("false_negatives", fn)
            tn = count - tp - fn - fp
        recall = work.part(
            "recall",
            _share(tp, fn, "recall", "'tp' or 'fn'"),
            places=0,
            percent=True,
            mistakes={"rows-for-columns": lambda: tp / (tp + fp), "out-of-all": lambda: tp / count},
        )
        if o.difficulty == "easy":
            return
        f1 = _harmonic_mean(work, precision, recall) if precision * recall else ZERO
        work.part(
            "f1",
            f1,
            places=0,
            percent=True,
            mistakes={"plain-average": lambda: (precision + recall) / 2, "not-doubled": lambda: f1 / 2},
        )
        work.part(
            "specificity",
            _share(tn, fp, "specificity", "'tn' or 'fp'"),
            places=0,
            percent=True,
            mistakes={
                "rows-for-columns": lambda: tn / (tn + fn),
                "out-of-all": lambda: tn / count,
                "false-positive-rate": lambda: fp / (tn + fp),
            },
        )


def _harmonic_mean(work: Work, one: Fraction, other: Fraction) -> Fraction:
    if work.goes_by("reciprocals"):
        return 2 / (work.note(1 / one) + work.note(1 / other))
    if work.goes_by("doubled last"):
        return 2 * work.note(work.note(one * other) / work.note(one + other))
    return work.note(2 * work.note(one * other)) / work.note(one + other)


def _share(right: Fraction, wrong: Fraction, measure: str, counts: str) -> Fraction:
    if not right + wrong:
        raise ValueError(f"the {measure} would be 0 out of 0. Make {counts} at least 1")
    return right / (right + wrong)
