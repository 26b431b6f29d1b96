from pathlib import Path
from typing import Any

import click

import quizgen
from quizgen.cli.common import PATH, counted, plugin_option, progress_bar, say


@click.command("term")
@click.argument("folders", type=PATH, nargs=-1, required=True, metavar="DIR...")
@click.option("-o", "--out", type=PATH, default="term", metavar="OUT", help="The folder to write; 'term' by default.")
@plugin_option
def command(folders: tuple[Path, ...], **options: Any) -> None:
    """Sum up graded folders: scores by week, and mastery by topic."""
    with progress_bar() as progress:
        made = quizgen.term(folders, progress=progress, **options)
    summary, out = made.summary, made.folder
    say(
        [
            *made.notices,
            f"{counted(len(summary.standings), 'student')} over {counted(len(summary.weeks), 'week')}.",
            f"  Open    {out / 'term.html'}",
            f"  Tables  {out / 'term.csv'} and {out / 'mastery.csv'}",
        ]
    )
