"""Turns the SVG that `Canvas` writes (paths, then labels) into PDF drawing operators."""

import re
from functools import cache, lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

from quizgen.printing.artwork.lettering import label, resource_name

_SEGMENT = re.compile(r"([MLCZ])([^MLCZ]*)")
_PATH_OPERATORS = {"M": "m", "L": "l", "C": "c", "Z": "h"}
_ANCHORS = {"start": 0, "middle": 0.5, "end": 1}


class Text(NamedTuple):
    operators: str
    characters: str
    bold: bool
    role: str  # in a table: caption, or cell, col or row and then the row's number


class Artwork(NamedTuple):
    """Operators draw in points from the top left corner."""

    width: float
    height: float
    description: str
    shapes: str
    texts: tuple[Text, ...]


@lru_cache(maxsize=64)
def artwork(svg: str) -> Artwork | None:
    """None if it holds anything but paths and labels that the font can set."""
    root = fromstring(svg)
    description, shapes, texts = "", [], []
    for element in root:
        tag = element.tag.rpartition("}")[2]
        if tag == "title":
            description = element.text or ""
        elif tag == "path":
            shapes.append(_path(element))
        elif tag == "text" and (text := _text(element.text or "", root.attrib | element.attrib, element.get("class"))):
            texts.append(text)
        else:
            return None
    _, _, width, height = map(float, root.attrib["viewBox"].split())
    return Artwork(width, height, description, "\n".join(shapes), tuple(texts))


def _path(element: Element) -> str:
    fill, stroke = element.attrib["fill"], element.get("stroke")
    style = f"{_colour(fill)} rg " if fill != "none" else ""
    if stroke:
        style += f"{_colour(stroke)} RG {element.get('stroke-width')} w [{element.get('stroke-dasharray', '')}] 0 d "
    segments = " ".join([f"{points} {_PATH_OPERATORS[c]}" for c, points in _SEGMENT.findall(element.attrib["d"])])
    return f"{style}{segments} {('S' if fill == 'none' else 'B') if stroke else 'n' if fill == 'none' else 'f'}"


def _text(characters: str, style: dict[str, str], role: str | None) -> Text | None:
    bold, size = style.get("font-weight") == "bold", float(style["font-size"])
    if (set_label := label(characters, bold)) is None:
        return None
    x = float(style["x"]) - _ANCHORS[style["text-anchor"]] * set_label.width * size
    place = f"/{resource_name(bold)} {size:g} Tf 1 0 0 -1 {x:.2f} {style['y']} Tm"
    operators = f"{_colour(style['fill'])} rg BT {place} {set_label.glyphs} Tj ET" if characters else ""
    return Text(operators, characters, bold, role or "")


@cache
def _colour(hexadecimal: str) -> str:
    digits = hexadecimal[1:] if len(hexadecimal) == 7 else "".join(digit * 2 for digit in hexadecimal[1:])
    return " ".join(f"{channel / 255:.3f}" for channel in bytes.fromhex(digits))
