"""Turns Canvas's student analysis and Moodle's responses report into a plain table with a column for each field."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from quizgen.answers import Field
from quizgen.core.errors import QuizgenError
from quizgen.files.people import role_of
from quizgen.files.tables import Cells, Table
from quizgen.record import Record
from quizgen.record.boxes import CODE_BOX, TAG
from quizgen.responses.lms_cells import canvas_answers, moodle_answers

_CANVAS_QUESTION = re.compile(r"\d+: ")
_NUMBERED = re.compile(r"(?:\D+?)(\d+)")
_MOODLE_BLANKS = ("-", "'-")
_TAG_WITHIN = 300  # characters, in case she has put something before it

Splitter: TypeAlias = Callable[[str, Sequence[Field], str], list[str]]


class _Attempt(NamedTuple):
    who: Cells
    responses: list[tuple[re.Match[str], str]]  # each question's tag, and its cell


def plain_table(table: Table, record: Record) -> Table | None:
    """None where the table is neither report. Rows keep their places."""
    header = table.rows[0] if table.rows else []
    rows = [row + [""] * (len(header) - len(row)) for row in table.rows[1:]] if _may_be_report(header) else []
    if tags := {i: tag for i, title in enumerate(header) if _CANVAS_QUESTION.match(title) and (tag := _tag(title))}:
        return _joined(table.name, record, *_canvas(header, rows, tags), canvas_answers)
    if questions := _question_columns(header, rows):
        return _joined(table.name, record, *_moodle(table.name, header, rows, questions), moodle_answers)
    if "Response 1" in header and not {"Time taken", "Duration"}.isdisjoint(header):
        raise QuizgenError(
            f"{table.name}: this Moodle report does not say which question each response is to. On the Responses page, "
            "tick 'question text', press 'Show report' and download it again. Its questions must be from quizgen."
        )
    return None


def _may_be_report(header: Cells) -> bool:
    numbers = [found[1] for title in header if (found := _NUMBERED.fullmatch(title))]
    return len(set(numbers)) < len(numbers) or any(map(_CANVAS_QUESTION.match, header)) or "Question 1" in header


def _tag(text: str) -> re.Match[str] | None:
    return TAG.search(text, 0, _TAG_WITHIN)


def _canvas(header: Cells, rows: list[Cells], tags: dict[int, re.Match[str]]) -> tuple[Cells, list[_Attempt | None]]:
    """Each version of a question has two columns, the answer and its points, which are empty unless it was drawn."""
    first = next(index for index, title in enumerate(header) if _CANVAS_QUESTION.match(title))
    titles = [title.lower() for title in header[:first]]
    is_named = not titles[:1] or titles[0] != "section"
    # Titles are translated, but the name and the ID always come first.
    roles = {0: "Name", 1: "ID"} if is_named else {}
    roles |= {i: "ID" for i, title in enumerate(titles) if re.fullmatch("sis.id|id.sis", title)}
    timed = [i for i in range(first) if any(re.search(r"\d:\d\d", row[i]) for row in rows[:20])]
    roles |= dict.fromkeys(timed[-1:], "Timestamp")
    attempts = [
        _Attempt([row[i] for i in roles], [(tag, row[i]) for i, tag in tags.items() if any(row[i : i + 2])])
        for row in rows
    ]
    return list(roles.values()), [attempt if any(row) else None for attempt, row in zip(attempts, rows, strict=True)]


def _question_columns(header: Cells, rows: list[Cells]) -> list[int]:
    """Moodle's "Question 3", in whatever language: most of its cells start with a tag."""
    columns = []
    for index, title in enumerate(header):
        if rows and _NUMBERED.fullmatch(title):
            cells = [row[index] for row in rows if row[index] not in ("", *_MOODLE_BLANKS)]
            if 2 * sum(bool(_tag(cell)) for cell in cells[:50]) > len(cells[:50]):
                columns.append(index)
    return columns


def _moodle(name: str, header: Cells, rows: list[Cells], questions: list[int]) -> tuple[Cells, list[_Attempt | None]]:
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
        cells = [(_tag(row[i]), "" if row[i + 1] in _MOODLE_BLANKS else row[i + 1]) for i in questions]
        return _Attempt([row[index] for index in kept], [(tag, cell) for tag, cell in cells if tag])

    return [header[index] for index in kept], list(map(attempt, rows))


def _joined(name: str, record: Record, titles: Cells, attempts: list[_Attempt | None], split: Splitter) -> Table:
    versions = {v.code: (issue, v) for issue in record.issues for v in issue.versions}
    items = cache(lambda code: {item.number: item for item in versions[code][1].items()} if code in versions else {})

    def cells(tag: re.Match[str], cell: str) -> Iterator[tuple[str, str]]:
        if tag["box"]:
            yield tag["box"].capitalize(), cell
            return
        number, code = int(tag["number"]), tag["code"].upper()
        item = items(code).get(number)
        yield f"{CODE_BOX} Q{number}", code
        if item:
            answers = split(cell, item.fields, versions[code][0].settings.decimal)
            yield from zip([field.id for field in item.fields], answers, strict=True)
        elif number <= len(record.questions):  # a code that was not issued here sends the row to review
            yield from ((field, cell) for field in record.questions[number - 1].fields)

    answered: list[dict[str, str]] = []
    for row, attempt in enumerate(attempts, 2):
        pairs = [pair for tag, cell in attempt.responses for pair in cells(tag, cell)] if attempt else []
        answered.append(dict(pairs))
        if len(answered[-1]) < len(pairs):
            twice = next(title for place, (title, _) in enumerate(pairs) if title in dict(pairs[:place]))
            raise QuizgenError(
                f"{name}, row {row}: {twice.removeprefix(CODE_BOX + ' ')} was asked twice. Make the quiz pick one "
                "question from each category or group, or delete this row."
            )
    columns = list(dict.fromkeys(title for answers in answered for title in answers))
    if not columns:
        raise QuizgenError(f"{name}: nobody in this report has handed the quiz in. Download it again when they have.")
    rows = [
        [*attempt.who, *(answers.get(title, "") for title in columns)] if attempt else []
        for attempt, answers in zip(attempts, answered, strict=True)
    ]
    return Table(name, [[*titles, *columns], *rows])
