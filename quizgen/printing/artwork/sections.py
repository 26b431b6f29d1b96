"""Stacks the paragraphs and pictures of one question or solution, as the stylesheet would."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from html import escape, unescape
from typing import NamedTuple, TypeAlias
from xml.etree.ElementTree import Element, ParseError, fromstring

from quizgen.printing.artwork.drawing import Drawing, Frame, Unpaintable
from quizgen.printing.artwork.lettering import shaped
from quizgen.printing.artwork.paragraphs import LINE_BREAK, Run, paragraph
from quizgen.printing.artwork.specimens import Block, Lettering, Lineage, Panel, Picture, Sides, Specimens

FindPicture: TypeAlias = Callable[[Element], tuple[Drawing, float]]  # an image's drawing, and its ems to the point

_BLOCKS = {"h2": "H2", "p": "P", "div": "P", "pre": "P"}
_INLINES = {"b", "strong", "i", "em", "code", "small", "sub", "sup"}
_ENTITY = re.compile(r"&[A-Za-z]+;")


class _Sized(NamedTuple):
    """A picture and the margins round it."""

    drawing: Drawing
    scale: float
    style: Picture
    margins: Sides

    @property
    def width(self) -> float:
        return self.margins.left + self.drawing.width * self.scale + self.margins.right

    @property
    def height(self) -> float:
        return self.margins.top + self.drawing.height * self.scale + self.margins.bottom

    def at(self, x: float, y: float) -> Drawing:
        return replace(self.drawing, frame=Frame(x + self.margins.left, y + self.margins.top, self.scale))


def section(html: str, specimens: Specimens, picture: FindPicture) -> Drawing:
    try:
        root = fromstring(_ENTITY.sub(lambda name: escape(unescape(name[0])), html).replace("<br>", "<br/>"))
    except ParseError:
        raise Unpaintable from None
    if not len(root) or _has_bare_text(root):
        raise Unpaintable
    stack = _Stack(specimens, (_opening(root),), picture)
    for element in root:
        stack.add(element)
    return stack.finished()


class _Stack:
    def __init__(self, specimens: Specimens, lineage: Lineage, picture: FindPicture) -> None:
        self._specimens, self._lineage, self._picture = specimens, lineage, picture
        self._column = specimens.column(lineage)
        if self._column.may_split:
            raise Unpaintable
        self._children: list[Drawing] = []
        self._panels: list[str] = []
        self._y = self._margin = 0.0  # the last block's bottom edge, and the margin under it
        self._float_left = self._float_bottom = 0.0

    def add(self, element: Element) -> None:
        if element.tag not in _BLOCKS or element.attrib.keys() - {"class"}:
            raise Unpaintable
        lineage = (*self._lineage, _opening(element))
        block = self._specimens.block(lineage)
        if block.floats:
            self._add_float(element, lineage)
            return
        top = self._y + max(self._margin, block.margins.top)
        if top and not self._children:
            raise Unpaintable  # the margin would merge with those before the section
        if block.clears:
            top = max(top, self._float_bottom)
        fill = self._add_pictures if element.find("img") is not None else self._add_text
        height = max(fill(element, lineage, block, top + block.insets.top), block.min_height)
        height += block.insets.top + block.insets.bottom
        for panel in (block.panel._replace(height=height), *block.ornaments):
            self._panels += _painted(panel, top)
        self._y, self._margin = top + height, block.margins.bottom

    def finished(self) -> Drawing:
        if self._float_bottom > self._y or self._margin > self._column.margin_bottom:
            raise Unpaintable  # it would move the next section
        if self._y > self._column.page_height:
            raise Unpaintable
        panels = "\n".join(self._panels)
        return Drawing("Sect", panels, children=self._children, width=self._column.width, height=self._y)

    def _room(self, block: Block, y: float) -> float:
        return min(block.width, self._float_left - block.left) if y < self._float_bottom else block.width

    def _add_text(self, element: Element, lineage: Lineage, block: Block, top: float) -> float:
        if element.tag == "pre" and element.text:
            element.text = element.text.removeprefix("\n")  # as HTML's parser does
        runs = self._runs(element, lineage, block.lettering)
        self._children.append(paragraph(_BLOCKS[element.tag], runs, block, top, lambda y: self._room(block, y)))
        return self._children[-1].height

    def _runs(self, element: Element, lineage: Lineage, lettering: Lettering) -> Iterator[Run]:
        yield Run(element.text or "", lettering, lettering.margin_left)
        for child in element:
            if child.tag == "br":
                yield Run(LINE_BREAK, lettering)
            elif child.tag in _INLINES and not child.attrib and element.tag in _BLOCKS:
                inner = (*lineage, child.tag)
                yield from self._runs(child, inner, self._specimens.lettering(inner))
            else:
                raise Unpaintable
            yield Run(child.tail or "", lettering)

    def _add_pictures(self, element: Element, lineage: Lineage, block: Block, top: float) -> float:
        """Centred rows, with the middles of the pictures in each level."""
        pictures, lettering = self._pictures(element, lineage), block.lettering
        if not block.is_centred or top < self._float_bottom or not all(picture.style.is_level for picture in pictures):
            raise Unpaintable
        space = shaped(" ", lettering.face).width * lettering.size
        rows: list[list[tuple[float, _Sized]]] = [[]]
        x = 0.0
        for image, picture in zip(element, pictures, strict=True):
            if rows[-1] and x + picture.width > block.width:
                rows.append([])
                x = 0
            rows[-1].append((x, picture))
            x += picture.width + (space if image.tail else 0)
        y = top
        for row in rows:
            spare, height = block.width - row[-1][0] - row[-1][1].width, max(picture.height for _, picture in row)
            if spare < 0 or height < 2 * (lettering.above + lettering.below):
                raise Unpaintable  # it must shrink, or is so low that the text's height counts
            self._children += [p.at(block.left + spare / 2 + x, y + (height - p.height) / 2) for x, p in row]
            y += height
        return y - top

    def _add_float(self, element: Element, lineage: Lineage) -> None:
        """One picture at the right, with the text after it running alongside."""
        top, pictures = self._y + self._margin, self._pictures(element, lineage)
        if len(pictures) != 1 or not self._children or top < self._float_bottom:
            raise Unpaintable
        picture = pictures[0]._replace(margins=pictures[0].style.surround)
        self._float_left, self._float_bottom = self._column.width - picture.width, top + picture.height
        self._children.append(picture.at(self._float_left, top))

    def _pictures(self, element: Element, lineage: Lineage) -> list[_Sized]:
        if _has_bare_text(element):
            raise Unpaintable
        pictures = []
        for image in element:
            drawing, ems = self._picture(image)
            style = self._specimens.picture((*lineage, _opening(image)))
            pictures.append(_Sized(drawing, ems * style.em, style, style.margins))
        return pictures


def _opening(element: Element) -> str:
    return f'{element.tag} class="{escape(element.get("class", ""))}"'


def _has_bare_text(element: Element) -> bool:
    return any(text and text.strip(" \t\n") for text in (element.text, *(child.tail for child in element)))


def _painted(panel: Panel, top: float) -> list[str]:
    x, y, width, height, edges = panel.x, top + panel.y, panel.width, panel.height, panel.borders
    between = height - edges.top - edges.bottom  # overlapping corners would come out darker
    areas = [
        (x, y, width, height),
        (x, y, width, edges.top),
        (x + width - edges.right, y + edges.top, edges.right, between),
        (x, y + height - edges.bottom, width, edges.bottom),
        (x, y + edges.top, edges.left, between),
    ]
    paths: dict[str, str] = defaultdict(str)  # sides of one colour are filled as one, so that they are equally thick
    for colour, area in zip((panel.background, *panel.border_colours), areas, strict=True):
        paths[colour] += "{:.2f} {:.2f} {:.2f} {:.2f} re ".format(*area)
    return [f"{colour} rg {path}f" for colour, path in paths.items() if colour]
