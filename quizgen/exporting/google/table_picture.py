"""Draws any table as SVG, an author's with long cells too, at a size that reads well on a screen."""

import textwrap
import unicodedata
from functools import cache
from itertools import accumulate

from PIL import ImageFont

from quizgen.presenting.blocks import Cell, Table
from quizgen.presenting.figures.canvas import BOX, GUIDE, INK, LINE, MUTED, TINT, Canvas, Pen
from quizgen.presenting.fonts import FONT_FILES, SANS, Face

SIZE, LINE_HEIGHT, PADDING, MARGIN = 12, 15, 8, 4  # points
WIDEST = 460  # what a form shows without shrinking it
_SHADE, _RULE = Pen(TINT, 0, TINT), Pen(INK, 1.1)


def table_svg(table: Table) -> str:
    lines, widths = _fitted(table)
    heights = [max(map(len, row), default=1) * LINE_HEIGHT + PADDING for row in lines]
    if table.is_grid:
        widths = [max(*widths, *heights)] * len(widths)
    width = max(sum(widths), _width(table.caption)) + 2 * MARGIN
    xs = list(accumulate(widths, initial=(width - sum(widths)) / 2))
    ys = list(accumulate(heights, initial=MARGIN + (LINE_HEIGHT + MARGIN) * bool(table.caption)))
    canvas = Canvas(round(width), ys[-1] + MARGIN)
    canvas.text(width / 2, MARGIN + LINE_HEIGHT / 2, table.caption, size=SIZE - 1, colour=MUTED)
    for r, row in enumerate(table.rows):
        for c, cell in enumerate(row):
            if table.is_grid or cell.is_shaded:
                pen = BOX._replace(fill=TINT if cell.is_shaded else BOX.fill) if table.is_grid else _SHADE
                canvas.rectangle(xs[c], ys[r], widths[c], heights[r], pen)
            top = ys[r] + (heights[r] - (len(lines[r][c]) - 1) * LINE_HEIGHT) / 2
            for n, line in enumerate(lines[r][c]):
                bold = cell.is_heading or cell.is_shaded
                canvas.text(xs[c] + widths[c] / 2, top + n * LINE_HEIGHT, line, size=SIZE, bold=bold)
    if not table.is_grid:
        has_head = all(cell.is_heading or not cell.text for cell in table.rows[0])
        for r, y in enumerate(ys):
            pen = _RULE if r in (0, len(ys) - 1) else LINE if r == 1 and has_head else GUIDE
            canvas.line([(xs[0], y), (xs[-1], y)], pen)
    return str(canvas.svg(""))


def _fitted(table: Table) -> tuple[list[list[list[str]]], list[float]]:
    """Each cell's lines and each column's width. Long cells wrap until the table fits, if it can."""
    for characters in (70, 45, 30, 20, 14):
        lines = [[_wrapped(cell, characters) for cell in row] for row in table.rows]
        widths = [
            max(_width(line) for row in lines if column < len(row) for line in row[column]) + 2 * PADDING
            for column in range(max(map(len, lines)))
        ]
        if sum(widths) <= WIDEST:
            break
    return lines, widths


def _wrapped(cell: Cell, characters: int) -> list[str]:
    return textwrap.wrap(cell.text, characters, break_long_words=False, break_on_hyphens=False) or [""]


def _width(text: str) -> float:
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)  # not in our font
    return (_font().getlength(text) / 100 + wide / 2) * SIZE


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT_FILES[Face(SANS, "bold")], 100)
