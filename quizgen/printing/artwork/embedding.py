"""Embeds the glyphs that a document's labels use, and no others."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import pydyf
import uharfbuzz

from quizgen.core.rng import digest
from quizgen.presenting.fonts import Face
from quizgen.printing.artwork.lettering import UNITS, Label, font_of, resource_name

_SHAPING_TABLES = [int.from_bytes(tag) for tag in (b"GSUB", b"GPOS", b"GDEF", b"BASE")]


def embed_fonts(pdf: pydyf.PDF, labels: Iterable[Label]) -> dict[str, bytes]:
    """References to the fonts, by the names under which `show` asks for them."""
    used: dict[Face, dict[int, str]] = defaultdict(dict)
    for label in labels:
        used[label.face].update(label.glyphs)
    return {resource_name(face): _embed(pdf, face, dict(sorted(glyphs.items()))) for face, glyphs in used.items()}


def _embed(pdf: pydyf.PDF, face: Face, glyphs: dict[int, str]) -> bytes:
    def added(item: Any) -> bytes:
        pdf.add_object(item)
        return bytes(item.reference)

    font = font_of(face)
    tag = "".join(chr(ord("A") + byte % 26) for byte in digest(list(glyphs)).to_bytes(32)[:6])
    name = f"/{tag}+{resource_name(face)}"
    program, extents = _subset(face, glyphs), font.get_font_extents("ltr")
    descriptor = {
        "Type": "/FontDescriptor", "FontName": name, "Flags": 4, "ItalicAngle": 0, "StemV": 80, "CapHeight": 660,
        "Ascent": extents.ascender, "Descent": extents.descender,
        "FontBBox": pydyf.Array([0, extents.descender, UNITS, extents.ascender]),
        "FontFile2": added(pydyf.Stream([program], {"Length1": len(program)}, compress=True)),
    }  # fmt: skip
    widths = " ".join(f"{glyph} [{font.get_glyph_h_advance(glyph)}]" for glyph in glyphs)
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


def _subset(face: Face, glyphs: Iterable[int]) -> bytes:
    wanted = uharfbuzz.SubsetInput()
    wanted.glyph_set.update(glyphs)
    wanted.flags = uharfbuzz.SubsetFlags.RETAIN_GIDS | uharfbuzz.SubsetFlags.NO_HINTING
    wanted.drop_table_tag_set.update(_SHAPING_TABLES)
    return bytes(uharfbuzz.subset(font_of(face).face, wanted).blob.data)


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
