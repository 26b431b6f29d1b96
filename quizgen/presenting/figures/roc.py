"""The ROC curve."""

from collections.abc import Sequence

from markupsafe import Markup

from quizgen.core.exact import Vector
from quizgen.presenting.figures.canvas import BOLD, LINE, MUTED, SOLID, TINT, Canvas, Pen, Point
from quizgen.presenting.notation import num

__all__ = ["roc_curve"]

_LEFT, _TOP, _SIDE = 14, 16, 96


def roc_curve(positives: int, negatives: int, corners: Sequence[Vector] = (), marked: Vector = ()) -> Markup:
    """A square with a cell for each pair, empty without `corners`. Points are counts of (true, false) positives."""
    canvas = Canvas(_LEFT + _SIDE + 8, _TOP + _SIDE + 16)

    def at(counts: Sequence[float] | Vector) -> Point:
        return _LEFT + _SIDE * float(counts[1]) / negatives, _TOP + _SIDE * (1 - float(counts[0]) / positives)

    if corners:
        canvas.line([*map(at, corners), at((0, negatives))], Pen(width=0, fill=TINT), closed=True)
    for row in range(1, positives + 1):
        canvas.line([at((row, 0)), at((row, negatives))], Pen(MUTED, 0.3))
    for column in range(1, negatives + 1):
        canvas.line([at((0, column)), at((positives, column))], Pen(MUTED, 0.3))
    canvas.line([at((positives, 0)), at((0, 0)), at((0, negatives))], LINE)
    below = _TOP + _SIDE + 8
    for x, y, tick in ((_LEFT - 7, _TOP + 2, 1), (_LEFT - 7, below, 0), (_LEFT + _SIDE, below, 1)):
        canvas.text(x, y, tick, size=8, colour=MUTED)
    canvas.text(1, 6, "true positive rate", anchor="start", size=8.5)
    canvas.text(_LEFT + _SIDE / 2, below, "false positive rate", size=8.5)
    if not corners:
        return canvas.svg("An empty grid on which to plot the true positive rate against the false positive rate.")
    canvas.line(map(at, corners), BOLD)
    canvas.circle(*at(marked), 3, SOLID)
    points = ", ".join(f"({num(fp / negatives, 2)} across, {num(tp / positives, 2)} up)" for tp, fp in corners)
    return canvas.svg(f"A ROC curve through {points}, with the area under it shaded.")
