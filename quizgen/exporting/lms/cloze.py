"""Writes boxes in Moodle's cloze syntax, and numbers as a value with a tolerance."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from math import lcm

from quizgen.core.exact import Fraction, short_text
from quizgen.exporting.lms.portable import text_as_html
from quizgen.exporting.lms.restating import SPARE_PLACES, Answer, Box, Part

_TYPES = {"number": "NUMERICAL", "choice": "MULTICHOICE_V", "several": "MULTIRESPONSE", "text": "SHORTANSWER"}


def slots(parts: Sequence[Part], points: Fraction, feedback: Callable[[Answer], str]) -> Iterator[str]:
    """Weights are whole numbers. They keep the parts equal, and add up to the question's points where they can."""
    each = lcm(*[len(part.boxes) for part in parts])
    if points and (times := points / len(parts) / each).denominator == 1:
        each *= times.numerator
    for part in parts:
        for box in part.boxes:
            yield f"{{{each // len(part.boxes)}:{_TYPES[box.kind]}:{'~'.join(_alternatives(box, feedback))}}}"


def tolerances(answer: Answer) -> list[tuple[str, str]]:
    """Moodle shows its first right answer as the key, so a lopsided interval comes second, by its middle."""
    if (span := answer.span) is None:
        return [(answer.text, "0")]
    middle = span.text(span.low + span.high, 2), span.text(span.high - span.low, 2)
    key = int(answer.text.replace(".", "")) * 10**SPARE_PLACES
    if not answer.share or not span.low <= key <= span.high:
        return [middle]
    shown = answer.text, span.text(min(key - span.low, span.high - key))
    return [shown] if 2 * key == span.low + span.high else [shown, middle]


def without_wildcards(text: str) -> str:
    return text.replace("*", r"\*")


def _alternatives(box: Box, feedback: Callable[[Answer], str]) -> Iterator[str]:
    for answer in box.answers:
        if answer.share == 1:
            grade, said = "=", ""
        else:
            grade = (
                f"%{short_text(answer.share * 100, 5)}%"
                if answer.share
                else "%-100%"
                if box.kind == "several"
                else "%0%"
            )
            said = "#" + _escaped(html) if (html := feedback(answer)) else ""
        if box.kind == "number":
            yield from [f"{grade}{value}:{tolerance}{said}" for value, tolerance in tolerances(answer)]
        elif box.kind == "text":
            # Neither a tilde nor a backslash can be written here, so anything may stand in their place.
            yield grade + _quoted(without_wildcards(answer.text.replace("\\", "~")).replace("~", "*")) + said
        else:
            yield grade + _escaped(text_as_html(answer.text)) + said


@lru_cache(maxsize=4096)
def _escaped(html: str) -> str:
    return _quoted(re.sub(r"[~\\]", lambda found: f"&#{ord(found[0])};", html))


def _quoted(text: str) -> str:
    """Moodle decodes entities once, then takes these backslashes off."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("#", r"\#").replace("}", r"\}")
