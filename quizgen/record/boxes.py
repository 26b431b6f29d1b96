"""How questions are labelled and cut into boxes in an LMS: what exports and the reading of reports agree on."""

import re
from collections.abc import Sequence

from quizgen.answers.base import BaseField
from quizgen.answers.boxes import boxes_of

CODE_BOX = "Code"

# A report repeats each question's text, and so its tag. Moodle turns bold text into capitals.
TAG = re.compile(r"Q(?P<number>\d+) \(code (?P<code>\w+)\)|(?P<box>Q\d+[a-z]*|Code) \(from your worksheet\)", re.I)

# At the end of one title in a form, so that its download says which quiz it is.
QUIZ_TAG = re.compile(r"\(quiz ([A-Z]\d[A-Z]\w{3})\)", re.I)

_CUT = re.compile(r"<(?![ \t\n])")
# An LMS would take these for HTML, mathematics or the next part of a response.
_NOT_PLAIN = re.compile(r"&#?\w+;|\$\$|\\|\n|  |@@|\b\d+ ?: |^\W*$")


def quiz_tag(code: str) -> str:
    return f"(quiz {code})"


def bank_tag(number: int, code: str) -> str:
    return f"Q{number} (code {code})"


def worksheet_tag(box: str) -> str:
    """For a quiz that only collects answers. `box` is a field's ID, or `CODE_BOX`."""
    return f"{box} (from your worksheet)"


def box_count(field: BaseField) -> int:
    return boxes_of(field).count


def letters_of(field: BaseField) -> Sequence[str]:
    return boxes_of(field).letters


def is_cut_by_moodle(text: str) -> bool:
    """Moodle's report drops what looks like an HTML tag: from a < with no space after it, to the next > or the end."""
    return bool(_CUT.search(text))


def is_picked_by_letter(field: BaseField) -> bool:
    """Whether the options stand in the question's text, since a report would not give them back as they are."""
    boxes = boxes_of(field)
    has_markup = any("<" in markup for markup in boxes.markup)
    return has_markup or any(is_cut_by_moodle(text) or _NOT_PLAIN.search(text) for text in boxes.options)


def are_dropdowns(fields: Sequence[BaseField]) -> bool:
    """Whether Canvas can ask these parts as menus. It cannot mix menus with blanks."""
    return len(fields) > 1 and all(boxes_of(field).kind == "choice" for field in fields)


def part_label(field: BaseField) -> str:
    return f"({field.id.lstrip('Q0123456789')})"
