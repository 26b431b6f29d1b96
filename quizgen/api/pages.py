"""Writes one page to a file that the user named."""

from pathlib import Path

from quizgen.core.errors import QuizgenError
from quizgen.files.transaction import write_file
from quizgen.printing.pages import Page
from quizgen.record import Record


def write_page(page: Page, record: Record, out: Path) -> Path:
    suffix = out.suffix.lower()
    if suffix not in (".pdf", ".html"):
        raise QuizgenError(f"{out}: this is written as .pdf or .html. End the name with one of those.")
    write_file(out, page.pdf(record) if suffix == ".pdf" else page.html(record))
    return out
