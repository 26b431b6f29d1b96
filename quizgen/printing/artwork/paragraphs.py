"""Breaks a paragraph of words into lines, and paints them."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from quizgen.printing.artwork.drawing import Drawing, Unpaintable
from quizgen.printing.artwork.lettering import Label, shaped, show
from quizgen.printing.artwork.specimens import Block, Lettering

LINE_BREAK = "\u2028"  # stands for <br>, which no white-space rule touches
_SPACES, _DASHES = " \u2002\u2003", "-–—/"
_WORD = re.compile(
    "[{0}]|(?=.)[^{0}{1}{2}]*[{1}]*[{2}]*".format(*map(re.escape, ("\t" + LINE_BREAK, _DASHES, _SPACES)))
)
_NEVER_STARTS_A_LINE = ")]}!?,.:;/"
_COLLAPSED = {"normal": re.compile(r"[ \t\n]+"), "pre-line": re.compile(r"[ \t]+")}


class Run(NamedTuple):
    text: str
    lettering: Lettering
    margin: float = 0  # before it


class _Word(NamedTuple):
    text: str  # with the spaces after it
    label: Label
    width: float
    ink: float  # the width without those spaces, which may hang over the end of a line


class _Placed(NamedTuple):
    word: _Word
    lettering: Lettering
    gap: float  # before it


def paragraph(tag: str, runs: Iterable[Run], block: Block, top: float, room: Callable[[float], float]) -> Drawing:
    """`room(y)` is the width that a line has at that height."""
    words = list(_words(runs, block.white_space))
    if block.is_centred or not words:
        raise Unpaintable
    operators: list[str] = []
    labels: list[Label] = []
    y, start = top, 0
    while start < len(words):
        x = block.indent if start == 0 else 0
        line = _line(words, start, room(y) - x, block.tab)
        start += len(line)
        letterings = {block.lettering, *(placed.lettering for placed in line)}
        y += max(lettering.above for lettering in letterings)
        operators += _shown(line, block.left + x, y)
        labels += [placed.word.label for placed in line]
        y += max(lettering.below for lettering in letterings)
    return Drawing(tag, "\n".join(operators), labels, height=y - top)


def _words(runs: Iterable[Run], white_space: str) -> Iterator[_Placed]:
    follows_space = True
    for text, lettering, margin in runs:
        if spaces := _COLLAPSED.get(white_space):
            text = re.sub(f" ?([\n{LINE_BREAK}]) ?", r"\1", spaces.sub(" ", text))
            text = text.lstrip(" ") if follows_space else text
        text = text.replace("\n", LINE_BREAK)
        follows_space = text[-1] in f" {LINE_BREAK}" if text else follows_space
        for word in _WORD.findall(text):
            yield _Placed(_word(word, lettering), lettering, margin)
            margin = 0


@lru_cache(maxsize=20_000)
def _word(text: str, lettering: Lettering) -> _Word:
    visible = " " if text in ("\t", LINE_BREAK) else text  # so that copied text keeps its words apart
    label, bare = (shaped(part, lettering.face, lettering.language) for part in (visible, visible.rstrip(_SPACES)))
    return _Word(text, label, label.width * lettering.size, bare.width * lettering.size)


def _line(words: list[_Placed], start: int, room: float, tab: float) -> list[_Placed]:
    """As many words from `start` as fit."""
    line: list[_Placed] = []
    x = 0.0
    for index in range(start, len(words)):
        placed = words[index]
        word = placed.word
        if word.text == "\t":
            if not tab:
                raise Unpaintable
            placed = placed._replace(gap=tab - x % tab - word.width)
        line.append(placed)
        if word.text == LINE_BREAK:
            break
        x += placed.gap
        if word.ink and x + word.ink > room:
            return line[: _last_break(line)]
        x += word.width
    return line


def _last_break(line: list[_Placed]) -> int:
    for index in range(len(line) - 1, 0, -1):
        before, after = line[index - 1].word.text, line[index].word.text
        is_compound = before[-1] in _DASHES and len(before) > 1 and after[0].isalpha()
        if is_compound or (before[-1] in _SPACES and after[0] not in _NEVER_STARTS_A_LINE):
            return index
    raise Unpaintable  # one word is longer than a line


def _shown(line: list[_Placed], x: float, baseline: float) -> Iterator[str]:
    starts = [0, *(i for i in range(1, len(line)) if line[i].gap or line[i].lettering is not line[i - 1].lettering)]
    for start, end in zip(starts, [*starts[1:], len(line)], strict=True):
        _, lettering, gap = line[start]
        labels = [placed.word.label for placed in line[start:end]]
        yield show(labels, lettering.face, lettering.size, lettering.colour, (x + gap, baseline - lettering.rise))
        x += gap + sum([placed.word.width for placed in line[start:end]])
