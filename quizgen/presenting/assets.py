"""Turns an author's image files into data URIs that hold the picture and nothing else."""

import re
from base64 import b64encode
from hashlib import sha256
from io import BytesIO
from pathlib import Path

from quizgen.core.errors import QuizgenError, at
from quizgen.files.inside import inside, read_bytes

MAX_FILE_BYTES = 20_000_000
MAX_SVG_BYTES = 2_000_000
MAX_TOTAL_BYTES = 30_000_000
MAX_PIXELS = 60_000_000
KEPT_PIXELS = 1600  # on the longer side: over 200 to the inch across a page

_SVG = "http://www.w3.org/2000/svg"
_NOT_DRAWN = ("script", "metadata", "foreignObject", "set", "animate")
_LOCAL_LINK = re.compile(r"#|data:image/(?:png|jpeg|gif);base64,")
_STYLE_LINK = re.compile(r"""@import|image-set|url\((?![\s'"]*(?:#|data:(?:font|application)/))""", re.IGNORECASE)


def asset_name(path: str) -> str:
    return sha256(path.encode()).hexdigest()[:16]


def data_uri(name: str, folder: Path) -> str:
    if re.match(r"[a-z][a-z0-9+.-]+:|//|\\\\", name, re.IGNORECASE):
        raise QuizgenError(f"the image {name[:80]!r} is an address. Save it in the quiz's folder and name the file.")
    path = inside(folder, name)
    with at(f"the image {name!r}"):
        if path.suffix.lower() == ".svg":
            kind, data = "svg+xml", _drawing(read_bytes(path, MAX_SVG_BYTES))
        else:
            kind, data = _picture(read_bytes(path, MAX_FILE_BYTES))
    return f"data:image/{kind};base64,{b64encode(data).decode()}"


def _picture(data: bytes) -> tuple[str, bytes]:
    """Upright, no larger than a page needs, and without a camera's notes of where it was taken."""
    import warnings

    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"):
            opened = Image.open(BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP"])
        if opened.width * opened.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        kind = "jpeg" if opened.format in ("JPEG", "MPO") else "png"
        image = ImageOps.exif_transpose(opened).convert("RGBA" if opened.has_transparency_data else "RGB")
    except Image.DecompressionBombError:
        raise QuizgenError(f"it has more than {MAX_PIXELS:,} pixels. Make it smaller.") from None
    except (OSError, ValueError, SyntaxError):
        raise QuizgenError("it is not a whole PNG, JPEG, GIF, WebP or SVG file. Save it again as a PNG.") from None
    if image.mode == "RGBA" and image.getchannel("A").getextrema() == (255, 255):
        image = image.convert("RGB")  # a screenshot's unused transparency would be split off again for every PDF
    image.thumbnail((KEPT_PIXELS, KEPT_PIXELS))
    image.info.clear()
    image.save(buffer := BytesIO(), kind, quality=90)
    return kind, buffer.getvalue()


def _drawing(data: bytes) -> bytes:
    """An SVG without scripts. One that needs another file is refused, since it would print with a hole in it."""
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(data)  # it loads no outside entity, and limits the growth of inner ones
        if root.tag not in ("svg", f"{{{_SVG}}}svg"):
            raise ValueError("it does not start with <svg>")
        if root.tag == "svg":
            root.set("xmlns", _SVG)
        for parent in root.iter():
            parent[:] = [child for child in parent if _local(child.tag) not in _NOT_DRAWN]
            tag = _local(parent.tag)
            for key, value in list(parent.items()):
                name = _local(key)
                if name.startswith("on") or name == "base" or (tag, name) == ("a", "href"):
                    del parent.attrib[key]
                elif name in ("href", "src") and not _LOCAL_LINK.match(value):
                    raise _needs_another_file(value)
                else:
                    _require_closed_style(value, name == "style")
            if tag == "style":
                _require_closed_style("".join(parent.itertext()), True)
        ElementTree.register_namespace("", _SVG)
        ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
        cleaned: bytes = ElementTree.tostring(root)
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError) as error:
        raise QuizgenError(f"it is not a whole SVG file ({error}). Save it again, or as a PNG.") from None
    return cleaned


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _require_closed_style(text: str, is_css: bool) -> None:
    if _STYLE_LINK.search(text) or ("\\" in text and (is_css or "(" in text)):  # an escape could spell url(
        raise _needs_another_file(text.strip())


def _needs_another_file(link: str) -> QuizgenError:
    return QuizgenError(f"it refers to something outside itself ({link[:60]!r}). Embed that in it, or save a PNG.")
