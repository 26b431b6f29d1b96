"""The `{{ blanks }}` of an author's text: what each one prints."""

import re
from typing import NamedTuple

from quizgen.core.authoring.expressions import Expression, parse
from quizgen.core.authoring.functions import Term
from quizgen.core.exact import DecimalMark, decimal_text, fits, places_of, places_to_show

BLANK = re.compile(r"\{\{([^{}]*)\}\}")
EXACT_PLACES = 15  # a number that needs more is taken never to end
_SHOWN_PLACES = 3
_STYLE = re.compile(r"\s*(?:(paren|signed)|(?:fixed|round)\((\d)\))\s*")


class Blank(NamedTuple):
    """`{{ w * x | fixed(2) | paren }}`"""

    expression: Expression
    places: int | None = None
    style: str = ""

    def text(self, value: Term, decimal: DecimalMark) -> str:
        if isinstance(value, str):
            return value
        if isinstance(value, tuple):
            texts = [f"({self.text(v, decimal)})" if isinstance(v, tuple) else self.text(v, decimal) for v in value]
            return (", " if decimal == "point" else "; ").join(texts)
        places = self.places
        if places is None and not fits(value, EXACT_PLACES):
            places = places_to_show(value, _SHOWN_PLACES)
        text = decimal_text(value, places).replace("-", "−").replace(".", "." if decimal == "point" else ",")
        if self.style == "signed":
            return f"− {text[1:]}" if text[0] == "−" else f"+ {text}"
        return f"({text})" if self.style == "paren" and text[0] == "−" else text

    def is_exact(self, value: Term) -> bool:
        """Whether what it prints is all of the value."""
        return ends(value, EXACT_PLACES if self.places is None else self.places)


def blanks_in(text: str) -> dict[str, Blank]:
    """By what stands between the braces."""
    if re.search(r"\{\{\s", BLANK.sub("", text)):
        raise ValueError("a '{{' is never closed. End it with '}}'")
    return {inside: _blank(inside) for inside in BLANK.findall(text)}


def ends(value: Term, places: int = EXACT_PLACES) -> bool:
    if isinstance(value, tuple):
        return all(ends(entry, places) for entry in value)
    return isinstance(value, str) or places_of(value, places) is not None


def _blank(inside: str) -> Blank:
    source, *styles = re.split(r"\|(?![^'\"]*['\"])", inside)
    blank = Blank(parse(source))
    for style in styles:
        if not (known := _STYLE.fullmatch(style)):
            raise ValueError(f"{style.strip()!r} cannot follow '|'. Use fixed(2), paren or signed")
        blank = blank._replace(style=known[1]) if known[1] else blank._replace(places=int(known[2]))
    return blank
