"""Writes an author's LaTeX as a line of text, such as (a + b)/2, where a formula cannot be set."""

import re
from contextlib import suppress
from functools import lru_cache
from html import unescape
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_SMALL = {
    "^": dict(zip("0123456789+-−()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿ", strict=True)),
    "_": dict(zip("0123456789+-−()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎", strict=True)),
}
_ACCENTS = {"^": "\u0302", "¯": "\u0304", "―": "\u0304", "~": "\u0303"}
_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "munderover": "_^"}
_STACKED = ("mfrac", "msqrt", "mtable", "mover", "munder", "munderover", "msubsup")
# A drawn value stands in the text without its braces, and LaTeX would take only the first digit of 2^10.
# A bare % would hide the rest.
_MISREAD = re.compile(r"(?:[\^_}]|\\(?:sqrt|[dt]?frac))\s*(?:\d[.,]?\d|−)|(?<!\\)%")
# The converter does not know that these hold rows, and would print their & signs.
_ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:aligned|gathered|gather|eqnarray|flalign)\*?\}")


class FormulaText(NamedTuple):
    text: str
    is_flat: bool  # a picture would show no more


@lru_cache(maxsize=1024)
def formula_text(latex: str) -> FormulaText:
    """The LaTeX itself, if it holds anything that one line could misstate."""
    from latex2mathml.converter import convert_to_element  # slow to import

    if not _MISREAD.search(latex):
        with suppress(Exception):  # the converter raises many unrelated kinds
            root = convert_to_element(_ALIGNED.sub(r"\1{align*}", latex))
            text = re.sub(r"(?<=[\w)]) ?−", " − ", " ".join(_line(root).split())).replace(" )", ")")
            return FormulaText(text, not re.search("[_^]", text) and all(n.tag not in _STACKED for n in root.iter()))
    return FormulaText(latex, False)


def scripted(text: str, sign: str) -> str:
    """A power (`sign` is ^) or an index (_), in small characters where there are any."""
    small = _SMALL[sign]
    if all(character in small for character in text):
        return "".join(small[character] for character in text)
    return sign + (text if len(text) == 1 else f"({text})")


def _line(node: "Element") -> str:
    if node.tag in ("mi", "mn", "mo", "mtext"):
        text = unescape(node.text or "")
        is_spaced = (node.tag != "mtext" and re.fullmatch("[a-z]{2,}", text)) or text in tuple("=+×÷·<>≤≥≈≠←→")
        return f" {text} " if is_spaced else text
    if node.get("linebreak"):
        return "; "
    if node.tag == "mtr" and [cell.get("columnalign") for cell in node[:2]] == ["right", "left"]:
        sides = list(map(_line, node))  # each pair of cells is one equation, cut where it lines up
        return ", ".join("".join(sides[start : start + 2]).strip() for start in range(0, len(sides), 2))
    written = list(map(_line, node))
    if node.tag in ("math", "mrow", "mstyle", "mspace", "mtd"):
        return "".join(written) or " "
    parts = [part.strip() for part in written]
    if node.tag in _SCRIPTS:
        scripts = "".join(map(scripted, parts[1:], _SCRIPTS[node.tag]))
        is_compound = node[0].tag == "mrow" and len(node[0]) > 1
        base = f"({parts[0]})" if is_compound else parts[0]
        return base + scripts if set(scripts).isdisjoint("^_") else f"{base}{scripts} "  # x_i y, not x_iy
    if node.tag == "mfrac" and not node.attrib:
        return f"({_grouped(parts[0])}/{_grouped(parts[1])})"
    if node.tag == "msqrt":
        return f"√({''.join(parts)})"
    if node.tag == "mover" and len(parts[0]) == 1:
        return parts[0] + _ACCENTS[parts[1]]
    return {"mtr": ", ", "mtable": "; "}[node.tag].join(parts)


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\d.]+|\w", text) else f"({text})"
