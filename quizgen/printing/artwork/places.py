"""Swaps what quizgen can paint for empty images of the same size, before layout."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from quizgen.presenting.figures.table_drawing import TABLE, table_drawing
from quizgen.printing.artwork.drawing import Drawing, Unpaintable
from quizgen.printing.artwork.figures import figure
from quizgen.printing.artwork.sections import section
from quizgen.printing.artwork.specimens import PIXEL, Specimens

_FIGURE = re.compile(r'<svg xmlns="http://www.w3.org/2000/svg" class="figure".*?</svg>', re.DOTALL)
_SECTION = re.compile(r'<section (class="(?:question|worked|key)[ "][^>]*)>.*?</section>', re.DOTALL)
_MARK = "\U0010fffd"  # a private character, so that no author's alt text is taken for ours
_TEXT_SIZE = 10.5  # points; figures grow and shrink with the text


class Places:
    """For one document. Figures are reserved first, since a section holds them."""

    def __init__(self, widest: float) -> None:
        self._widest = widest  # in ems; a wider figure is scaled down
        self.drawings: dict[str, Drawing] = {}  # by the alt text of its place

    def reserve_figures(self, html: str) -> str:
        html = _swapped(_FIGURE, html, lambda svg: self._figure_place(svg[0], ""))
        return _swapped(TABLE, html, lambda table: self._figure_place(table_drawing(table), "table"))

    def reserve_sections(self, html: str, specimens: Specimens) -> str:
        def place(match: re.Match[str]) -> str:
            drawing = section(match[0], specimens, self._picture)
            size = f"width:{drawing.width:.3f}pt;height:{drawing.height:.3f}pt"
            return self._place(drawing, match[1], f"display:block;{size}")  # with its classes, for its margins

        return _swapped(_SECTION, html, place)

    def _figure_place(self, svg: str | None, classes: str) -> str:
        if svg is None:
            raise Unpaintable
        drawing = figure(str(svg))
        scale = self._scale(drawing)
        size = f"width:{drawing.width * scale:.3f}em;height:{drawing.height * scale:.3f}em"
        return self._place(drawing, f'class="{classes}"', size)

    def _scale(self, drawing: Drawing) -> float:
        return min(1 / _TEXT_SIZE, self._widest / drawing.width)

    def _place(self, drawing: Drawing, attributes: str, style: str) -> str:
        alt = f"{_MARK}{len(self.drawings)}"
        self.drawings[alt] = drawing
        return f'<img {attributes} src="{PIXEL}" alt="{alt}" style="{style}"/>'

    def _picture(self, image: Element) -> tuple[Drawing, float]:
        if (drawing := self.drawings.get(image.get("alt", ""))) is None:
            raise Unpaintable
        return drawing, self._scale(drawing)


def _swapped(pattern: re.Pattern[str], html: str, place: Callable[[re.Match[str]], str]) -> str:
    def place_or_leave(match: re.Match[str]) -> str:
        try:
            return place(match)
        except Unpaintable:
            return match[0]

    return pattern.sub(place_or_leave, html)
