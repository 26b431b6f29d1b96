from pathlib import Path
from typing import Any

import click

import quizgen
from quizgen.cli.common import PATH, counted, plugin_option, progress_bar, quoted, say


@click.command("build")
@click.argument("quiz")
@click.option("-o", "--out", type=PATH, required=True, metavar="DIR", help="This homework's own folder.")
@click.option("--roster", type=PATH, metavar="FILE", help="A table of students. Each gets their own version.")
@click.option("--versions", type=int, metavar="N", help="Make N unnamed versions; with --roster, deal them round.")
@click.option(
    "--same", multiple=True, metavar="OLD=NEW", help="Confirm that one who left the roster is one who is on it."
)
@click.option("--encoding", metavar="NAME", help="For a roster that is not Unicode, such as windows-1251. Remembered.")
@click.option("--seed", help="Repeatable numbers. Anyone who knows it can rebuild the key; without it, it is secret.")
@click.option("--pdf/--no-pdf", default=True, help="With --no-pdf, write only the record and the tables.")
@click.option("--html", is_flag=True, help="Write pages to print from a browser, in place of PDFs.")
@click.option("--reissue", is_flag=True, help="Start again with new numbers and codes. The old codes still grade.")
@plugin_option
def command(quiz: str, out: Path, **options: Any) -> None:
    """Issue a quiz: worksheets, keys and a form.

    QUIZ is a quiz file, or the name of a shipped quiz such as 'weekly'. Building into the same folder again keeps
    everyone's numbers, adds new students and applies changes of wording.

    \b
    quizgen build homework.toml --roster roster.csv -o week1
    """
    with progress_bar() as progress:
        built = quizgen.build(quiz, out, progress=progress, **options)
    record = built.record
    versions = counted(len(record.versions), "version")
    suffix = ".html" if options["html"] else ".pdf" if options["pdf"] else ""
    reprinted = f", {built.printed - built.added or 'none'} printed again" if suffix else ""
    news = f" ({built.added} new{reprinted})" if built.added < len(record.versions) else ""
    lines = [
        *built.notices,
        f"{record.settings.title}: {counted(len(record.questions), 'question')}, {versions}{news}.",
    ]
    if suffix:
        lines.append(f"  Hand out      {out / 'students'}, or print {out / f'print{suffix}'}")
    lines.append(f"  Keep private  {out / 'instructor'} (keys, form and record)")
    lines.append(f"  Make a form   quizgen export {quoted(out)} --to forms-script")
    say([*lines, f"  Then grade    quizgen grade {quoted(out)} responses.csv"])
