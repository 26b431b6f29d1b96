"""Lays slides out, each as large as it will go on one page."""

from collections.abc import Sequence
from io import BytesIO
from itertools import pairwise
from typing import Any

from quizgen.printing.pages import Page
from quizgen.record import Record
from quizgen.reporting.slides import Slide

# Figures are drawn to a worksheet's scale, so a slide is laid out on a small page, and that page is then enlarged.
# These are its widths, as in slides.css, in the order tried. What fits on none runs to more pages at a legible size.
_CANVASES = (480, 544, 624, 720, 816, 624)
_WIDTH, _HEIGHT = 960, 540


def deck_html(record: Record, slides: Sequence[Slide]) -> bytes:
    return _page(slides, [_CANVASES[1]] * 2 * len(slides)).html(record)


def deck_pdf(record: Record, slides: Sequence[Slide]) -> bytes:
    import pikepdf  # slow to import

    pdf = pikepdf.open(BytesIO(_page(slides, _fitting_widths(record, slides)).pdf(record)))
    for page in pdf.pages:
        scale = _WIDTH / float(page.mediabox[2])
        page.contents_add(f"{scale:.5f} 0 0 {scale:.5f} 0 0 cm\n".encode(), prepend=True)
        page.MediaBox = page.TrimBox = page.BleedBox = [0, 0, _WIDTH, _HEIGHT]
        for link in page.obj.get("/Annots", pikepdf.Array()).as_list():
            link.Rect = [float(edge) * scale for edge in link.Rect.as_list()]
    for bookmark in _bookmarks(pdf):
        bookmark[2], bookmark[3] = 0, _HEIGHT
    pdf.save(buffer := BytesIO(), deterministic_id=True)
    return buffer.getvalue()


def _fitting_widths(record: Record, slides: Sequence[Slide]) -> list[int]:
    """For each question and its solution in turn. Only slides that overflowed are tried again."""
    import pikepdf

    widths, overflowing = [_CANVASES[-1]] * 2 * len(slides), set(range(2 * len(slides)))
    for canvas in _CANVASES[:-1]:
        if not overflowing:
            break
        tried = sorted(overflowing)
        page = _page(slides, [canvas if index in overflowing else None for index in range(len(widths))])
        with pikepdf.open(BytesIO(page.pdf(record))) as pdf:
            starts = [pdf.pages.index(pikepdf.Page(bookmark[0])) for bookmark in _bookmarks(pdf)]
            for index, (start, end) in zip(tried, pairwise([*starts, len(pdf.pages)]), strict=True):
                if end - start == 1:
                    widths[index] = canvas
                    overflowing.remove(index)
    return widths


def _bookmarks(pdf: Any) -> list[Any]:
    """Each slide's heading is one, which says on what page it starts."""
    return [item.destination for item in pdf.open_outline().root]


def _page(slides: Sequence[Slide], widths: Sequence[int | None]) -> Page:
    """What has no width is left out."""
    return Page("reports/slides.html", {"slides": slides, "widths": widths}, "reports/slides.css", "standard")
