import secrets
from pathlib import Path
from typing import Any

import click

import quizgen
from quizgen.cli.common import PATH, plugin_option, say
from quizgen.core.errors import QuizgenError


@click.command("preview")
@click.argument("quiz", metavar="QUIZ|TYPE")
@click.option("-o", "--out", type=PATH, metavar="FILE", help="A .pdf or .html file.  [default: preview.pdf]")
@click.option("--html", is_flag=True, help="Write preview.html.")
@click.option("--seed", help="Show the same draw again.")
@click.option("--difficulty", type=click.Choice(["easy", "medium", "hard"]), help="For questions that set none.")
@click.option("--watch", is_flag=True, help="Draw again each time the quiz file is saved, until Ctrl-C.")
@plugin_option
def command(quiz: str, out: Path | None, html: bool, watch: bool, seed: str | None, **options: Any) -> None:
    """Show one draw with its solutions. Issues nothing."""
    from quizgen.api.preview import saves

    seed = seed or str(secrets.randbelow(10**6))
    out = out or Path("preview.html" if html else "preview.pdf")
    files = [path for path in (Path(quiz), *options["plugins"]) if path.is_file()]
    if watch and not files:
        raise QuizgenError(f"{quiz}: there is no file to watch. Name your own quiz file, or leave out --watch.")
    for _ in saves(files) if watch else [None]:
        try:
            say([f"Wrote {quizgen.preview(quiz, out, seed=seed, **options)} (seed {seed})."])
        except QuizgenError as error:
            if not watch:
                raise
            say([f"Error: {error}"])
