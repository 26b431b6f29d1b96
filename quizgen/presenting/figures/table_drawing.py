"""Redraws a table from `tables` as a figure, to be painted into a PDF."""

import re
from html import unescape
from itertools import accumulate

from markupsafe import Markup

from quizgen.presenting.figures.canvas import INK, MUTED, TINT, Canvas, Pen

TABLE = re.compile(
    r'<table class="(grid|data)" style="width:([\d.]+)em[^"]*">(?:<caption>([^<]*)</caption>)?(<tr>.*?)</table>',
    re.DOTALL,
)
_CELL = re.compile(r'<t[dh](?: scope="(\w+)")?( class="on")?(?: style="width:([\d.]+)em")?>([^<]{0,30})</t[dh]>')
_SIZE = 10.5  # points to the em
_ROW_HEIGHTS = {"grid": 19.5, "data": 16.5}


def table_drawing(table: re.Match[str]) -> Markup | None:
    """The SVG of a match of TABLE; None if a cell has markup or may need to wrap."""
    kind, ems, caption, body = table.groups("")
    rows = [_CELL.findall(row) for row in body.split("<tr>")[1:]]
    if sum(map(len, rows)) != body.count("</td>") + body.count("</th>"):
        return None
    widths = [float(width or float(ems) / len(rows[0])) * _SIZE for _, _, width, _ in rows[0]]
    height, top = _ROW_HEIGHTS[kind], 16 if caption else 1
    whole = max(sum(widths) + 2, len(caption) * _SIZE * 0.48)
    xs = list(accumulate(widths, initial=(whole - sum(widths)) / 2))
    ys = [top + height * row for row in range(len(rows) + 1)]
    canvas = Canvas(round(whole, 1), ys[-1] + 1)
    if caption:
        canvas.text(whole / 2, 7, unescape(caption), colour=MUTED, role="caption")
    for row, cells in enumerate(rows):
        for column, (scope, is_on, _, text) in enumerate(cells):
            if is_on:
                canvas.rectangle(xs[column], ys[row], widths[column], height, Pen(TINT, 0, TINT))
            x, y, role = xs[column] + widths[column] / 2, ys[row] + height / 2, f"{scope or 'cell'} {row}"
            canvas.text(x, y, unescape(text), size=_SIZE, bold=bool(scope or is_on), role=role)
    if kind == "grid":
        for x in xs:
            canvas.line([(x, ys[0]), (x, ys[-1])], Pen(INK, 0.7))
    for y in ys if kind == "grid" else (ys[0], ys[-1]):
        canvas.line([(xs[0] - 0.35, y), (xs[-1] + 0.35, y)], Pen(INK, 0.7 if kind == "grid" else 0.9))
    if rows[0][-1][0] == "col":
        canvas.line([(xs[0], ys[1]), (xs[-1], ys[1])], Pen(INK, 0.5))
    spoken = "; ".join(", ".join(unescape(cell[-1]) for cell in cells) for cells in rows)
    return canvas.svg(f"{unescape(caption) or 'A table'}, row by row: {spoken}.")
