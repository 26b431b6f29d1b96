from math import prod
from typing import Annotated

from msgspec import Meta

from quizgen.core.exact import Fraction
from quizgen.core.rng import Rng
from quizgen.problems.cnns._layers import Conv, Flatten, Layer, Pool, Shape, Stack, shape_after, shapes_through
from quizgen.solver.problem import BaseOptions, Problem
from quizgen.solver.work import Mistakes, Rejected, Work


class Options(BaseOptions, frozen=True):
    stride: Annotated[int, Meta(ge=1, le=3)] = 1  # of every convolution
    padding: Annotated[int, Meta(ge=0, le=3)] = 0


class OutputShape(Problem[Stack, Options]):
    """The size of a grey or RGB image, and its shape after each convolution, pooling and flatten."""

    name = "output-shape"
    title = "Shapes in a CNN"
    occasional = ("size-unchanged",)  # with padding, it may be

    def draw(self, rng: Rng, o: Options) -> Stack:
        layers: list[Layer] = [Flatten()]
        height, width = rng.sample(range(4, 11), 2)
        for filters in sorted(rng.sample(range(4, 13), o.by_difficulty(1, 1, 2)), reverse=True):
            pooling = [] if o.difficulty == "easy" else [Pool()]
            conv = Conv(filters, rng.pick((3, 5)))
            layers = [conv, *pooling, *layers]
            # From the end back, so that every window fits with nothing left over.
            height, width = (
                (side * (1 + len(pooling)) - 1) * o.stride + conv.size - 2 * o.padding for side in (height, width)
            )
        if min(height, width) < 4:
            raise Rejected("the image is too small")
        setting = rng.pick(("signs", "leaves", "coins", "shells"))
        return Stack((height, width, rng.pick((1, 3))), tuple(layers), setting)

    def solve(self, g: Stack, o: Options, work: Work) -> None:
        if len(g.shape) != 3:
            raise ValueError("'input' is not an image. Give a list of its height, width and channels")
        shapes_through(g.shape, g.layers, o.stride, o.padding)  # refuses layers that do not fit
        shape = height, width, channels = g.shape
        mistakes = {"sizes-added": lambda: sum(g.shape)}
        if channels in (1, 3):
            mistakes["grey-or-rgb"] = lambda: height * width * (4 - channels)
        work.part("values", Fraction(prod(shape)), mistakes=mistakes)
        shapes = [shape]
        for number, layer in enumerate(g.layers, 1):
            after = shape_after(layer, shape, o.stride, o.padding)
            shape = work.part(f"layer{number}", after, mistakes=_mistakes(layer, shape, after))
            shapes.append(shape)
        work.show(shapes=shapes)


def _mistakes(layer: Layer, before: Shape, after: Shape) -> Mistakes:
    match layer:
        case Conv():
            return {
                "forgot-plus-one": lambda: (after[0] - 1, after[1] - 1, after[2]),
                "size-unchanged": lambda: (*before[:2], after[2]),
                "channels-kept": lambda: (*after[:2], before[2]),
            }
        case Pool(size):
            return {
                "channels-pooled": lambda: (*after[:2], before[2] // size),
                "windows-overlap": lambda: (before[0] - size + 1, before[1] - size + 1, before[2]),
            }
        case Flatten():
            return {"one-channel-flattened": lambda: (prod(before[:2]),), "flatten-added": lambda: (sum(before),)}
    return {}
