"""A Google Form as a table, for the add-ons that build a form from a sheet."""

from collections.abc import Iterator, Sequence

from quizgen.record import Record


def form_rows(record: Record) -> Iterator[Sequence[str]]:
    yield "Question", "Type"
    yield from ((title, "Short answer") for title in ("Name", "Code"))
    for question in record.questions:
        for field, label in zip(question.fields, question.labels, strict=True):
            yield f"{field}. {label}", "Short answer"
