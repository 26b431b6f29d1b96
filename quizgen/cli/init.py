from pathlib import Path

import click

import quizgen
from quizgen.cli.common import PATH, quoted, say


@click.command("init")
@click.argument("folder", metavar="[DIR]", type=PATH, default=".")
@click.option("--from", "start", metavar="QUIZ", help="Copy a shipped quiz, such as 'weekly', to edit.")
def command(folder: Path, start: str | None) -> None:
    """Write a first homework and a sample roster."""
    started = quizgen.init(folder, start)
    files = started.quiz, started.roster
    say(f"Wrote {path}" if path in started.written else f"Kept {path}, which was there already" for path in files)
    say([f"Next: quizgen build {quoted(files[0])} --roster {quoted(files[1])} -o {quoted(folder / 'out')}"])
