"""Turns a word or a label into glyphs of one of quizgen's fonts, with HarfBuzz."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any
from unicodedata import category

import uharfbuzz

from quizgen.presenting.fonts import FONT_FILES, Face
from quizgen.printing.artwork.drawing import Unpaintable

UNITS = 1000  # to the em, in PDF's metrics
_NEEDS_LAYOUT = {"Cc", "Cf", "Zl", "Zp", "Mn", "Mc", "Me"}  # controls, direction marks and combining marks


@dataclass(frozen=True, slots=True, eq=False)
class Label:
    face: Face
    glyphs: dict[int, str]  # the text that each stands for
    operands: str  # of TJ: glyphs and the kerning between them
    width: float  # in ems


@cache
def font_of(face: Face) -> Any:
    font = uharfbuzz.Font(uharfbuzz.Face(FONT_FILES[face].read_bytes()))
    font.scale = (UNITS, UNITS)
    return font


@cache
def resource_name(face: Face) -> str:
    return FONT_FILES[face].stem


@lru_cache(maxsize=20_000)
def shaped(text: str, face: Face, language: str = "en") -> Label:
    if face not in FONT_FILES or any(category(character) in _NEEDS_LAYOUT for character in text):
        raise Unpaintable
    font, buffer = font_of(face), uharfbuzz.Buffer()
    buffer.add_codepoints(list(map(ord, text)))
    buffer.language = language
    buffer.guess_segment_properties()
    uharfbuzz.shape(font, buffer)
    found, positions = buffer.glyph_infos, buffer.glyph_positions or []
    ends = [*(glyph.cluster for glyph in found[1:]), len(text)]
    glyphs, operands = {}, ""
    for glyph, position, end in zip(found, positions, ends, strict=False):
        if not glyph.codepoint or end <= glyph.cluster or position.x_offset or position.y_offset:
            raise Unpaintable  # the font lacks the character, or builds it from parts
        characters = text[glyph.cluster : end]
        glyphs[glyph.codepoint] = " " if characters.isspace() else characters  # spaces share a glyph
        kerning = font.get_glyph_h_advance(glyph.codepoint) - position.x_advance
        operands += f"<{glyph.codepoint:04x}>{kerning or ''}"
    return Label(face, glyphs, operands, sum(position.x_advance for position in positions) / UNITS)


def show(labels: Iterable[Label], face: Face, size: float, colour: str, at: tuple[float, float]) -> str:
    """The operators that paint the labels one after another, from a point on their baseline."""
    operands = "".join([label.operands for label in labels]).replace("><", "")
    return f"{colour} rg BT /{resource_name(face)} {size:g} Tf 1 0 0 -1 {at[0]:.2f} {at[1]:.2f} Tm [{operands}] TJ ET"
