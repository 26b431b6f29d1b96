"""Diagrams of whole models, a box for each layer."""

from collections.abc import Sequence
from itertools import pairwise

from markupsafe import Markup

from quizgen.core.exact import Vector
from quizgen.presenting.figures.canvas import ACCENT, BOX, GUIDE, LETTER_WIDTH, MUTED, SHADED, Canvas, Pen
from quizgen.presenting.notation import cached, num
from quizgen.problems.cnns._layers import Conv, Dense, Layer, Pool, Shape

__all__ = ["gan_diagram", "layer_stack", "shape_text", "small_network", "softmax_diagram"]

_PITCH, _WIDTH, _HEIGHT, _PER_ROW = 66, 55, 38, 7


def shape_text(shape: Shape) -> str:
    return "×".join(map(num, shape))


def _lines(layer: Layer) -> list[str]:
    match layer:
        case Conv(filters, size):
            return ["convolution", f"{filters} filter{'s' * (filters > 1)}", f"of {size}×{size}"]
        case Pool(size):
            return ["pooling", f"{size}×{size}"]
        case Dense(units):
            return ["dense", f"{units} node{'s' * (units > 1)}"]
    return ["flatten"]


def layer_stack(source: Sequence[str], layers: Sequence[Layer], shapes: Sequence[Shape] = ()) -> Markup:
    """A box with the lines of `source`, then the numbered layers, each above the shape that leaves it."""
    boxes = [list(source), *map(_lines, layers)]
    titles = ["input", *(f"layer {number}" for number in range(1, len(boxes)))]
    row_height = _HEIGHT + 16 + 12 * bool(shapes)
    canvas = Canvas(_PITCH * min(len(boxes), _PER_ROW) + 2, row_height * ((len(boxes) - 1) // _PER_ROW + 1))
    for index, lines in enumerate(boxes):
        left, top = _PITCH * (index % _PER_ROW + 1) - _WIDTH, row_height * (index // _PER_ROW) + 13
        x, y = left + _WIDTH / 2, top + _HEIGHT / 2
        if index:
            canvas.arrow((left - _PITCH + _WIDTH, y), (left - 1, y))
        canvas.rectangle(left, top, _WIDTH, _HEIGHT, BOX if index else SHADED)
        canvas.text(x, top - 7, titles[index], size=8.5, colour=MUTED)
        for line, text in enumerate(lines):
            canvas.text(x, y + 11 * (line - (len(lines) - 1) / 2), text, size=9)
        if shapes:
            canvas.text(x, top + _HEIGHT + 8, shape_text(shapes[index]), colour=ACCENT, bold=True)
    spoken = [f"{title}: {' '.join(lines)}" for title, lines in zip(titles, boxes, strict=True)]
    if shapes:
        spoken = [f"{text}, giving {shape_text(shape)}" for text, shape in zip(spoken, shapes, strict=True)]
    return canvas.svg(f"A model, in order. {'; '.join(spoken)}.")


@cached
def small_network(sizes: tuple[int, ...], caption: str, marked: bool = False) -> Markup:
    """Unlabelled dense layers, small enough for four to stand side by side."""
    height, width = 12 * max(5, *sizes) + 6, max(96, 19 * len(sizes) + 1)
    canvas = Canvas(width, height + 17)
    canvas.rectangle(0.5, 0.5, width - 1, height + 16, GUIDE)  # or its neighbour looks like one more layer
    columns = [
        [
            (10 + (width - 20) * depth / (len(sizes) - 1), height / 2 + 12 * (node - (size - 1) / 2))
            for node in range(size)
        ]
        for depth, size in enumerate(sizes)
    ]
    for before, after in pairwise(columns):
        for start in before:
            for end in after:
                canvas.line([start, end], Pen(MUTED, 0.35))
    for column in columns:
        for centre in column:
            canvas.circle(*centre, 4, SHADED if marked else BOX)
    canvas.text(width / 2, height + 8, caption, bold=marked)
    return canvas.svg(f"{caption} has columns of {num(sizes)} circles, from left to right.")


def softmax_diagram(classes: Sequence[str], logits: Vector) -> Markup:
    """Each class's score going into softmax, and an unknown probability coming out."""
    left = LETTER_WIDTH * max(map(len, classes)) + 8
    box = left + LETTER_WIDTH * max(5, *(len(num(logit)) for logit in logits)) + 36
    canvas = Canvas(box + 122, 19 * len(classes) + 16)
    canvas.rectangle(box, 15, 48, 19 * len(classes) - 2, SHADED)
    for row, (name, logit) in enumerate(zip(classes, logits, strict=True)):
        y = 23.5 + 19 * row
        canvas.arrow((box - 24, y), (box - 2, y))
        canvas.arrow((box + 48, y), (box + 72, y))
        canvas.rectangle(left, y - 7.5, box - 24 - left, 15)
        canvas.rectangle(box + 74, y - 7.5, 36, 15)
        canvas.text(left - 5, y, name, anchor="end")
        canvas.text((left + box - 24) / 2, y, logit)
        canvas.text(box + 92, y, "?")
    canvas.text(box + 24, 14 + 9.5 * len(classes), "softmax")
    canvas.text((left + box - 24) / 2, 7, "score", size=8.5, colour=MUTED)
    canvas.text(box + 92, 7, "probability", size=8.5, colour=MUTED)
    scores = "; ".join(f"{name}: {num(logit)}" for name, logit in zip(classes, logits, strict=True))
    return canvas.svg(f"Scores go through softmax to become probabilities. {scores}.")


@cached
def gan_diagram() -> Markup:
    canvas = Canvas(372, 48)
    for start, end in (((28, 12), (48, 12)), ((108, 12), (128, 12)), ((182, 12), (210, 20)), ((182, 37), (210, 29))):
        canvas.arrow(start, end)
    canvas.arrow((282, 24), (302, 24))
    canvas.rectangle(50, 2, 58, 20, SHADED)
    canvas.rectangle(212, 12, 70, 24, SHADED)
    labels = {"noise": (13, 12), "generator": (79, 12), "fake image": (155, 12), "real image": (155, 37)}
    for label, (x, y) in (labels | {"discriminator": (247, 24), "real or fake?": (334, 24)}).items():
        canvas.text(x, y, label)
    return canvas.svg("The generator turns noise into a fake image. The discriminator judges fake and real images.")
