"""Turns the SVG that `Canvas` writes (paths, then labels) into a drawing of a figure or a table."""

import re
from functools import cache, lru_cache
from itertools import groupby
from xml.etree.ElementTree import Element, fromstring

from quizgen.presenting.fonts import SANS, Face
from quizgen.printing.artwork.drawing import Drawing, Unpaintable, colour_operands
from quizgen.printing.artwork.lettering import shaped, show

_SEGMENT = re.compile(r"([MLCZ])([^MLCZ]*)")
_PATH_OPERATORS = {"M": "m", "L": "l", "C": "c", "Z": "h"}
_ANCHORS = {"start": 0, "middle": 0.5, "end": 1}
_ROLES = {"caption": ("Caption", ""), "cell": ("TD", ""), "col": ("TH", "Column"), "row": ("TH", "Row")}


@lru_cache(maxsize=64)
def figure(svg: str) -> Drawing:
    root = fromstring(svg)
    description, shapes, texts = "", [], []
    for element in root:
        tag = element.tag.rpartition("}")[2]
        if tag == "title":
            description = element.text or ""
        elif tag == "path":
            shapes.append(_path(element))
        elif tag == "text":
            role, _, row = element.get("class", "").partition(" ")
            texts.append((row, _text(element.text or "", root.attrib | element.attrib, role)))
        else:
            raise Unpaintable
    _, _, width, height = map(float, root.attrib["viewBox"].split())
    if any(row for row, _ in texts):
        return Drawing("Table", "\n".join(shapes), children=_rows(texts), width=width, height=height)
    operators = "\n".join([*shapes, *(text.operators for _, text in texts)])
    labels = [label for _, text in texts for label in text.labels]
    return Drawing("Figure", operators, labels, width=width, height=height, description=description)


def _rows(texts: list[tuple[str, Drawing]]) -> list[Drawing]:
    """Rows of cells, as a screen reader expects, after the caption, which is in no row."""
    rows = []
    for row, group in groupby(texts, key=lambda text: text[0]):
        cells = [cell for _, cell in group]
        rows += [Drawing("TR", children=cells)] if row else cells
    return rows


def _path(element: Element) -> str:
    fill, stroke = element.attrib["fill"], element.get("stroke")
    style = f"{_colour(fill)} rg " if fill != "none" else ""
    if stroke:
        style += f"{_colour(stroke)} RG {element.get('stroke-width')} w [{element.get('stroke-dasharray', '')}] 0 d "
    segments = " ".join([f"{points} {_PATH_OPERATORS[c]}" for c, points in _SEGMENT.findall(element.attrib["d"])])
    return f"{style}{segments} {('S' if fill == 'none' else 'B') if stroke else 'n' if fill == 'none' else 'f'}"


def _text(characters: str, style: dict[str, str], role: str) -> Drawing:
    face, size = Face(SANS, style.get("font-weight", "normal")), float(style["font-size"])
    label = shaped(characters, face)
    x = float(style["x"]) - _ANCHORS[style["text-anchor"]] * label.width * size
    operators = show([label], face, size, _colour(style["fill"]), (x, float(style["y"]))) if characters else ""
    tag, scope = _ROLES.get(role, ("Span", ""))
    return Drawing(tag, operators, [label], scope=scope)


@cache
def _colour(hexadecimal: str) -> str:
    digits = hexadecimal[1:] if len(hexadecimal) == 7 else "".join(digit * 2 for digit in hexadecimal[1:])
    return colour_operands([channel / 255 for channel in bytes.fromhex(digits)])
