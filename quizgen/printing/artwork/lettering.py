"""Sets a figure's labels in the page's sans-serif font, and embeds the glyphs used."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import pydyf
import uharfbuzz

from quizgen.core.rng import digest
from quizgen.presenting.fonts import FONT_FILES, SANS, Face

_UNITS = 1000  # to the em, in PDF's metrics and in this font


class Label(NamedTuple):
    glyphs: str  # as a PDF string
    width: float  # in ems


@cache
def _font(bold: bool) -> Any:
    path = FONT_FILES[Face(SANS, "bold" if bold else "normal")]
    return uharfbuzz.Font(uharfbuzz.Face(path.read_bytes()))


@lru_cache(maxsize=4096)
def label(text: str, bold: bool) -> Label | None:
    """None if the font lacks a character, or one is a combining mark and needs real shaping."""
    font = _font(bold)
    glyphs = [font.get_nominal_glyph(ord(character)) for character in text]
    widths = [glyph and font.get_glyph_h_advance(glyph) for glyph in glyphs]
    if not all(widths):
        return None
    return Label(f"<{''.join(f'{glyph:04x}' for glyph in glyphs)}>", sum(widths) / _UNITS)


def resource_name(bold: bool) -> str:
    return "ArtworkBold" if bold else "Artwork"


def embed(pdf: pydyf.PDF, characters: set[str], bold: bool) -> bytes:
    """Add a font with these characters to the PDF, and return a reference to it."""

    def added(item: Any) -> bytes:
        pdf.add_object(item)
        return bytes(item.reference)

    font = _font(bold)
    glyphs = {font.get_nominal_glyph(ord(character)): character for character in sorted(characters, reverse=True)}
    tag = "".join(chr(ord("A") + byte % 26) for byte in digest(sorted(glyphs)).to_bytes(32)[:6])
    name = f"/{tag}+{resource_name(bold)}-{SANS.replace(' ', '')}"
    program, extents = _subset(font.face, glyphs), font.get_font_extents("ltr")
    descriptor = {
        "Type": "/FontDescriptor", "FontName": name, "Flags": 4, "ItalicAngle": 0, "StemV": 80, "CapHeight": 660,
        "Ascent": extents.ascender, "Descent": extents.descender,
        "FontBBox": pydyf.Array([0, extents.descender, _UNITS, extents.ascender]),
        "FontFile2": added(pydyf.Stream([program], {"Length1": len(program)}, compress=True)),
    }  # fmt: skip
    widths = " ".join(f"{glyph} [{font.get_glyph_h_advance(glyph)}]" for glyph in sorted(glyphs))
    descendant = {
        "Type": "/Font", "Subtype": "/CIDFontType2", "BaseFont": name, "CIDToGIDMap": "/Identity", "W": f"[{widths}]",
        "CIDSystemInfo": "<</Registry (Adobe) /Ordering (Identity) /Supplement 0>>",
        "FontDescriptor": added(pydyf.Dictionary(descriptor)),
    }  # fmt: skip
    composite = {
        "Type": "/Font", "Subtype": "/Type0", "BaseFont": name, "Encoding": "/Identity-H",
        "DescendantFonts": pydyf.Array([added(pydyf.Dictionary(descendant))]),
        "ToUnicode": added(pydyf.Stream([_to_unicode(glyphs)], compress=True)),
    }  # fmt: skip
    return added(pydyf.Dictionary(composite))


def _subset(face: Any, glyphs: dict[int, str]) -> bytes:
    wanted = uharfbuzz.SubsetInput()
    wanted.glyph_set.update(glyphs)
    wanted.flags = uharfbuzz.SubsetFlags.RETAIN_GIDS | uharfbuzz.SubsetFlags.NO_HINTING
    wanted.drop_table_tag_set.update(int.from_bytes(tag) for tag in (b"GSUB", b"GPOS", b"GDEF", b"BASE"))
    return bytes(uharfbuzz.subset(face, wanted).blob.data)


def _to_unicode(glyphs: dict[int, str]) -> str:
    """The map that lets the labels be searched, copied and read aloud."""
    pairs = "".join(
        f"1 beginbfchar <{glyph:04x}> <{c.encode('utf-16-be').hex()}> endbfchar\n" for glyph, c in glyphs.items()
    )
    return (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
        "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n"
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
        f"1 begincodespacerange <0000> <ffff> endcodespacerange\n{pairs}"
        "endcmap CMapName currentdict /CMap defineresource pop end end"
    )
