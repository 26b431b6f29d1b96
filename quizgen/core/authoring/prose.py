"""Parses an author's Markdown. Blanks are filled after parsing, so a drawn value is never read as Markdown."""

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING, TypeAlias

from quizgen.core.authoring.blanks import BLANK

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

Filling: TypeAlias = Mapping[str, str]  # what each blank prints; empty leaves braces as they are

# It starts with a digit because most values do, and "${{ low }}-${{ high }}" is money, not maths.
MARK = re.compile("0\ue000(\\d+)\ue001")
_SPECIAL = re.compile(r"[\\`*_\[<&$~\n\r\0\ue000]")
_TIMES = re.compile(r"(?<=[^\W_]|[)\ue001])\*\*?(?=[^\W_]|\(|-\w)")


class Prose:
    """A text with a mark in place of each blank."""

    def __init__(self, text: str, filling: Filling | None = None) -> None:
        self._values: list[str] = []
        self.source = text.replace("\ue000", "")
        if filling:
            self.source = BLANK.sub(lambda blank: self._mark(filling[blank[1]]), self.source)

    @property
    def is_plain(self) -> bool:
        """Whether, within a line, Markdown would leave it as it is. Then the parser need not be loaded."""
        return not _SPECIAL.search(MARK.sub("", self.source))

    def tokens(self, *, inline: bool) -> "list[Token]":
        return _parsed(self.source, inline)

    def fill(self, text: str, quote: Callable[[str], str] = str) -> str:
        return MARK.sub(lambda mark: quote(self._values[int(mark[1])]), text) if self._values else text

    def _mark(self, value: str) -> str:
        self._values.append(value)
        return f"0\ue000{len(self._values) - 1}\ue001"


def filled(text: str, filling: Filling) -> str:
    """Text that is not Markdown, with its blanks filled."""
    return BLANK.sub(lambda blank: filling[blank[1]], text) if filling else text


def plain_text(text: str, filling: Filling | None = None) -> str:
    """One line without markup: a formula is its LaTeX, and an image its description."""
    prose = Prose(text, filling)
    bare = prose.source if prose.is_plain else text_of(prose.tokens(inline=True))
    return " ".join(prose.fill(bare).split())


def text_of(tokens: "list[Token]") -> str:
    return "".join(
        text_of(token.children) if token.children else " " if token.type.endswith("break") else token.content
        for token in tokens
    )


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    class Parser(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return True  # judged when rendered, where a bad image can be reported

    reader = Parser("commonmark", {"html": False}).enable(["table", "strikethrough"])
    reader.inline.ruler.before("emphasis", "times", _times_sign)
    return reader.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)


def _times_sign(state: "StateInline", silent: bool) -> bool:
    """The stars in 2*3*4 and w**2 are arithmetic. As emphasis they would vanish, and leave 234."""
    stars = _TIMES.match(state.src, state.pos, state.posMax)
    if stars is None:
        return False
    if not silent:
        state.pending += stars[0]
    state.pos = stars.end()
    return True


@lru_cache(maxsize=2048)
def _parsed(source: str, inline: bool) -> "list[Token]":
    return parser().parseInline(source) if inline else parser().parse(source)
