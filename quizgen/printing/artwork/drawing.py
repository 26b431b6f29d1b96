"""What is to be painted, as a tree that is also the PDF's tree of tags. Units are points, and y runs down."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from quizgen.printing.artwork.lettering import Label


class Unpaintable(Exception):
    """This is left to WeasyPrint."""


class Frame(NamedTuple):
    """Where a drawing's origin lies in its parent, and how much it is enlarged."""

    x: float
    y: float
    scale: float

    def then(self, inner: "Frame") -> "Frame":
        return Frame(self.x + inner.x * self.scale, self.y + inner.y * self.scale, self.scale * inner.scale)


@dataclass(frozen=True, slots=True)
class Drawing:
    tag: str  # a PDF structure type
    operators: str = ""  # with children, only decoration, which a screen reader skips
    labels: Sequence["Label"] = ()  # that the operators show
    children: Sequence["Drawing"] = ()
    width: float = 0
    height: float = 0
    frame: Frame | None = None
    description: str = ""  # of a figure
    scope: str = ""  # of a table's heading: Row or Column


def colour_operands(channels: Sequence[float]) -> str:
    return " ".join(f"{channel:.3f}" for channel in channels)
