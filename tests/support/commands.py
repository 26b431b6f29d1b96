"""Runs the command line, and reads back what it wrote."""

import pypdfium2
from click.testing import CliRunner

from quizgen.cli import main


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def refused(*arguments):
    """The one line that a refused command prints."""
    result = run(*arguments)
    assert result.exit_code == 2, result.output
    (line,) = result.stderr.splitlines()
    return line


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def pages_of(pdf):
    """The text of each page, with single spaces."""
    document = pypdfium2.PdfDocument(pdf)
    pages = [" ".join(page.get_textpage().get_text_range().split()) for page in document]
    document.close()
    return pages


def write_quiz(folder, *questions, top='title = "Test"'):
    path = folder / "quiz.toml"
    path.write_text(top + "".join(f"\n[[question]]\n{question}\n" for question in questions), encoding="utf-8")
    return path
