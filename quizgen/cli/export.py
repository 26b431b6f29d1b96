from pathlib import Path
from typing import Any

import click

import quizgen
from quizgen.cli.common import PATH, plugin_option, say


@click.command("export")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--to", required=True, metavar="FORMAT", help="One of the formats above.")
@click.option("-o", "--out", type=PATH, metavar="FILE", help="The file to write. Without it, one in DIR/instructor.")
@click.option("--self-marking", is_flag=True, help="forms-script: give Forms the keys, so that it marks the choices.")
@click.option("--show-answers", is_flag=True, help="forms-script: show keys and solutions when a student submits.")
@click.option("--opens", metavar="TIME", help='forms-script: when the form opens, such as "2027-03-05 09:00".')
@click.option("--closes", metavar="TIME", help="forms-script: when it closes.")
@click.option("--send", metavar="WHAT", help="handout: worksheets (the default), feedback or practice.")
@click.option("--form-link", metavar="URL", help="handout: the form's address, if quizgen did not make it; or 'none'.")
@click.option("--answers-only", is_flag=True, help="moodle, canvas: only answer boxes, for work done from the PDFs.")
@click.option("--max-mb", type=float, metavar="N", help="moodle, canvas: split a larger file. Default: 8 and 100.")
@plugin_option
def command(folder: Path, to: str, out: Path | None, **options: Any) -> None:
    """Make a Google Form, an LMS quiz, emails or slides.

    DIR is the folder that 'build' wrote, and FORMAT is one of these:

    \b
    forms-script  an Apps Script that makes a Google Form
    forms-csv     the form as a table for an add-on (-o may end in .xlsx)
    handout       an Apps Script and a table to email each student their file
    moodle        a Moodle question bank
    canvas        a Canvas quiz
    slides        slides for a review in class
    json          a question bank for other tools
    """
    exported = quizgen.export(folder, to, out, **options)
    say([*(f"Wrote {file}" for file in exported.files), *exported.notices])
