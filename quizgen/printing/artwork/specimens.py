"""Learns how the stylesheet sets an element, by having WeasyPrint lay out a specimen of it once.

So sizes, fonts and colours are written only in the CSS. A specimen has ancestors but no siblings.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from quizgen.presenting.fonts import Face
from quizgen.printing.artwork.drawing import colour_operands

Lineage: TypeAlias = tuple[str, ...]  # opening tags from the section down, such as ('section class="worked"', "h2")

PIXEL = (
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=="
)
POINTS = 0.75  # to the CSS pixel
_PICTURE = 100  # the side of a specimen picture, in points
_SIDES = ("top", "right", "bottom", "left")


class Sides(NamedTuple):
    top: float
    right: float
    bottom: float
    left: float


class Panel(NamedTuple):
    """A box's background and borders, from the section's left edge and its block's top."""

    x: float
    y: float
    width: float
    height: float
    background: str
    borders: Sides
    border_colours: tuple[str, ...]


class Lettering(NamedTuple):
    face: Face
    size: float
    colour: str
    language: str
    rise: float  # of its baseline above the line's
    above: float  # the room that a line with it needs, from the line's baseline
    below: float
    margin_left: float


class Block(NamedTuple):
    lettering: Lettering
    margins: Sides
    insets: Sides  # borders and padding
    left: float  # of its text, from the section's left edge
    width: float
    min_height: float
    indent: float
    tab: float  # 0 unless the stylesheet gives it as a length
    white_space: str
    is_centred: bool
    floats: bool
    clears: bool
    panel: Panel
    ornaments: tuple[Panel, ...]  # such as an answer box


class Picture(NamedTuple):
    em: float
    margins: Sides
    is_level: bool  # it stands in a line, by its middle
    surround: Sides  # from its edges to those of a block that holds nothing else, margins included


class Column(NamedTuple):
    width: float
    margin_bottom: float
    page_height: float
    may_split: bool  # between pages, even where it would fit on one


class Specimens:
    """For one stylesheet. `lay_out` turns a body into a WeasyPrint document."""

    def __init__(self, lay_out: Callable[[str], Any]) -> None:
        self._lay_out = lay_out
        self.column, self.block = cache(self._column), cache(self._block)
        self.lettering, self.picture = cache(self._lettering), cache(self._picture)

    def _boxes(self, lineage: Lineage, content: str = "x") -> list[Any]:
        """The page's box, then one for each element of the lineage."""
        tags = "".join(f'<{tag} data-depth="{depth}">' for depth, tag in enumerate(lineage))
        page = self._lay_out(f"<article>{tags}{content}").pages[0]._page_box
        found: dict[str, Any] = {}
        for box in page.descendants():
            if box.element is not None and "data-depth" in box.element.attrib:
                found.setdefault(box.element.get("data-depth"), box)
        return [page, *found.values()]

    def _column(self, lineage: Lineage) -> Column:
        page, section = self._boxes(lineage)
        may_split = section.style["break_inside"] != "avoid"
        return Column(section.width * POINTS, section.margin_bottom * POINTS, page.height * POINTS, may_split)

    def _block(self, lineage: Lineage) -> Block:
        _, section, box = self._boxes(lineage)
        style, origin = box.style, (section.content_box_x(), box.border_box_y())
        line = _line(box)
        return Block(
            lettering=_lettering(line, line),
            margins=_sides(box, "margin_{}"),
            insets=Sides(*map(sum, zip(_sides(box, "border_{}_width"), _sides(box, "padding_{}"), strict=True))),
            left=(box.content_box_x() - origin[0]) * POINTS,
            width=box.width * POINTS,
            min_height=box.min_height * POINTS,
            indent=style["text_indent"].value * POINTS,
            tab=getattr(style["tab_size"], "value", 0) * POINTS,
            white_space=style["white_space"],
            is_centred=style["text_align_all"] == "center",
            floats=style["float"] == "right",
            clears=style["clear"] != "none",
            panel=_panel(box, origin),
            ornaments=tuple(_panel(part, origin) for part in _ornaments(box)),
        )

    def _lettering(self, lineage: Lineage) -> Lettering:
        _, _, block, *_, box = self._boxes(lineage)
        return _lettering(box, _line(block))

    def _picture(self, lineage: Lineage) -> Picture:
        *ancestors, image = lineage
        sized = f'{image} src="{PIXEL}" style="width:{_PICTURE}pt;height:{_PICTURE}pt"'
        *_, block, box = self._boxes((*ancestors, sized), "")
        is_level = box.style["vertical_align"] == "middle" and "inline" in box.style["display"]
        top, left = (box.content_box_y() - block.position_y) * POINTS, (box.content_box_x() - block.position_x) * POINTS
        width, height = block.margin_width() * POINTS, block.margin_height() * POINTS
        surround = Sides(top, width - left - _PICTURE, height - top - _PICTURE, left)
        return Picture(box.style["font_size"] * POINTS, _sides(box, "margin_{}"), is_level, surround)


def _line(block: Any) -> Any:
    return next(box for box in block.descendants() if type(box).__name__ == "LineBox")


def _ornaments(block: Any) -> list[Any]:
    return [box for box in block.descendants(placeholders=True) if box.is_absolutely_positioned()]


def _lettering(box: Any, line: Any) -> Lettering:
    style, baseline = box.style, line.position_y + line.baseline
    return Lettering(
        face=Face(style["font_family"][0], "bold" if style["font_weight"] > 500 else "normal", style["font_style"]),
        size=style["font_size"] * POINTS,
        colour=_colour(style["color"]),
        language=style["lang"] or "en",
        rise=(baseline - box.position_y - box.baseline) * POINTS,
        above=line.baseline * POINTS,
        below=(line.height - line.baseline) * POINTS,
        margin_left=box.margin_left * POINTS,
    )


def _panel(box: Any, origin: tuple[float, float]) -> Panel:
    borders = _sides(box, "border_{}_width")
    return Panel(
        x=(box.border_box_x() - origin[0]) * POINTS,
        y=(box.border_box_y() - origin[1]) * POINTS,
        width=box.border_width() * POINTS,
        height=box.border_height() * POINTS,
        background=_colour(box.style["background_color"]),
        borders=borders,
        border_colours=tuple(
            _colour(box.style[f"border_{side}_color"]) if width else ""
            for side, width in zip(_SIDES, borders, strict=True)
        ),
    )


def _sides(box: Any, name: str) -> Sides:
    return Sides(*(getattr(box, name.format(side)) * POINTS for side in _SIDES))


def _colour(colour: Any) -> str:
    return colour_operands(colour.to("srgb").coordinates) if colour.alpha else ""
