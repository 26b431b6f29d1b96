"""Bar charts, dot plots and the graphs of functions."""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from math import ceil, floor

from markupsafe import Markup

from quizgen.core.exact import Fraction, Vector
from quizgen.presenting.figures.canvas import (
    ACCENT,
    BOLD,
    DASHED,
    GUIDE,
    LETTER_WIDTH,
    LINE,
    MUTED,
    SOLID,
    TINT,
    Canvas,
    Pen,
)
from quizgen.presenting.figures.plots import Axes, round_ticks
from quizgen.presenting.notation import cached, num, vec
from quizgen.problems.evaluating._losses import Name, loss_and_mistakes
from quizgen.problems.networks._steps import ACTIVATIONS

__all__ = ["activation_graph", "bar_chart", "dot_plot", "loss_graph"]

_ROW, _BAR = 16, 90
_SHAPES = {
    "identity": "one straight line that rises through the origin, from below 0 on the left to above 0 on the right",
    "relu": "flat at 0 on the left, then a straight line that rises from the origin",
    "sigmoid": "an S-shaped curve that rises from near 0 on the left to near 1 on the right",
    "tanh": "an S-shaped curve that rises from near −1 on the left, through the origin, to near 1 on the right",
}


def bar_chart(
    names: Sequence[str],
    values: Vector,
    caption: str = "",
    highlight: Container[int] = (),
    *,
    hidden: int | None = None,
    in_percent: bool = False,
    places: int | None = None,
) -> Markup:
    """A bar for each probability or percentage. The one at `hidden` is shown as "?"."""
    left, top = LETTER_WIDTH * max(map(len, names)) + 8, 15 * bool(caption)
    texts = ["?" if row == hidden else num(value, places) + "%" * in_percent for row, value in enumerate(values)]
    width = max(left + _BAR + LETTER_WIDTH * max(map(len, texts)) + 8, LETTER_WIDTH * len(caption))
    canvas = Canvas(width, top + _ROW * len(names) + 2)
    for row, (name, value) in enumerate(zip(names, values, strict=True)):
        y, length = top + _ROW * row + 3, _BAR * float(value) / (100 if in_percent else 1)
        canvas.rectangle(left, y, _BAR, _ROW - 5, DASHED if row == hidden else GUIDE)
        if row != hidden:
            canvas.rectangle(left, y, length, _ROW - 5, Pen(ACCENT, 0.7, ACCENT if row in highlight else TINT))
        canvas.text(left - 4, y + 5.5, name, anchor="end", bold=row in highlight)
        canvas.text(left + _BAR + 4, y + 5.5, texts[row], anchor="start", bold=row in highlight)
    if caption:
        canvas.text(width / 2, 6, caption, colour=MUTED)
    bars = "; ".join(f"{name}: {text.replace('?', 'not shown')}" for name, text in zip(names, texts, strict=True))
    return canvas.svg(f"A bar chart{f' ({caption})' * bool(caption)}. {bars}.")


def dot_plot(values: Vector, name: str = "", mean: Fraction | None = None) -> Markup:
    """Values as dots on a number line, with the `mean` marked if it is given."""
    near = round_ticks([value - min(values) for value in values], 8)
    step = near[1] - near[0]
    first = floor(min(values) / step)
    ticks = [step * index for index in range(first, max(ceil(max(values) / step), first + 1) + 1)]
    counts = Counter(values)
    base = 7 * max(counts.values()) + (8 if mean is None else 20)
    canvas = Canvas(300, base + 15 + 12 * bool(name))

    def across(value: Fraction) -> float:
        return 20 + 260 * float((value - ticks[0]) / (ticks[-1] - ticks[0]))

    canvas.line([(14, base), (286, base)])
    for tick in ticks:
        canvas.line([(across(tick), base - 2), (across(tick), base + 3)], LINE)
        canvas.text(across(tick), base + 9, tick, size=8, colour=MUTED)
    if mean is not None:
        canvas.line([(across(mean), 12), (across(mean), base)], BOLD)
        canvas.text(across(mean), 6, "mean", size=8.5, colour=ACCENT)
    for value, count in counts.items():
        for level in range(count):
            canvas.circle(across(value), base - 7 - 7 * level, 2.8, SOLID)
    if name:
        canvas.text(150, base + 21, name, size=8.5)
    marked = "" if mean is None else f" The mean, {num(mean, 3)}, is marked."
    return canvas.svg(f"A number line with dots at {num(values)}.{marked}")


def _curve(axes: Axes, function: Callable[[Fraction], Fraction], ends: tuple[Fraction, Fraction]) -> None:
    xs = [ends[0] + (ends[1] - ends[0]) * Fraction(index, 24) for index in range(25)]
    axes.canvas.line([axes.at(x, function(x)) for x in xs], BOLD)


@cached
def activation_graph(function: str, caption: str) -> Markup:
    """Every function is drawn on the same axes, so that only its shape tells which it is."""
    axes = Axes((-4, 4), (-2, 2), ("z", caption), (170, 122))
    low, high = {"identity": (-2, 2), "relu": (-4, 2)}.get(function, (-4, 4))
    _curve(axes, ACTIVATIONS.get(function, ACTIVATIONS["none"]), (Fraction(low), Fraction(high)))
    return axes.canvas.svg(f"{caption} is {_SHAPES[function]}.")


def loss_graph(name: Name, threshold: Fraction, quantile: Fraction) -> Markup:
    """One example's loss against its error, or against y × ŷ for a hinge."""
    loss, _ = loss_and_mistakes(name, threshold, quantile)
    is_hinge, reach = name == "squared-hinge", 3 * threshold
    across, ends = ("y × ŷ", (Fraction(-2), Fraction(4))) if is_hinge else ("y − ŷ", (-reach, reach))

    def height(x: Fraction) -> Fraction:
        return loss(Fraction(1), x) if is_hinge else loss(x, Fraction(0))

    axes = Axes(ends, list(map(height, ends)), (across, "loss"), (150, 104))
    _curve(axes, height, ends)
    first, last = (vec((x, height(x))) for x in ends)
    return axes.canvas.svg(f"The formula’s graph against {across}. It falls from {first} to 0, and ends at {last}.")
