"""Figures of boxes and arrows: neurons, networks, models, sequences and decision trees."""

from collections.abc import Container, Sequence
from itertools import pairwise

from markupsafe import Markup

from quizgen.core.exact import Fraction, Matrix, Vector
from quizgen.presenting.figures.canvas import (
    ACCENT,
    BOLD,
    BOX,
    GUIDE,
    LETTER_WIDTH,
    LINE,
    MUTED,
    SHADED,
    Canvas,
    Pen,
    Point,
)
from quizgen.presenting.figures.tables import table
from quizgen.presenting.notation import cached, num, sub
from quizgen.problems.cnns._layers import Conv, Dense, Layer, Pool, Shape
from quizgen.problems.reinforcement.q_learning import Move
from quizgen.problems.trees._leaves import Fork, Node

__all__ = [
    "attention_fan",
    "decision_tree",
    "episode",
    "gan_diagram",
    "labels",
    "layer_stack",
    "network",
    "neuron",
    "shape_text",
    "small_network",
    "softmax_diagram",
    "unrolled_rnn",
    "weight_table",
]

_NODE_RADIUS, _NODE_ROW, _NODE_COLUMN = 10.5, 29, 66
_EDGE = Pen(MUTED, 0.6)
_LAYER_PITCH, _LAYER_WIDTH, _LAYER_HEIGHT, _LAYERS_A_ROW = 66, 55, 38, 7
_TREE_LEVEL, _TREE_BOX = 42, 17


def labels(letter: str, count: int) -> list[str]:
    """x₁, x₂, …"""
    return [f"{letter}{sub(index)}" for index in range(1, count + 1)]


def weight_table(weights: Matrix, biases: Vector, source: str, node: str, weight: str = "w", bias: str = "b") -> Markup:
    """A layer's named weights and biases: a column for each node, and a row for each of its inputs."""
    rows = [
        [f"from {name}", *(f"{weight}{sub(i)}{sub(j)} = {num(value)}" for j, value in enumerate(row, 1))]
        for i, (name, row) in enumerate(zip(labels(source, len(weights)), weights, strict=True), 1)
    ]
    last = ["bias", *(f"{bias}{sub(j)} = {num(value)}" for j, value in enumerate(biases, 1))]
    return table([["", *(f"to {name}" for name in labels(node, len(biases)))], *rows, last], side=True)


def network(
    layers: Sequence[Sequence[object]], titles: Sequence[str] = (), focus: tuple[int, int] | None = None
) -> Markup:
    """Fully connected layers of labelled nodes. `focus` is the (layer, node) whose incoming edges stand out."""
    return _network(tuple(tuple(map(num, layer)) for layer in layers), tuple(titles), focus)


@cached
def _network(layers: tuple[tuple[str, ...], ...], titles: tuple[str, ...], focus: tuple[int, int] | None) -> Markup:
    height = _NODE_ROW * max(map(len, layers))
    canvas = Canvas(_NODE_COLUMN * (len(layers) - 1) + 44, height + 13 if titles else height)
    centres = [
        [
            (22.0 + _NODE_COLUMN * depth, height / 2 + _NODE_ROW * (node - (len(layer) - 1) / 2))
            for node in range(len(layer))
        ]
        for depth, layer in enumerate(layers)
    ]
    for before, after in pairwise(centres):
        for start in before:
            for end in after:
                canvas.line([start, end], _EDGE)
    if focus:
        for start in centres[focus[0] - 1]:
            canvas.line([start, centres[focus[0]][focus[1]]], BOLD)
    for depth, layer in enumerate(layers):
        for node, label in enumerate(layer):
            canvas.circle(*centres[depth][node], _NODE_RADIUS, SHADED if (depth, node) == focus else BOX)
            canvas.text(*centres[depth][node], label, size=min(9.5, 38 / max(len(label), 1)))
    for column, title in zip(centres, titles, strict=False):
        canvas.text(column[0][0], height + 6, title, size=8, colour=MUTED)
    contents = "; then ".join(", ".join(layer) if any(layer) else f"{len(layer)} nodes" for layer in layers)
    return canvas.svg(f"A network in which each node feeds every node of the next layer. Its layers are {contents}.")


def neuron(inputs: Vector | None, weights: Vector, bias: Fraction, activation: str = "ReLU") -> Markup:
    """One neuron with its numbers on the edges. Without `inputs`, they are only named."""
    row, names = 25, labels("x", len(weights))
    texts = [f"{name} = {num(value)}" for name, value in zip(names, inputs, strict=True)] if inputs else names
    height = max(row * len(texts), 66)
    left = 5 * max(map(len, texts)) + (1 if inputs else 5)
    bend = left + 30 + 5 * max(len(num(weight)) for weight in weights)
    x, y = bend + 42, height / 2 + 5
    canvas = Canvas(x + 122, height + 5)
    for index, (text, weight) in enumerate(zip(texts, weights, strict=True)):
        level = y + row * (index - (len(texts) - 1) / 2)
        canvas.line([(left, level), (bend, level), (x, y)], LINE)
        canvas.text(left - 4, level, text, anchor="end")
        canvas.text((left + bend) / 2, level - 7, f"w{sub(index + 1)} = {num(weight)}", colour=ACCENT)
    canvas.arrow((x, y - 27), (x, y - 13))
    canvas.arrow((x, y), (x + 40, y))
    canvas.arrow((x + 80, y), (x + 104, y))
    canvas.circle(x, y, 12.5, SHADED)
    canvas.rectangle(x + 41, y - 10, 39, 20)
    canvas.text(x, y - 33, f"b = {num(bias)}", colour=ACCENT)
    for across, down, label in ((0, 0, "+"), (26, -7, "z"), (60.5, 0, activation), (112, 0, "y")):
        canvas.text(x + across, y + down, label)
    return canvas.svg(
        f"A neuron with inputs {num(inputs or names)}; their weights {num(weights)}; and bias {num(bias)}. "
        f"Its weighted sum z goes through a box marked “{activation}” to give the output y."
    )


def shape_text(shape: Shape) -> str:
    return "×".join(map(num, shape))


def _layer_lines(layer: Layer) -> list[str]:
    match layer:
        case Conv(filters, size):
            return ["convolution", f"{filters} filters" if filters > 1 else "1 filter", f"of {size}×{size}"]
        case Pool(size):
            return ["pooling", f"{size}×{size}"]
        case Dense(units):
            return ["dense", f"{units} nodes" if units > 1 else "1 node"]
    return ["flatten"]


def layer_stack(source: Sequence[str], layers: Sequence[Layer], shapes: Sequence[Shape] = ()) -> Markup:
    """A box with the lines of `source`, then the numbered layers, each above the shape that leaves it."""
    boxes = [list(source), *map(_layer_lines, layers)]
    titles = ["input", *(f"layer {number}" for number in range(1, len(boxes)))]
    row_height = _LAYER_HEIGHT + (28 if shapes else 16)
    canvas = Canvas(
        _LAYER_PITCH * min(len(boxes), _LAYERS_A_ROW) + 2, row_height * ((len(boxes) - 1) // _LAYERS_A_ROW + 1)
    )
    for index, lines in enumerate(boxes):
        left, top = (
            _LAYER_PITCH * (index % _LAYERS_A_ROW + 1) - _LAYER_WIDTH,
            row_height * (index // _LAYERS_A_ROW) + 13,
        )
        x, y = left + _LAYER_WIDTH / 2, top + _LAYER_HEIGHT / 2
        if index:
            canvas.arrow((left - _LAYER_PITCH + _LAYER_WIDTH, y), (left - 1, y))
        canvas.rectangle(left, top, _LAYER_WIDTH, _LAYER_HEIGHT, BOX if index else SHADED)
        canvas.text(x, top - 7, titles[index], size=8.5, colour=MUTED)
        for line, text in enumerate(lines):
            canvas.text(x, y + 11 * (line - (len(lines) - 1) / 2), text, size=9)
        if shapes:
            canvas.text(x, top + _LAYER_HEIGHT + 8, shape_text(shapes[index]), colour=ACCENT, bold=True)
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


def unrolled_rnn(inputs: Vector, states: Sequence[Fraction]) -> Markup:
    """A box for each state, fed by the one before and by an input. States after those in `states` show as "?"."""
    known = [num(states[0]), *(num(state, 2) for state in states[1:])]
    texts = [f"h{sub(step)} = {text}" for step, text in enumerate(known + ["?"] * (len(inputs) + 1 - len(known)))]
    width = 4 + LETTER_WIDTH * max(9, *map(len, texts))
    column = width + (34 if len(inputs) < 5 else 20)
    canvas = Canvas(column * len(inputs) + width + 2, 60)
    for step, text in enumerate(texts):
        left = 1 + column * step
        middle = left + width / 2
        canvas.rectangle(left, 3, width, 20, SHADED if step else BOX)
        canvas.text(middle, 13, text)
        if step:
            canvas.arrow((left - column + width, 13), (left - 1, 13))
            canvas.arrow((middle, 45), (middle, 24))
            canvas.text(left - (column - width) / 2 - 1, 6, "× u", size=8.5, colour=ACCENT)
            canvas.text(middle + 4, 36, "× w", anchor="start", size=8.5, colour=ACCENT)
            canvas.text(middle, 53, f"x{sub(step)} = {num(inputs[step - 1])}")
    listed = "; ".join(f"x{sub(step)} = {num(x)}" for step, x in enumerate(inputs, 1))
    return canvas.svg(
        f"A chain of states: {'; '.join(texts)}. Each is made from the one before and an input: {listed}."
    )


def attention_fan(words: Sequence[str], weights: Vector = ()) -> Markup:
    """A line from the query to each word, as thick as its weight if `weights` are given."""
    row, width = 21, 12 + LETTER_WIDTH * max(map(len, words))
    height = row * len(words)
    canvas = Canvas(width + (118 if weights else 92), height)
    for index, word in enumerate(words):
        y = row * (index + 0.5)
        canvas.line(
            [(36, height / 2), (90, y)], Pen(ACCENT, round(0.4 + 4 * float(weights[index]), 1)) if weights else LINE
        )
        canvas.rectangle(90, y - 8, width, 16)
        canvas.text(90 + width / 2, y, word)
        if weights:
            canvas.text(95 + width, y, num(weights[index], 2), anchor="start", colour=ACCENT)
    canvas.rectangle(1, height / 2 - 8, 36, 16, SHADED)
    canvas.text(19, height / 2, "query")
    strengths = f", with the weights {num(weights, 2)}" if weights else ""
    return canvas.svg(f"The query is joined to each of the words {', '.join(words)}{strengths}.")


def episode(moves: Sequence[Move]) -> Markup:
    """A row for each move: the state that it leaves, its action and reward, and where it leads."""
    rows = [(move.state, f"{move.action}, reward {num(move.reward)}", move.next or "End") for move in moves]
    box = 12 + LETTER_WIDTH * max(len(name) for before, _, after in rows for name in (before, after, "End"))
    arrow = 14 + LETTER_WIDTH * max(len(label) for _, label, _ in rows)
    canvas = Canvas(40 + 2 * box + arrow, 25 * len(rows))
    for index, (before, label, after) in enumerate(rows):
        y = 25 * index + 14
        canvas.text(1, y, f"Move {index + 1}", anchor="start", colour=MUTED)
        canvas.arrow((38 + box, y), (37 + box + arrow, y))
        canvas.text(36 + box + arrow / 2, y - 7, label)
        for left, name in ((38, before), (38 + box + arrow, after)):
            canvas.rectangle(left, y - 8, box, 16, SHADED)
            canvas.text(left + box / 2, y, name)
    spoken = [f"Move {number}: from {a}, action {label}, to {b}." for number, (a, label, b) in enumerate(rows, 1)]
    return canvas.svg(" ".join(spoken))


def decision_tree(root: Node, values: Sequence[object] = (), reached: Container[int] = ()) -> Markup:
    """Leaves are numbered from the left and hold `values`, or "?". The ways to the leaves in `reached` stand out."""
    leaves = _leaves(root)
    texts = [num(value, 2) for value in values] or ["?"] * len(leaves)
    column = max(50, LETTER_WIDTH * max(map(len, texts)) + 16, *(_fork_width(fork) / 2 + 6 for fork, _ in _forks(root)))
    levels = 1 + max(depth for _, depth in _forks(root))
    canvas = Canvas(column * len(leaves), _TREE_LEVEL * levels + _TREE_BOX + 14)

    def place(node: Node, depth: int) -> Point:
        under = _leaves(node)
        return column * (under[0] + under[-1] + 1) / 2, 1 + _TREE_BOX / 2 + _TREE_LEVEL * depth

    def draw(node: Node, depth: int) -> None:
        x, y = place(node, depth)
        width, label = (
            (_fork_width(node), f"{node.question}?") if isinstance(node, Fork) else (column - 14, texts[node])
        )
        canvas.rectangle(x - width / 2, y - _TREE_BOX / 2, width, _TREE_BOX, SHADED if node in reached else BOX)
        canvas.text(x, y, label)
        if not isinstance(node, Fork):
            canvas.text(x, y + _TREE_BOX / 2 + 7, f"leaf {node + 1}", size=8.5, colour=MUTED)
            return
        for child, answer, side in ((node.yes, "yes", -1), (node.no, "no", 1)):
            across, down = place(child, depth + 1)
            is_taken = any(leaf in reached for leaf in _leaves(child))
            canvas.line([(x, y + _TREE_BOX / 2), (across, down - _TREE_BOX / 2)], BOLD if is_taken else LINE)
            canvas.text((x + across) / 2 + side * 12, (y + down) / 2 - 3, answer, size=8.5)
            draw(child, depth + 1)

    def spoken(node: Node) -> str:
        if isinstance(node, Fork):
            return f"ask “{node.question}?”"
        return f"go to leaf {node + 1}, which holds {texts[node]}" if values else f"go to leaf {node + 1}"

    draw(root, 0)
    steps = [
        f"At “{fork.question}?”: if yes, {spoken(fork.yes)}; if no, {spoken(fork.no)}." for fork, _ in _forks(root)
    ]
    return canvas.svg(f"A decision tree, from the top, with each yes side first. {' '.join(steps)}")


def _leaves(node: Node) -> list[int]:
    return _leaves(node.yes) + _leaves(node.no) if isinstance(node, Fork) else [node]


def _forks(node: Node, depth: int = 0) -> list[tuple[Fork, int]]:
    if not isinstance(node, Fork):
        return []
    return [(node, depth), *_forks(node.yes, depth + 1), *_forks(node.no, depth + 1)]


def _fork_width(fork: Fork) -> float:
    return LETTER_WIDTH * len(fork.question) + 16
