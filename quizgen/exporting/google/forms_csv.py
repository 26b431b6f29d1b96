"""A Google Form as a table, for the add-ons that build a form from a sheet."""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO

from quizgen.core.errors import QuizgenError
from quizgen.exporting.google.form import Box, Form, form_of
from quizgen.presenting.blocks import Figure, Passage, text_of
from quizgen.record import Record

_TYPES = {"text": "Short answer", "paragraph": "Paragraph", "choice": "Multiple choice", "checkboxes": "Checkboxes"}


def form_rows(record: Record) -> Iterator[Sequence[str]]:
    return rows_of(form_of(record))


def rows_of(form: Form) -> Iterator[Sequence[str]]:
    """A row for each box. The add-ons find columns by words in their titles, such as "option start"."""
    boxes = [*_introduced(form.identity, form.introduction)]
    for section in form.sections:
        boxes += _introduced(section.boxes, section.content)
    width = max(2, *(len(box.options) for box in boxes))
    between = [f"Option {number}" for number in range(2, width)]
    yield (
        "Question",
        "Type",
        "Description",
        "Required",
        "Option Start",
        *between,
        "Option End",
        "Correct Answer",
        "Points",
    )
    for box in boxes:
        options = (*box.options, *[""] * (width - len(box.options)))
        required = "TRUE" if box.required else "FALSE"
        yield box.title, _TYPES[box.kind], box.help, required, *options, "\n".join(box.right), str(box.points)


def table_notices(form: Form) -> Iterator[str]:
    yield "A sheet-to-form add-on reads this. '--to forms-script' needs none, and keeps the figures."
    if form.holds_questions:
        yield (
            'It holds the keys: in the form\'s Settings, set "Release grades" to "Later". Forms takes a typed answer '
            "only if it is spelt like the key, so take the scores from 'quizgen grade'."
        )
    for section in form.sections:
        shown = [*section.content, *(figure for box in section.boxes for figure in box.figures)]
        if any(isinstance(f, Figure) and f.is_from_a_file for f in shown):
            yield f"Question {section.title} has an image of yours, and the table only its description. Add it by hand."
    yield from form.notices


def workbook(rows: Iterable[Sequence[str]]) -> bytes:
    """Every cell but the points is text, so that no spreadsheet makes a date or a formula of an answer."""
    import xlsxwriter  # slow to import

    buffer = BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Form")
        style = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        for columns, width in (("A:A", 40), ("B:B", 16), ("C:C", 80), ("D:AG", 16)):
            sheet.set_column(columns, width)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if number and column == len(row) - 1:
                    sheet.write_number(number, column, int(cell))
                elif sheet.write_string(number, column, cell, style):  # it would cut the text off
                    raise QuizgenError(f"{row[0]}: too long for a workbook's cell. End the name after -o in .csv.")
    return buffer.getvalue()


def _introduced(boxes: list[Box], content: Sequence[Passage]) -> list[Box]:
    """A sheet has no place for text between boxes, so it goes into the first one's description."""
    first, *rest = boxes
    return [first._replace(help="\n\n".join(filter(None, [*map(text_of, content), first.help]))), *rest]
