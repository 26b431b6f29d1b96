"""Swaps figures and tables for empty images before layout, and paints and tags them in those places afterwards."""

import re
from itertools import groupby
from typing import Any

import pydyf

from quizgen.presenting.figures.table_drawing import TABLE, table_drawing
from quizgen.printing.artwork.lettering import embed, resource_name
from quizgen.printing.artwork.operators import Artwork, Text, artwork

_FIGURE = re.compile(r'<svg xmlns="http://www.w3.org/2000/svg" class="figure".*?</svg>', re.DOTALL)
_PIXEL = (
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=="
)
_MARK = "\U0010fffd"  # begins the alt text of a place that is ours to fill
_PLACE = re.compile(rb"/\w+\n<</MCID (\d+)>>\nBDC\n((?:[^\n]* (?:cm|gs)\n|q\n)*)/\w+ Do\n((?:Q\n)*)EMC")
_TEXT_SIZE = 10.5  # points; figures grow and shrink with the text
_SCOPES = {"col": "/Column", "row": "/Row"}


class Painter:
    """For one document: `reserve` its HTML, then give `finish` to WeasyPrint as the finisher."""

    def __init__(self, widest: float) -> None:
        self._widest = widest  # in ems; a wider figure is scaled down
        self._works: list[Artwork] = []

    def reserve(self, html: str) -> str:
        html = _FIGURE.sub(lambda figure: self._place(figure[0]) or figure[0], html)
        return TABLE.sub(lambda table: self._place(table_drawing(table), " table") or table[0], html)

    def _place(self, svg: str | None, kind: str = "") -> str:
        work = artwork(str(svg)) if svg else None
        if work is None:
            return ""
        self._works.append(work)
        scale = min(1 / _TEXT_SIZE, self._widest / work.width)
        size = f"width:{work.width * scale:.3f}em;height:{work.height * scale:.3f}em"
        return f'<img class="artwork{kind}" src="{_PIXEL}" alt="{_MARK}{len(self._works) - 1}" style="{size}">'

    def finish(self, document: object, pdf: pydyf.PDF) -> None:
        places = [item for item in pdf.objects if isinstance(item, dict) and _alt(item).startswith(_MARK)]
        parents = _object(pdf, _object(pdf, pdf.catalog["StructTreeRoot"])["ParentTree"])["Nums"]
        parents_by_page = dict(zip(parents[::2], parents[1::2], strict=True))
        for reference, elements in groupby(places, key=lambda element: element["Pg"]):
            page = _object(pdf, reference)
            works = {element["K"][0]: (element, self._works[int(_alt(element)[1:])]) for element in elements}
            _Page(pdf, parents_by_page[page["StructParents"]]).paint(_object(pdf, page["Contents"]), works)
        fonts = _object(pdf, _object(pdf, _object(pdf, pdf.page_references[0])["Resources"])["Font"])
        for bold in (False, True):
            if used := set("".join(t.characters for work in self._works for t in work.texts if t.bold == bold)):
                fonts[resource_name(bold)] = embed(pdf, used, bold)


class _Page:
    def __init__(self, pdf: pydyf.PDF, parents: list[bytes]) -> None:
        self._pdf = pdf
        self._parents = parents  # the structure element of each piece of marked content, by its ID

    def paint(self, content: pydyf.Stream, works: dict[int, tuple[Any, Artwork]]) -> None:
        def painted(place: re.Match[bytes]) -> bytes:
            if int(place[1]) not in works:
                return place[0]
            element, work = works.pop(int(place[1]))
            is_table = any(text.role for text in work.texts)
            drawing = self._table(element, work) if is_table else self._figure(element, work)
            from_unit_square = f"{1 / work.width:.8f} 0 0 {-1 / work.height:.8f} 0 1 cm\n"
            return place[2] + f"{from_unit_square}{drawing}\n".encode() + place[3]

        _, _, operators = pydyf.Stream(content.stream).data.removesuffix(b"\nendstream").partition(b"\nstream\n")
        content.stream = [_PLACE.sub(painted, operators)]
        if works:
            raise RuntimeError("this WeasyPrint draws images in a way that quizgen does not know")

    def _figure(self, element: Any, work: Artwork) -> str:
        element["Alt"] = pydyf.String(work.description)
        return _marked("Figure", element["K"][0], "\n".join([work.shapes, *(text.operators for text in work.texts)]))

    def _table(self, element: Any, work: Artwork) -> str:
        """The place's own element becomes a table of rows and cells, as a screen reader expects."""
        spare_ids = [element["K"].pop()]
        element["S"] = "/Table"
        del element["Alt"]
        drawing = [f"/Artifact BMC\n{work.shapes}\nEMC"]
        for row, texts in groupby(work.texts, key=lambda text: text.role.partition(" ")[2]):
            parent = self._child(element, "/TR") if row else element
            drawing += [self._cell(parent, text, spare_ids) for text in texts]
        return "\n".join(drawing)

    def _cell(self, parent: Any, text: Text, spare_ids: list[int]) -> str:
        role = text.role.partition(" ")[0]
        tag = "Caption" if role == "caption" else "TH" if role in _SCOPES else "TD"
        cell = self._child(parent, f"/{tag}")
        if role in _SCOPES:
            cell["A"] = f"<</O /Table /Scope {_SCOPES[role]}>>"
        content_id = spare_ids.pop() if spare_ids else len(self._parents)
        self._parents[content_id : content_id + 1] = [cell.reference]
        cell["K"] = content_id
        return _marked(tag, content_id, text.operators)

    def _child(self, parent: Any, tag: str) -> Any:
        child = pydyf.Dictionary({"S": tag, "K": pydyf.Array(), "P": parent.reference, "Pg": parent["Pg"]})
        self._pdf.add_object(child)
        parent["K"].append(child.reference)
        return child


def _marked(tag: str, content_id: int, operators: str) -> str:
    return f"/{tag} <</MCID {content_id}>> BDC\n{operators}\nEMC"


def _alt(element: dict[str, Any]) -> str:
    return str(element["Alt"].string) if "Alt" in element else ""


def _object(pdf: pydyf.PDF, reference: bytes) -> Any:
    return pdf.objects[int(reference.split()[0])]
