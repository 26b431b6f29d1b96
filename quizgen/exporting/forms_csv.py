"""A Google Form as a table, for the add-ons that build a form from a sheet."""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO

from quizgen.exporting.form import Box, Form, form_of
from quizgen.exporting.plain_text import Block, text_of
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
                else:
                    sheet.write_string(number, column, cell, style)
    return buffer.getvalue()


def _introduced(boxes: list[Box], content: Sequence[Block]) -> list[Box]:
    """A sheet has no place for text between boxes, so it goes into the first one's description."""
    first, *rest = boxes
    return [first._replace(help="\n\n".join(filter(None, [*map(text_of, content), first.help]))), *rest]
