"""Turns HTML into PDF with WeasyPrint, which is imported only here and only when needed."""

import io
import sys
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout, suppress
from functools import cache, lru_cache
from html import escape
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from quizgen.core.errors import QuizgenError
from quizgen.core.workers import forbid_forking
from quizgen.presenting.fonts import FONT_FILES

if TYPE_CHECKING:
    from quizgen.printing.artwork.specimens import Specimens

Painted: TypeAlias = Literal["nothing", "figures", "sections"]

_JOINED_AT_ONCE = 40
_GET_PANGO = {
    "darwin": "Install it with 'brew install pango'",
    "win32": "Install MSYS2 and run 'pacman -S mingw-w64-ucrt-x86_64-pango' in it",
}
_GET_PANGO_ON_LINUX = "Install it with 'sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0'"


class NoPangoError(QuizgenError):
    """No PDF can be made on this machine."""


@cache
def load_engine() -> ModuleType:
    try:
        with redirect_stdout(io.StringIO()):  # it prints a banner when Pango is missing
            import weasyprint
    except OSError:
        remedy = _GET_PANGO.get(sys.platform, _GET_PANGO_ON_LINUX)
        raise NoPangoError(
            f"PDFs need the Pango library, which is missing. {remedy}, or use --html for pages to print from a browser."
        ) from None
    return weasyprint  # type: ignore[no-any-return]


def preload() -> None:
    """Import all that printing needs, once, so that forked workers share it. A missing Pango is reported later."""
    with suppress(NoPangoError):
        load_engine()
    for module in (f"{__package__}.artwork.painting", f"{__package__}.artwork.places", "PIL.PngImagePlugin", "pikepdf"):
        import_module(module)


def to_pdf(html: str, css: str, *, paint: Painted = "figures", widest: float = 44, language: str = "en") -> bytes:
    """A tagged PDF. Nothing in `html` or `css` can read a file or reach the network.

    `paint` says what skips WeasyPrint's layout. Painted figures and tables take no style from `css`, and none is wider
    than `widest` ems. Painted sections follow as much of `css` as quizgen's own stylesheet uses.
    """
    from quizgen.printing.artwork.painting import paint_places
    from quizgen.printing.artwork.places import Places

    places = Places(widest)
    # Where a closing space alone overflows the line, WeasyPrint breaks it after the first word.
    html = "</p>".join(part.rstrip(" \n") for part in html.split("</p>"))
    if paint != "nothing":
        html = places.reserve_figures(html)
    if paint == "sections":
        html = places.reserve_sections(html, _specimens(css, language))
    document = _laid_out(html, css)
    data: bytes = document.write_pdf(pdf_variant="pdf/ua-1", finisher=lambda _, pdf: paint_places(pdf, places.drawings))
    return data


def joined(paths: Sequence[Path | io.BytesIO], *, double_sided: bool = False) -> bytes:
    """One PDF of them all. With `double_sided`, a blank page keeps each from starting on the back of the last."""
    import pikepdf

    if len(paths) > _JOINED_AT_ONCE:  # an open worksheet takes a megabyte, mostly for tags that joining drops
        groups = (paths[start : start + _JOINED_AT_ONCE] for start in range(0, len(paths), _JOINED_AT_ONCE))
        paths = [io.BytesIO(joined(group, double_sided=double_sided)) for group in groups]
    with ExitStack() as sources, pikepdf.new() as whole:
        for path in paths:
            data = path if isinstance(path, io.BytesIO) else io.BytesIO(path.read_bytes())  # holds no file open
            part = sources.enter_context(pikepdf.open(data))
            whole.pages.extend(part.pages)
            if double_sided and len(part.pages) % 2:
                _, _, width, height = map(float, part.pages[0].mediabox.as_list())
                whole.add_blank_page(page_size=(width, height))
        whole.save(buffer := io.BytesIO(), deterministic_id=True)
    return buffer.getvalue()


def _laid_out(html: str, css: str) -> Any:
    document = load_engine().HTML(string=html, url_fetcher=_fetcher("data"))
    return document.render(stylesheets=[_stylesheet(css)], font_config=_fonts())


@lru_cache(maxsize=8)
def _specimens(css: str, language: str) -> "Specimens":
    from quizgen.printing.artwork.specimens import Specimens

    return Specimens(lambda body: _laid_out(f'<html lang="{escape(language)}">{body}', css))


@cache
def _fetcher(protocol: str) -> Any:
    return load_engine().URLFetcher(allowed_protocols=[protocol])


@cache
def _fonts() -> Any:
    forbid_forking()
    engine = load_engine()
    fonts = engine.text.fonts.FontConfiguration()
    faces = "".join(face.css(path.as_uri()) for face, path in FONT_FILES.items())
    engine.CSS(string=faces, font_config=fonts, url_fetcher=_fetcher("file"))
    return fonts


@lru_cache(maxsize=8)
def _stylesheet(css: str) -> Any:
    return load_engine().CSS(string=css, font_config=_fonts(), url_fetcher=_fetcher("data"))
