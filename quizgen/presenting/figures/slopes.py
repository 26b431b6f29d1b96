"""Pictures of training: a loss and the steps down it, the sigmoid, and the sizes of weights."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, exp

from markupsafe import Markup

from quizgen.core.exact import Fraction, Vector
from quizgen.presenting.figures.canvas import BOLD, DASHED, LINE, SHADED, SOLID, Canvas
from quizgen.presenting.figures.plots import Axes
from quizgen.presenting.notation import num, sub

__all__ = ["loss_curve", "sigmoid_at", "weight_bars"]

_SEGMENTS = 32
_START_WIDTH = 20  # of the label "start"


def loss_curve(loss: Vector, path: Sequence[Fraction]) -> Markup:
    """The parabola aw² + bw + c, with a dot at each weight in `path`."""
    a, b, c = map(float, loss)
    best = -b / (2 * a)
    reach = 1.15 * max(abs(float(w) - best) for w in path) or 1
    curve = [(w, a * w * w + b * w + c) for w in _between(best - reach, best + reach)]
    axes = Axes([w for w, _ in curve], [height for _, height in curve], ("weight w", "loss L"), (170, 112))
    axes.canvas.line([axes.at(*point) for point in curve], LINE)
    dots = [axes.at(w, a * w * w + b * w + c) for w in map(float, path)]
    for start, end in pairwise(dots):
        axes.canvas.line([start, end], BOLD)
    for dot in dots:
        axes.canvas.circle(*dot, 2.4, SOLID)
    (x, y), inward = dots[0], 1 if path[0] < best else -1
    to_axis = inward * (axes.at(0, 0)[0] - x)
    gap = to_axis + 2 if 4 < to_axis < 8 + _START_WIDTH else 6  # past the upright axis, which would strike it through
    axes.canvas.text(x + inward * (gap + _START_WIDTH / 2), y - 3, "start")
    side = "left of" if path[0] < best else "right of" if path[0] > best else "at"
    return axes.canvas.svg(
        f"The loss against w is a U-shaped curve, marked at w = {num(tuple(path), 2)}. "
        f"The start is {side} its lowest point."
    )


def sigmoid_at(z: Fraction, y: Fraction, threshold: Fraction) -> Markup:
    """The sigmoid, with a dot at (z, y) and a dashed line at the threshold."""
    reach = max(3, ceil(abs(z)))
    axes = Axes([-reach, reach], [1], ("z", "y"), (140, 104))
    axes.canvas.line([axes.at(-reach, threshold), axes.at(reach, threshold)], DASHED)
    axes.canvas.line([axes.at(x, 1 / (1 + exp(-x))) for x in _between(-reach, reach)], BOLD)
    axes.canvas.circle(*axes.at(z, y), 2.8, SOLID)
    return axes.canvas.svg(
        f"The S-shaped sigmoid, marked at z = {num(z)} and y = {num(y, 2)}, with the threshold {num(threshold)} dashed."
    )


def weight_bars(weights: Vector) -> Markup:
    """A bar up or down for each weight."""
    texts = [f"w{sub(index)} = {num(weight)}" for index, weight in enumerate(weights, 1)]
    column = 12 + 4.8 * max(map(len, texts))
    high, low = max(0.0, float(max(weights))), min(0.0, float(min(weights)))
    scale = 48 / (high - low or 1)
    canvas, level = Canvas(column * len(weights), 76), 14 + scale * high
    for index, (weight, text) in enumerate(zip(weights, texts, strict=True)):
        x, height = column * (index + 0.5), scale * float(weight)
        canvas.rectangle(x - 10, level, 20, -height, SHADED)
        canvas.text(x, level - height + (8 if weight < 0 else -8), text)
    canvas.line([(0, level), (column * len(weights), level)], LINE)
    return canvas.svg(f"A bar chart of the weights: {'; '.join(texts)}.")


def _between(low: float, high: float) -> list[float]:
    return [low + (high - low) * index / _SEGMENTS for index in range(_SEGMENTS + 1)]
