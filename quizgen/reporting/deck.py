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

    widths, overflowing = [0] * 2 * len(slides), set(range(2 * len(slides)))
    for canvas in _CANVASES:
        widths = [canvas if index in overflowing else width for index, width in enumerate(widths)]
        pdf = pikepdf.open(BytesIO(_page(slides, widths).pdf(record)))
        # Each slide's heading is a bookmark, which says on what page it starts.
        bookmarks: list[Any] = [item.destination for item in pdf.open_outline().root]
        starts = [pdf.pages.index(pikepdf.Page(bookmark[0])) for bookmark in bookmarks]
        overflowing = {i for i, (start, end) in enumerate(pairwise([*starts, len(pdf.pages)])) if end - start > 1}
        if not overflowing:
            break
    for page in pdf.pages:
        scale = _WIDTH / float(page.mediabox[2])
        page.contents_add(f"{scale:.5f} 0 0 {scale:.5f} 0 0 cm\n".encode(), prepend=True)
        page.MediaBox = page.TrimBox = page.BleedBox = [0, 0, _WIDTH, _HEIGHT]
        for link in page.obj.get("/Annots", pikepdf.Array()).as_list():
            link.Rect = [float(edge) * scale for edge in link.Rect.as_list()]
    for bookmark in bookmarks:
        bookmark[2], bookmark[3] = 0, _HEIGHT
    pdf.save(buffer := BytesIO(), deterministic_id=True)
    return buffer.getvalue()


def _page(slides: Sequence[Slide], widths: list[int]) -> Page:
    return Page("reports/slides.html", {"slides": slides, "widths": widths}, "reports/slides.css", "standard")
