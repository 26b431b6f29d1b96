"""Takes a question's HTML apart into text, tables and figures, for systems that show no HTML."""

import re
from html import unescape
from html.parser import HTMLParser
from typing import NamedTuple, TypeAlias

from quizgen.exporting.google.formula_text import formula_text, scripted


class Cell(NamedTuple):
    text: str
    is_heading: bool = False
    is_marked: bool = False


class Table(NamedTuple):
    caption: str
    rows: list[list[Cell]]
    is_grid: bool

    @property
    def title(self) -> str:
        return self.caption or ("Grid" if self.is_grid else "Table")

    @property
    def description(self) -> str:
        rows = [" | ".join(_cell_text(cell) for cell in row) for row in self.rows]
        return "\n".join([f"{self.title}, row by row:", *rows])


class Figure(NamedTuple):
    source: str  # an <svg> element or a data URI
    description: str
    is_formula: bool = False
    is_flat: bool = False  # a formula that its description says in full
    is_in_text: bool = False  # the text before it already holds its description

    @property
    def is_worth_showing(self) -> bool:
        return not (self.is_flat and self.is_in_text)


Block: TypeAlias = str | Table | Figure

_SVG_TAG = re.compile(r"<(/?)svg\b[^>]*>")
_LABEL = re.compile(r'<svg\b[^>]*\baria-label="([^"]*)"|<title>([^<]*)</title>')
_PARAGRAPHS = frozenset(["p", "div", "pre", "blockquote", "hr", "section", "h1", "h2", "h3", "h4", "h5", "h6"])
_SPACES = re.compile(r"[ \t\r\n]+")
_INDENT = "\u00a0"  # a form would drop ordinary spaces at the start of a line


def plain_text(html: str) -> str:
    """With tables row by row and figures by their descriptions, so that the question can still be answered."""
    return "\n\n".join(filter(None, map(text_of, blocks(html))))


def text_of(block: Block) -> str:
    if isinstance(block, Figure):
        return "" if block.is_in_text else _named(block)
    return block if isinstance(block, str) else block.description


def blocks(html: str) -> list[Block]:
    reader, start, depth = _Reader(), 0, 0
    for tag in _SVG_TAG.finditer(html):  # cut out whole, since an HTML parser would spoil their names' case
        depth += -1 if tag[1] else 1
        if depth == 1 and not tag[1]:
            reader.feed(html[start : tag.start()])
            start = tag.start()
        elif depth == 0:
            svg, start = html[start : tag.end()], tag.end()
            label = _LABEL.search(svg)
            description = unescape(label[1] or label[2] or "") if label else ""
            reader.add(Figure(svg, description))
    reader.feed(html[start:])
    reader.close()
    return reader.blocks


def _named(figure: Figure) -> str:
    return figure.description if figure.is_formula else f"[Figure: {figure.description or 'no description'}]"


def _cell_text(cell: Cell) -> str:
    return f"{cell.text} (shaded)" if cell.is_marked else cell.text or "(blank)"


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self._pieces: list[str] = []  # of the paragraph or cell being read
        self._figures: list[Figure] = []
        self._has_words = False
        self._open: list[tuple[int, str]] = []  # where each open <sub>, <sup> or link starts, and the link's address
        self._lists: list[int | None] = []  # the next number of each open list; None for bullets
        self._spacing = ""  # "pre" keeps all white space, "lines" only line breaks
        self._table: Table | None = None
        self._cell = Cell("")

    def add(self, figure: Figure) -> None:
        self._pieces.append(_named(figure))
        self._figures.append(figure)

    def handle_data(self, data: str) -> None:
        self._has_words |= not data.isspace()
        if self._spacing == "pre":
            self._pieces.append(data.expandtabs(4).replace(" ", _INDENT))
        else:
            self._pieces.append(re.sub("[ \t]+", " ", data) if self._spacing else _SPACES.sub(" ", data))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        style = values.get("class", "")
        if tag == "br":
            self._pieces.append("\n")
        elif tag == "s":
            self._pieces.append("[struck out: ")
        elif tag == "img" and style == "math":
            formula = formula_text(values["alt"])
            self.add(Figure(values["src"], formula.text, is_formula=True, is_flat=formula.is_flat))
        elif tag == "img":
            self.add(Figure(values.get("src", ""), values.get("alt", "")))
        elif tag in ("sub", "sup", "a"):
            self._open.append((len(self._pieces), values.get("href", "")))
        elif tag == "table":
            self._end_paragraph()
            self._table = Table("", [], is_grid="grid" in style)
        elif self._table:
            if tag == "tr":
                self._table.rows.append([])
            elif tag in ("td", "th"):
                self._cell = Cell("", tag == "th", "on" in style.split())
        elif tag in ("ul", "ol"):
            self._lists.append(int(values.get("start") or 1) if tag == "ol" else None)
        elif tag == "li" and self._lists:
            number = self._lists[-1]
            self._lists[-1] = None if number is None else number + 1
            self._pieces.append(f"\n{_INDENT * 4 * (len(self._lists) - 1)}{'•' if number is None else f'{number}.'} ")
        elif tag in _PARAGRAPHS:
            if not self._lists:
                self._end_paragraph()
            self._spacing = "pre" if tag == "pre" else "lines" if "work" in style.split() else ""
            self._pieces.append("\n" if self._spacing else " ")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("sub", "sup", "a") and self._open:
            start, address = self._open.pop()
            inner = "".join(self._pieces[start:])
            sign = "^" if tag == "sup" else "_"
            self._pieces[start:] = [_linked(inner, address) if tag == "a" else scripted(inner, sign)]
        elif tag == "s":
            self._pieces.append("]")
        elif self._table:
            self._end_in_table(self._table, tag)
        elif tag in ("ul", "ol") and self._lists:
            self._lists.pop()
        if tag in _PARAGRAPHS or tag in ("ul", "ol"):
            self._spacing = ""
            if not self._lists and not self._table:
                self._end_paragraph()

    def close(self) -> None:
        super().close()
        self._end_paragraph()

    def _end_in_table(self, table: Table, tag: str) -> None:
        if tag == "caption":
            self._table = table._replace(caption=self._take_text())
        elif tag in ("td", "th") and table.rows:
            table.rows[-1].append(self._cell._replace(text=" ".join(self._take_text().split())))
        elif tag == "table":
            self.blocks += [table] * any(table.rows) + [figure._replace(is_in_text=True) for figure in self._figures]
            self._table, self._figures = None, []

    def _end_paragraph(self) -> None:
        has_words, text = self._has_words, self._take_text()
        self.blocks += [text] * has_words + [figure._replace(is_in_text=has_words) for figure in self._figures]
        self._figures = []

    def _take_text(self) -> str:
        text = re.sub(" +", " ", "".join(self._pieces))
        self._pieces, self._has_words = [], False
        return re.sub(" ?\n ?", "\n", text).strip(" \n")


def _linked(text: str, address: str) -> str:
    return f"{text} ({address})" if address and address != text else text
