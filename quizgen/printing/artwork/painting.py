"""Paints and tags drawings in the places that WeasyPrint gave them, in a PDF that is about to be written."""

import re
from collections.abc import Mapping
from itertools import groupby
from typing import Any

import pydyf

from quizgen.printing.artwork.drawing import Drawing, Frame
from quizgen.printing.artwork.embedding import embed_fonts
from quizgen.printing.artwork.lettering import Label
from quizgen.printing.artwork.specimens import POINTS

_PLACE = re.compile(rb"/\w+\n<</MCID (\d+)>>\nBDC\n((?:[^\n]* (?:cm|gs)\n|q\n)*)/\w+ Do\n((?:Q\n)*)EMC")


def paint_places(pdf: pydyf.PDF, drawings: Mapping[str, Drawing]) -> None:
    """`drawings` are by the alt text of their places."""
    described = [item for item in pdf.objects if isinstance(item, dict) and "Alt" in item]
    places = [(item, drawing) for item in described if (drawing := drawings.get(item["Alt"].string))]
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


def _object(pdf: pydyf.PDF, reference: bytes) -> Any:
    return pdf.objects[int(reference.split()[0])]
