"""Turns figures and authors' images into PNGs, for systems that take no SVG. It needs no system library or font."""

import re
from base64 import b64decode
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

import resvg_py
from PIL import Image

from quizgen.core.errors import QuizgenError
from quizgen.presenting.fonts import FONT_FILES, SANS, SERIF

ZOOM = 2  # pixels for each one shown, so that small labels stay sharp
MAX_WIDTH, MAX_HEIGHT = 1480, 6000
_OUTSIDE_LINK = re.compile(r"""href\s*=\s*(["'])(?!#|data:).*?\1""", re.DOTALL)
_FONTS = [str(path) for path in FONT_FILES.values()]


class Picture(NamedTuple):
    data: bytes
    mime: str
    width: int  # as it should be shown, in CSS pixels
    height: int


@lru_cache(maxsize=256)
def svg_to_png(svg: str, zoom: float = ZOOM) -> Picture:
    """On white, since black lines on a clear ground vanish in a dark theme."""
    zoom = min(zoom, MAX_HEIGHT / _longest_side(svg))
    try:
        data = resvg_py.svg_to_bytes(
            _OUTSIDE_LINK.sub('href=""', svg),  # resvg would read any local file that the figure names
            zoom=zoom,
            dpi=96,
            background="white",
            font_files=_FONTS,
            skip_system_fonts=svg.isascii() and "&#" not in svg,  # slow to list, and only other scripts need them
            font_family=SANS,
            sans_serif_family=SANS,
            serif_family=SERIF,
            monospace_family="DejaVu Sans",
        )
    except ValueError as error:
        raise QuizgenError(f"a figure cannot be drawn ({error}). Save it as a PNG, and build again.") from error
    image = Image.open(BytesIO(data))
    return _encoded(image.convert("RGB"), zoom, is_drawing=True)


def picture_of(uri: str) -> Picture:
    """The image in a base64 data URI, as a PNG or a JPEG. Large ones are scaled down."""
    kind, _, text = uri.partition(",")
    data = b64decode(text)
    if "svg" in kind:
        return svg_to_png(data.decode("utf-8", errors="replace"))
    try:
        image = Image.open(BytesIO(data)).convert("RGBA")
    except OSError as error:
        raise QuizgenError("an image cannot be read. Save it as a PNG, and build again.") from error
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    return _encoded(on_white, 1, is_photo="jpeg" in kind)


def _longest_side(svg: str) -> float:
    """Roughly, from the first tag: enough to keep a poster-sized figure from filling the memory."""
    root = svg[svg.find("<svg") :].partition(">")[0]
    sizes = re.findall(r"""\s(?:width|height)=["']([\d.]+)[a-z]*["']""", root)
    box = re.findall(r"""viewBox=["']([^"']*)""", root)
    return max([1, *map(float, re.findall(r"\d+(?:\.\d+)?", " ".join(sizes or box)))])


def _encoded(image: Image.Image, zoom: float, *, is_drawing: bool = False, is_photo: bool = False) -> Picture:
    width, height = (max(round(side / zoom), 1) for side in image.size)
    image.thumbnail((MAX_WIDTH, MAX_HEIGHT))
    if is_drawing:  # a palette halves its size
        image = image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    kind, buffer = "jpeg" if is_photo else "png", BytesIO()
    image.save(buffer, kind, quality=90)
    return Picture(buffer.getvalue(), f"image/{kind}", width, height)
