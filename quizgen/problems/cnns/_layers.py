"""A model as a list of layers, and the shape of what leaves each one."""

from collections.abc import Sequence
from math import prod
from typing import Annotated, Any, TypeAlias

from msgspec import Meta

from quizgen.core.schema import Model

Size: TypeAlias = Annotated[int, Meta(ge=1, le=10**6)]
Shape: TypeAlias = tuple[Any, ...]  # height, width and channels, or a length; a student's own may not be whole


class _Layer(Model, frozen=True, tag_field="kind"):
    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)


class Conv(_Layer, frozen=True, tag="conv"):
    filters: Size
    size: Size = 3


class Pool(_Layer, frozen=True, tag="pool"):
    size: Size = 2


class Flatten(_Layer, frozen=True, tag="flatten"):
    pass


class Dense(_Layer, frozen=True, tag="dense"):
    units: Size


Layer: TypeAlias = Conv | Pool | Flatten | Dense


class Stack(Model, frozen=True):
    input: Size | tuple[Size, ...]  # a length, or height, width and channels
    layers: Annotated[tuple[Layer, ...], Meta(min_length=1, max_length=12)]
    setting: str = ""

    def __post_init__(self) -> None:
        if len(self.shape) not in (1, 3):
            raise ValueError("'input' is not a shape. Give one number, or a list of height, width and channels")

    @property
    def shape(self) -> Shape:
        return self.input if isinstance(self.input, tuple) else (self.input,)


def shape_after(layer: Layer, shape: Shape, stride: int = 1, padding: int = 0) -> Shape:
    """`stride` and `padding` are a convolution's. Pooling windows never overlap, and what is left over is dropped."""
    match layer:
        case Conv(filters, size):
            return (*((side + 2 * padding - size) // stride + 1 for side in shape[:2]), filters)
        case Pool(size):
            return (*(side // size for side in shape[:2]), shape[2])
        case Dense(units):
            return (units,)
    return (prod(shape),)


def shapes_through(shape: Shape, layers: Sequence[Layer], stride: int = 1, padding: int = 0) -> list[Shape]:
    """The input's shape, then each layer's."""
    shapes = [shape]
    for number, layer in enumerate(layers, 1):
        if isinstance(layer, Dense) and len(shapes[-1]) > 1:
            raise ValueError(f'layer {number} is dense but its input is an image. Put {{ kind = "flatten" }} before it')
        if not isinstance(layer, Dense) and len(shapes[-1]) == 1:
            raise ValueError(f"layer {number} needs an image but its input is flat. Move it, or change 'input'")
        shapes.append(shape_after(layer, shapes[-1], stride, padding))
        if min(shapes[-1]) < 1:
            raise ValueError(f"the window of layer {number} does not fit in its input. Make 'input' larger")
    return shapes
