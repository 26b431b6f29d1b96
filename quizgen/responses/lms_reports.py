"""Turns Canvas's student analysis and Moodle's responses report into a plain table with a column for each field."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple, TypeAlias

from quizgen.answers import ChoiceField, Field, NumberField, WordField
from quizgen.answers.number import EMPTY
from quizgen.core.errors import QuizgenError
from quizgen.core.exact import DecimalMark
from quizgen.files.people import role_of
from quizgen.files.tables import Cells, Table, parse_html
from quizgen.record import Item, Record
from quizgen.record.boxes import (
    CODE_BOX,
    TAG,
    are_dropdowns,
    box_count,
    is_picked_by_letter,
    letters_of,
    part_label,
)
from quizgen.responses.columns import HEADER_ROWS, quiz_code_in
from quizgen.responses.timestamps import is_moment

_CANVAS_QUESTION = re.compile(r"\d+:\s")
_NUMBERED = re.compile(r"(?:\D+?)(\d+)")
_MOODLE_MARKS = re.compile(r"\D+ 1 /\d+(?:[.,]\d+)?")  # "Q. 1 /1.00"
_MOODLE_BLANKS = ("-", "'-")
_TAG_WITHIN = 300  # characters, in case she has put something before it
_CLOZE_START = re.compile(r"(\D{0,30})1(\D{0,5}?[:：])")  # "part 1:", in the language of whoever finished the attempt
_UNESCAPED_COMMA = re.compile(r"(?<!\\),")
_WITH_POINT = re.compile(r"[-−]?\d*\.\d+ ?%?")
_UNSPLIT = "(not told apart) "
_CUT_BY_MOODLE = "Moodle's report leaves out what follows a <: look at the attempt in Moodle"
# Any other tag may carry meaning that the bare text lacks: 10<sup>2</sup> is not 102.
_PLAIN_TAGS = {"html", "body", "p", "br", "div", "span", "b", "strong", "i", "em", "u", "code", "pre", "font", "a"}


class Report(NamedTuple):
    table: Table  # its rows keep their places
    doubts: dict[int, dict[str, str]]  # by the row's number and the field
    quiz_code: str


class _Response(NamedTuple):
    tag: re.Match[str]  # of its question
    text: str
    doubt: str = ""


class _Attempt(NamedTuple):
    who: Cells
    responses: list[_Response]


class _Lms(NamedTuple):
    """How a report's cell holds the boxes of a question."""

    split: Callable[[str, Sequence[Field], str], list[str]]
    doubt: Callable[[str, Field, DecimalMark, bool], str]  # of an answer; the flag says that it shared its cell


_Attempts: TypeAlias = tuple[Cells, list[_Attempt | None]]  # the titles of `who`, and a row's attempt if it has one


def read_report(table: Table, record: Record) -> Report | None:
    """None where the table is no LMS's report."""
    start = next((n for n, row in enumerate(table.rows[:HEADER_ROWS]) if sum(map(bool, row)) > 3), 0)
    header = [title.strip() for title in table.rows[start]] if table.rows else []
    tags = {index: tag for index, title in enumerate(header) if (tag := _tag(title))}
    numbers = [found[1] for title in header if (found := _NUMBERED.fullmatch(title))]
    rows = []
    if tags or len(set(numbers)) < len(numbers) or "Question 1" in header:
        body = ([] if row == table.rows[start] else row for row in table.rows[start + 1 :])
        rows = [row + [""] * (len(header) - len(row)) for row in body]
    if classic := {index: tag for index, tag in tags.items() if _CANVAS_QUESTION.match(header[index])}:
        return _joined(table, start, record, _classic_quiz(header, rows, classic), _Lms(_canvas_answers, _no_doubt))
    if any(tag["code"] or header[index - 1].startswith("ItemType") for index, tag in tags.items()):
        return _joined(table, start, record, _new_quiz(header, rows, tags), _Lms(_canvas_answers, _new_quiz_doubt))
    if questions := _question_columns(header, rows):
        attempts = _moodle(table.name, header, rows, questions)
        return _joined(table, start, record, attempts, _Lms(_moodle_answers, _moodle_doubt))
    if "Response 1" in header and not {"Time taken", "Duration"}.isdisjoint(header):
        raise QuizgenError(
            f"{table.name}: this Moodle report does not say which question each response is to. On the Responses page, "
            "tick 'question text', press 'Show report' and download it again. Its questions must be from quizgen."
        )
    if any(map(_MOODLE_MARKS.fullmatch, header)) and not any(title.startswith("Q1") for title in header):
        raise QuizgenError(
            f"{table.name}: this is Moodle's report of grades, which has no answers. On the quiz's Results page choose "
            "Responses, tick 'question text', press 'Show report' and download that."
        )
    return None


def _tag(text: str) -> re.Match[str] | None:
    return TAG.search(text[:_TAG_WITHIN].replace("\u00a0", " "))


def _classic_quiz(header: Cells, rows: list[Cells], tags: dict[int, re.Match[str]]) -> _Attempts:
    """Each version of a question has two columns, the answer and its points, which are empty unless it was drawn."""
    first = next(index for index, title in enumerate(header) if _CANVAS_QUESTION.match(title))
    titles = [title.lower() for title in header[:first]]
    is_named = not titles[:1] or titles[0] != "section"
    # Titles are translated, but the name and the ID always come first.
    roles = {0: "Name", 1: "ID"} if is_named else {}
    roles |= {i: "ID" for i, title in enumerate(titles) if re.fullmatch("sis.id|id.sis", title)}
    timed = [i for i in range(first) if any(is_moment(row[i]) for row in rows[:20])]
    roles |= dict.fromkeys(timed[-1:], "Timestamp")
    attempts = [
        _Attempt([row[i] for i in roles], [_Response(tag, row[i]) for i, tag in tags.items() if any(row[i : i + 2])])
        for row in rows
    ]
    return list(roles.values()), [attempt if any(row) else None for attempt, row in zip(attempts, rows, strict=True)]


def _new_quiz(header: Cells, rows: list[Cells], tags: dict[int, re.Match[str]]) -> _Attempts:
    """Each version has five columns: its ID and type, the answer under the question's text, its points and status."""
    reach = 2 if header[min(tags) - 1].startswith("ItemType") else 0
    who = [index for index in range(len(header)) if all(abs(index - at) > reach for at in tags)]
    who = [index for index in who if index < min(tags)] if reach else who

    def attempt(row: Cells) -> _Attempt | None:
        responses = [_without_html(tag, row[index]) for index, tag in tags.items() if row[index].strip()]
        asked = {response.tag["number"] or response.tag["box"] for response in responses}
        for index, tag in tags.items():  # a question left blank still says which version was drawn
            if any(row[index - reach : index + reach]) and (question := tag["number"] or tag["box"]) not in asked:
                asked.add(question)
                responses.append(_Response(tag, ""))
        return _Attempt([row[index] for index in who], responses) if any(row) else None

    return [header[index] for index in who], list(map(attempt, rows))


def _without_html(tag: re.Match[str], cell: str) -> _Response:
    """Only what Canvas's editor wraps is HTML: `<eos>` in a blank is the student's text."""
    if not cell.lstrip().startswith(("<p>", "<p ", "<div", "<span", "<ul", "<ol", "<pre", "<table")):
        return _Response(tag, cell)
    text, is_plain = _shown(cell)
    if is_plain:
        return _Response(tag, text)
    return _Response(tag, text or cell, "it has formatting, a formula or a picture: look at it in Canvas")


@lru_cache(maxsize=4096)
def _shown(html: str) -> tuple[str, bool]:
    root = parse_html(html)
    lines = (" ".join(line.split()) for line in root.text_content().splitlines())
    return "\n".join(filter(None, lines)), {element.tag for element in root.iter()} <= _PLAIN_TAGS


def _question_columns(header: Cells, rows: list[Cells]) -> list[int]:
    """Moodle's "Question 3", in whatever language: most of its cells start with a tag."""
    columns = []
    for index, title in enumerate(header):
        if rows and _NUMBERED.fullmatch(title):
            cells = [row[index] for row in rows if row[index] not in ("", *_MOODLE_BLANKS)]
            if 2 * sum(bool(_tag(cell)) for cell in cells[:50]) > len(cells[:50]):
                columns.append(index)
    return columns


def _moodle(name: str, header: Cells, rows: list[Cells], questions: list[int]) -> _Attempts:
    numbers = [found[1] if (found := _NUMBERED.fullmatch(title)) else None for title in [*header, ""]]
    if any(numbers[i + 1] != numbers[i] or header[i + 1].startswith("Right answer") for i in questions):
        raise QuizgenError(
            f"{name}: this Moodle report has no responses. On the Responses page, tick 'response' and 'question text', "
            "press 'Show report' and download it again."
        )
    first = next(index for index in range(len(header)) if numbers[index] and numbers[index] == numbers[index + 1])
    kept = [index for index in range(first) if role_of(header[index]) != "code"]

    def attempt(row: Cells) -> _Attempt | None:
        # An attempt that was not handed in has neither a duration nor a grade.
        if not any(row) or all(cell in _MOODLE_BLANKS for cell in row[max(first - 2, 0) : first]):
            return None
        responses = [_moodle_response(tag, row[i + 1]) for i in questions if (tag := _tag(row[i]))]
        return _Attempt([row[index] for index in kept], responses)

    return [header[index] for index in kept], list(map(attempt, rows))


def _moodle_response(tag: re.Match[str], cell: str) -> _Response:
    if cell in _MOODLE_BLANKS:
        return _Response(tag, "")
    return _Response(tag, cell, "" if cell.strip() else _CUT_BY_MOODLE)  # no answer at all would be a dash


def _joined(table: Table, start: int, record: Record, found: _Attempts, lms: _Lms) -> Report:
    titles, attempts = found
    reader = _Answers(record, lms)
    answered: list[dict[str, str]] = []
    doubts = {}
    for row, attempt in enumerate(attempts, start + 2):
        cells = list(reader.cells(attempt)) if attempt else []
        answered.append({title: text for title, text, _ in cells})
        if len(answered[-1]) < len(cells):
            asked = [title for title, _, _ in cells]
            twice = next(title for title in asked if asked.count(title) > 1)
            raise QuizgenError(
                f"{table.name}, row {row}: {twice.removeprefix(CODE_BOX + ' ')} was asked twice. Make the quiz pick "
                "one question from each category or group, or delete this row."
            )
        if doubted := {title: doubt for title, _, doubt in cells if doubt and title != CODE_BOX}:
            doubts[row] = doubted
    columns = list(dict.fromkeys(title for answers in answered for title in answers))
    if not columns:
        raise QuizgenError(
            f"{table.name}: nobody in this report has handed the quiz in. Download it again when they have."
        )
    rows = [
        [*attempt.who, *(answers.get(title, "") for title in columns)] if attempt else []
        for attempt, answers in zip(attempts, answered, strict=True)
    ]
    questions = [response.tag.string for response in next(a for a in attempts if a and a.responses).responses]
    plain = table._replace(rows=[*table.rows[:start], [*titles, *columns], *rows])
    return Report(plain, doubts, quiz_code_in(questions))


class _Answers:
    """Cuts an attempt's responses into an answer for each field."""

    def __init__(self, record: Record, lms: _Lms) -> None:
        self._record, self._lms = record, lms
        self._issues, self._versions = record.issues, record.versions_by_code()
        self._items = cache(self._decode)
        self._question = cache(self._split)  # many students give one version the same answer

    def cells(self, attempt: _Attempt) -> Iterator[tuple[str, str, str]]:
        """Each column's title, its text and any doubt about it."""
        boxes = {tag["box"].capitalize(): (text, doubt) for tag, text, doubt in attempt.responses if tag["box"]}
        code = boxes.get(CODE_BOX, ("",))[0].strip().upper() if boxes else ""
        items = (self._items(code) or self._items(self._record.versions[0].code)) if boxes else {}
        fields = {field.id: field for item in items.values() for field in item.fields}
        for tag, text, doubt in attempt.responses:
            if not tag["box"]:
                yield from self._question(int(tag["number"]), tag["code"].upper(), text, doubt)
            elif (box := tag["box"].capitalize()) in fields and text:
                yield box, text, doubt or self._lms.doubt(text, fields[box], self._record.settings.decimal, False)
            else:
                yield box, text, doubt

    def _decode(self, code: str) -> dict[int, Item]:
        return {item.number: item for item in self._versions[code][1].items()} if code in self._versions else {}

    def _split(self, number: int, code: str, text: str, doubt: str) -> list[tuple[str, str, str]]:
        cells = [(f"{CODE_BOX} Q{number}", code, "")]
        if item := self._items(code).get(number):
            decimal = self._issues[self._versions[code][0]].settings.decimal
            is_shared = sum(map(box_count, item.fields)) > 1
            for field, answer in zip(item.fields, self._lms.split(text, item.fields, decimal), strict=True):
                if answer.startswith(_UNSPLIT):
                    doubt = "the report does not tell this question's boxes apart: look at the attempt itself"
                cells.append((field.id, answer, doubt or (text and self._lms.doubt(answer, field, decimal, is_shared))))
        elif number <= len(self._record.questions):  # a code that was not issued here sends the row to review
            cells += [(field, text, "") for field in self._record.questions[number - 1].fields]
        return cells


def _no_doubt(answer: str, field: Field, decimal: DecimalMark, is_shared: bool) -> str:
    return ""


def _moodle_doubt(answer: str, field: Field, decimal: DecimalMark, is_shared: bool) -> str:
    """Its downloads pass through PHP's strip_tags, which drops from a `<` to the next `>`, or else to the end."""
    if isinstance(field, ChoiceField):
        texts = field.options if answer else ()
    else:
        texts = field.accepted if isinstance(field, WordField) else ()
    answer, expected = _squeezed(answer), [_squeezed(text) for text in texts]
    is_cut = answer not in expected and any("<" in text and _may_be_left_of(answer, text) for text in expected)
    return _CUT_BY_MOODLE if is_cut else ""


def _may_be_left_of(answer: str, text: str) -> bool:
    rest = iter(text)
    return answer.startswith(text.partition("<")[0]) and all(character in rest for character in answer)


def _new_quiz_doubt(answer: str, field: Field, decimal: DecimalMark, is_shared: bool) -> str:
    """No source says how New Quizzes orders and joins several boxes, so only what confirms our reading is marked."""
    if not is_shared or _squeezed(answer).replace(";", ",") == _squeezed(field.key_text(decimal)).replace(";", ","):
        return ""
    return "New Quizzes gives this question's boxes in one cell: check their order in Canvas"


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())


def _moodle_answers(cell: str, fields: Sequence[Field], decimal: str) -> list[str]:
    count = sum(map(box_count, fields))
    boxes = [cell]
    if count > 1 and (start := _CLOZE_START.match(cell)):
        boxes = [cell[start.end() :]]
        for number in range(2, count + 1):
            boxes[-1:] = boxes[-1].split(f"; {start[1]}{number}{start[2]}", 1)
    return _by_field(cell, boxes, fields, decimal, are_typed=False)


def _canvas_answers(cell: str, fields: Sequence[Field], decimal: str) -> list[str]:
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
    if len(boxes) != sum(map(box_count, fields)):
        return [_UNSPLIT + cell] * len(fields)
    texts = (box.strip() for box in boxes)
    return [_answer(field, list(islice(texts, box_count(field))), decimal, are_typed) for field in fields]


def _answer(field: Field, boxes: list[str], decimal: str, is_typed: bool) -> str:
    if isinstance(field, NumberField):
        if decimal == "comma":  # an LMS takes 3.145 for a decimal, so the student meant one
            boxes = [box.replace(".", ",") if _WITH_POINT.fullmatch(box) else box for box in boxes]
        # An empty box keeps its place: left out, it would shift the entries that are right.
        return "; ".join(box or EMPTY for box in boxes) if any(boxes) else ""
    if isinstance(field, ChoiceField) and (is_typed or is_picked_by_letter(field)):
        options = dict(zip(map(str.upper, letters_of(field)), field.options, strict=True))
        letters = re.split(r"[;, ]+", boxes[0].upper())
        if all(letter in options for letter in letters):
            return "; ".join(options[letter] for letter in letters)
    return boxes[0]
