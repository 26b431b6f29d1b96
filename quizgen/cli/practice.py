from pathlib import Path
from typing import Any

import click

import quizgen
from quizgen.cli.common import PATH, counted, plugin_option, progress_bar, quoted, say


@click.command("practice")
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("-o", "--out", type=PATH, metavar="OUT", help="The folder to write; DIR/practice by default.")
@click.option("--pdf/--no-pdf", default=True, help="With --no-pdf, write only the record and the tables.")
@click.option("--html", is_flag=True, help="Write pages to print from a browser, in place of PDFs.")
@plugin_option
def command(folder: Path, **options: Any) -> None:
    """Issue a new sheet for each student, on what that student missed.

    Run it again after more responses arrive: sheets that were issued stay as they are.
    """
    with progress_bar() as progress:
        made = quizgen.practice(folder, progress=progress, **options)
    out, sheets = made.folder, len(made.record.versions)
    say(made.notices)
    if not sheets:
        say(["Nobody needs a practice sheet, so nothing was written."])
        return
    news = f" ({len(made.added)} new)" if len(made.added) < sheets else ""
    say([f"{made.record.settings.title}: {counted(sheets, 'sheet')}{news}."])
    if options["pdf"] or options["html"]:
        say([f"  Hand out     {out / 'students'}, or print {out / ('print.html' if options['html'] else 'print.pdf')}"])
    say([f"  Make a form  quizgen export {quoted(out)} --to forms-script"])
    say([f"  Then grade   quizgen grade {quoted(out)} responses.csv"])
