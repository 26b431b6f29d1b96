from pathlib import Path

import click

import quizgen
from quizgen.cli.common import PATH, plugin_option, say


@click.command("formulas")
@click.argument("quiz")
@click.option("-o", "--out", type=PATH, default="formulas.pdf", show_default=True, help="A .pdf or .html file.")
@plugin_option
def command(quiz: str, out: Path, plugins: tuple[Path, ...]) -> None:
    """Write a formula sheet for the types in a quiz."""
    say([f"Wrote {quizgen.formulas(quiz, out, plugins=plugins)}"])
