"""Cuts one cell of an LMS report, which holds all the boxes of a question, into an answer for each field."""

import re
from collections.abc import Sequence
from itertools import islice

from quizgen.answers import ChoiceField, Field, NumberField
from quizgen.record.boxes import are_dropdowns, box_count, is_picked_by_letter, letters_of, part_label

_CLOZE_START = re.compile(r"(\D{0,30})1(\D{0,5}?[:：])")  # "part 1:", in the language of whoever finished the attempt
_UNESCAPED_COMMA = re.compile(r"(?<!\\),")
_WITH_POINT = re.compile(r"[-−]?\d*\.\d+ ?%?")


def moodle_answers(cell: str, fields: Sequence[Field], decimal: str) -> list[str]:
    count = sum(map(box_count, fields))
    boxes = [cell]
    if count > 1 and (start := _CLOZE_START.match(cell)):
        boxes = [cell[start.end() :]]
        for number in range(2, count + 1):
            boxes[-1:] = boxes[-1].split(f"; {start[1]}{number}{start[2]}", 1)
    return _by_field(cell, boxes, fields, decimal, are_typed=False)


def canvas_answers(cell: str, fields: Sequence[Field], decimal: str) -> list[str]:
    first, is_single = fields[0], sum(map(box_count, fields)) == 1
    boxes = [box.replace("\\,", ",") for box in _UNESCAPED_COMMA.split(cell)]
    if are_dropdowns(fields):
        chosen = dict(box.strip().partition(" ")[::2] for box in boxes)
        labels = list(map(part_label, fields))
        boxes = [chosen.get(label, "") for label in labels] if chosen.keys() <= set(labels) else []
    elif is_single:
        is_ticked = isinstance(first, ChoiceField) and first.select_all
        boxes = ["; ".join(boxes) if is_ticked else cell.replace("\\,", ",")]
    return _by_field(cell, boxes, fields, decimal, are_typed=not is_single and not are_dropdowns(fields))


def _by_field(cell: str, boxes: list[str], fields: Sequence[Field], decimal: str, *, are_typed: bool) -> list[str]:
    if not cell.strip():
        return [""] * len(fields)
    if len(boxes) != sum(map(box_count, fields)):  # no number or option reads like this, so it goes to review
        return [f"(not told apart) {cell}"] * len(fields)
    texts = (box.strip() for box in boxes)
    return [_answer(field, list(islice(texts, box_count(field))), decimal, are_typed) for field in fields]


def _answer(field: Field, boxes: list[str], decimal: str, is_typed: bool) -> str:
    if isinstance(field, NumberField):
        if decimal == "comma":  # an LMS takes 3.145 for a decimal, so the student meant one
            boxes = [box.replace(".", ",") if _WITH_POINT.fullmatch(box) else box for box in boxes]
        # An empty box among filled ones goes to review: left out, it would cost the entries that are right.
        return "; ".join(box or "(empty)" for box in boxes) if any(boxes) else ""
    if isinstance(field, ChoiceField) and (is_typed or is_picked_by_letter(field)):
        options = dict(zip(map(str.upper, letters_of(field)), field.options, strict=True))
        letters = re.split(r"[;, ]+", boxes[0].upper())
        if all(letter in options for letter in letters):
            return "; ".join(options[letter] for letter in letters)
    return boxes[0]
