"""Swaps drawings for empty images before layout, and paints and tags them in those places afterwards."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element

import pydyf

from quizgen.presenting.figures.table_drawing import TABLE, table_drawing
from quizgen.printing.artwork.drawing import Drawing, Frame, Unpaintable
from quizgen.printing.artwork.embedding import embed_fonts
from quizgen.printing.artwork.figures import figure
from quizgen.printing.artwork.lettering import Label
from quizgen.printing.artwork.sections import section
from quizgen.printing.artwork.specimens import PIXEL, POINTS, Specimens

_FIGURE = re.compile(r'<svg xmlns="http://www.w3.org/2000/svg" class="figure".*?</svg>', re.DOTALL)
_SECTION = re.compile(r'<section (class="(?:question|worked|key)[ "][^>]*)>.*?</section>', re.DOTALL)
_MARK = "\U0010fffd"  # a private character, so that no author's alt text is taken for ours
_PLACE = re.compile(rb"/\w+\n<</MCID (\d+)>>\nBDC\n((?:[^\n]* (?:cm|gs)\n|q\n)*)/\w+ Do\n((?:Q\n)*)EMC")
_TEXT_SIZE = 10.5  # points; figures grow and shrink with the text


class Painter:
    """For one document: `reserve` places in its HTML, then give `finish` to WeasyPrint as the finisher."""

    def __init__(self, widest: float) -> None:
        self._widest = widest  # in ems; a wider figure is scaled down
        self._drawings: dict[str, Drawing] = {}  # by the alt text of its place

    def reserve_figures(self, html: str) -> str:
        html = _swapped(_FIGURE, html, lambda svg: self._figure_place(svg[0], ""))
        return _swapped(TABLE, html, lambda table: self._figure_place(table_drawing(table), "table"))

    def reserve_sections(self, html: str, specimens: Specimens) -> str:
        def place(match: re.Match[str]) -> str:
            drawing = section(match[0], specimens, self._picture)
            size = f"width:{drawing.width:.3f}pt;height:{drawing.height:.3f}pt"
            return self._place(drawing, match[1], f"display:block;{size}")  # with its classes, for its margins

        return _swapped(_SECTION, html, place)

    def _figure_place(self, svg: str | None, classes: str) -> str:
        if svg is None:
            raise Unpaintable
        drawing = figure(str(svg))
        scale = self._scale(drawing)
        return self._place(
            drawing, f'class="{classes}"', f"width:{drawing.width * scale:.3f}em;height:{drawing.height * scale:.3f}em"
        )

    def _scale(self, drawing: Drawing) -> float:
        return min(1 / _TEXT_SIZE, self._widest / drawing.width)

    def _place(self, drawing: Drawing, attributes: str, style: str) -> str:
        alt = f"{_MARK}{len(self._drawings)}"
        self._drawings[alt] = drawing
        return f'<img {attributes} src="{PIXEL}" alt="{alt}" style="{style}"/>'

    def _picture(self, image: Element) -> tuple[Drawing, float]:
        if (drawing := self._drawings.get(image.get("alt", ""))) is None:
            raise Unpaintable
        return drawing, self._scale(drawing)

    def finish(self, document: object, pdf: pydyf.PDF) -> None:
        described = [item for item in pdf.objects if isinstance(item, dict) and "Alt" in item]
        places = [(item, drawing) for item in described if (drawing := self._drawings.get(item["Alt"].string))]
        parents = _object(pdf, _object(pdf, pdf.catalog["StructTreeRoot"])["ParentTree"])["Nums"]
        parents_by_page = dict(zip(parents[::2], parents[1::2], strict=True))
        labels: list[Label] = []
        for reference, on_page in groupby(places, key=lambda place: place[0]["Pg"]):
            page = _object(pdf, reference)
            by_content = {element["K"][0]: (element, drawing) for element, drawing in on_page}
            _Page(pdf, page, parents_by_page[page["StructParents"]], labels).paint(by_content)
        fonts = _object(pdf, _object(pdf, _object(pdf, pdf.page_references[0])["Resources"])["Font"])
        fonts.update(embed_fonts(pdf, dict.fromkeys(labels)))


class _Page:
    def __init__(self, pdf: pydyf.PDF, page: Any, parents: list[bytes], labels: list[Label]) -> None:
        self._pdf, self._content, self._top = pdf, _object(pdf, page["Contents"]), page["MediaBox"][3]
        self._parents = parents  # the structure element of each piece of marked content, by its ID
        self._labels = labels  # gathers those that are painted
        self._spare_ids: list[int] = []

    def paint(self, places: dict[int, tuple[Any, Drawing]]) -> None:
        def painted(place: re.Match[bytes]) -> bytes:
            if int(place[1]) not in places:
                return place[0]
            element, drawing = places.pop(int(place[1]))
            self._spare_ids.append(element["K"].pop())
            del element["Alt"]
            left, top, right, _ = (pixels * POINTS for pixels in element.pop("A")["BBox"])
            tagged = self._tagged(element, drawing, Frame(left, top, (right - left) / drawing.width))
            from_unit_square = f"{1 / drawing.width:.8f} 0 0 {-1 / drawing.height:.8f} 0 1 cm\n"
            return place[2] + f"{from_unit_square}{tagged}\n".encode() + place[3]

        _, _, operators = pydyf.Stream(self._content.stream).data.removesuffix(b"\nendstream").partition(b"\nstream\n")
        self._content.stream = [_PLACE.sub(painted, operators)]
        if places:
            raise RuntimeError("this WeasyPrint draws images in a way that quizgen does not know")

    def _tagged(self, element: Any, drawing: Drawing, on_page: Frame) -> str:
        """Makes `element` the drawing's tag, and returns the operators that paint it."""
        on_page = on_page.then(drawing.frame) if drawing.frame else on_page
        element["S"] = f"/{drawing.tag}"
        if drawing.description:
            left, top, scale = on_page.x, self._top - on_page.y, on_page.scale
            box = f"{left:.1f} {top - drawing.height * scale:.1f} {left + drawing.width * scale:.1f} {top:.1f}"
            element.update(Alt=pydyf.String(drawing.description), A=f"<</O /Layout /BBox [{box}]>>")
        if drawing.scope:
            element["A"] = f"<</O /Table /Scope /{drawing.scope}>>"
        if drawing.children:
            parts = [f"/Artifact BMC\n{drawing.operators}\nEMC"] if drawing.operators else []
            parts += [self._tagged(self._child(element), child, on_page) for child in drawing.children]
            operators = "\n".join(parts)
        else:
            element["K"] = content_id = self._spare_ids.pop() if self._spare_ids else len(self._parents)
            self._parents[content_id : content_id + 1] = [element.reference]
            self._labels += drawing.labels
            operators = f"/{drawing.tag} <</MCID {content_id}>> BDC\n{drawing.operators}\nEMC"
        if drawing.frame is None:
            return operators
        x, y, scale = drawing.frame
        return f"q {scale:.5f} 0 0 {scale:.5f} {x:.2f} {y:.2f} cm\n{operators}\nQ"

    def _child(self, parent: Any) -> Any:
        child = pydyf.Dictionary({"K": pydyf.Array(), "P": parent.reference, "Pg": parent["Pg"]})
        self._pdf.add_object(child)
        parent["K"].append(child.reference)
        return child


def _swapped(pattern: re.Pattern[str], html: str, place: Callable[[re.Match[str]], str]) -> str:
    def place_or_leave(match: re.Match[str]) -> str:
        try:
            return place(match)
        except Unpaintable:
            return match[0]

    return pattern.sub(place_or_leave, html)


def _object(pdf: pydyf.PDF, reference: bytes) -> Any:
    return pdf.objects[int(reference.split()[0])]
