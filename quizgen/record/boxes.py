"""How questions are labelled and cut into boxes in an LMS: what exports and the reading of reports agree on."""

import re
from collections.abc import Sequence

from quizgen.answers import LETTERS, ChoiceField, Field, NumberField

CODE_BOX = "Code"

# A report repeats each question's text, and so its tag. Moodle turns bold text into capitals.
TAG = re.compile(r"Q(?P<number>\d+) \(code (?P<code>\w+)\)|(?P<box>Q\d+[a-z]*|Code) \(from your worksheet\)", re.I)

# At the end of one title in a form, so that its download says which quiz it is.
QUIZ_TAG = re.compile(r"\(quiz ([A-Z]\d[A-Z]\w{3})\)", re.I)

# An LMS would take these for HTML, mathematics or the next part of a response.
_NOT_PLAIN = re.compile(r"<[^\s\d=]|&#?\w+;|\$\$|\\|\n|  |@@|\b\d+ ?: |^\W*$")


def quiz_tag(code: str) -> str:
    return f"(quiz {code})"


def bank_tag(number: int, code: str) -> str:
    return f"Q{number} (code {code})"


def worksheet_tag(box: str) -> str:
    """For a quiz that only collects answers. `box` is a field's ID, or `CODE_BOX`."""
    return f"{box} (from your worksheet)"


def box_count(field: Field) -> int:
    return len(field.key) if isinstance(field, NumberField) else 1


def letters_of(field: ChoiceField) -> Sequence[str]:
    """What each option is called. Options that are letters themselves go by those, as on paper."""
    are_letters = all(len(option) == 1 and option.isalpha() for option in field.options)
    is_clear = are_letters and len({option.lower() for option in field.options}) == len(field.options)
    return field.options if is_clear else LETTERS[: len(field.options)]


def is_picked_by_letter(field: ChoiceField) -> bool:
    """Whether the options stand in the question's text, since a report would not give them back as they are."""
    return any("<" in markup for markup in field.markup) or any(map(_NOT_PLAIN.search, field.options))


def are_dropdowns(fields: Sequence[Field]) -> bool:
    """Whether Canvas can ask these parts as menus. It cannot mix menus with blanks."""
    return len(fields) > 1 and all(isinstance(field, ChoiceField) and not field.select_all for field in fields)


def part_label(field: Field) -> str:
    return f"({field.id.lstrip('Q0123456789')})"
