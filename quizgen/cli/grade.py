"""quizgen grade"""

from pathlib import Path
from typing import Any

import click

from quizgen.cli.common import PATH, plugin_option, progress_bar, say


def pairs(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    """Options such as `Q3a=16`."""
    split = [value.partition("=") for value in values]
    if not all(sign for _, sign, _ in split) or len({name for name, _, _ in split}) < len(split):
        raise click.BadParameter(f"write it as {option.metavar}, once for each field.")
    return {name: text for name, _, text in split}


def regrade_options(function: Any) -> Any:
    """What `grade` and `correct` share."""
    for option in (
        plugin_option,
        click.option("--feedback-html", "feedback", flag_value="html", help="Go back to web pages. Remembered."),
        click.option("--feedback-pdf", "feedback", flag_value="pdf", help="Write feedback as PDFs. Remembered."),
        click.option("--no-feedback", "feedback", flag_value="none", help="Skip the students' own files."),
        click.option("--never-lower", is_flag=True, help="Let no score fall in this regrade."),
    ):
        function = option(function)
    return function


@click.command("grade")
@click.argument("folder", type=PATH, metavar="DIR")
@click.argument("files", type=PATH, nargs=-1, metavar="[FILE]...")
@click.option("--forget", type=PATH, multiple=True, metavar="FILE", help="Take out a file that was given before.")
@click.option(
    "--map",
    "columns",
    multiple=True,
    callback=pairs,
    metavar="FIELD=TITLE",
    help="The column that holds a field, or the name, email, id, code or timestamp. Remembered.",
)
@click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="How to read 3/4/2027. Remembered.")
@click.option("--encoding", default="", metavar="NAME", help="Of a file that is not Unicode: windows-1251. Remembered.")
@click.option("--release", is_flag=True, help="Put all keys into the feedback, though some have yet to hand in.")
@click.option("--recover", is_flag=True, help="Where grading.json is lost, grade the stored files again without it.")
@click.option("--review", type=PATH, metavar="FILE", help="Read points from this copy of review.csv.")
@click.option("--force", is_flag=True, help="Take a file that looks like another quiz's.")
@click.option("--column", "gradebook_column", metavar="NAME", help="The gradebook column to fill. Remembered.")
@click.option("--hide-names/--show-names", default=None, help="Names on the leaderboard. Remembered.")
@regrade_options
def command(folder: Path, files: tuple[Path, ...], feedback: Any, dates: Any, **options: Any) -> None:
    """Grade responses: scores, a report and feedback.

    DIR is the folder that 'build' wrote. Each FILE is added to those already given, and all are graded into
    DIR/results. With no FILE it grades again, with the points that you typed into results/review.csv.

    \b
    quizgen grade week1 responses.csv
    """
    from quizgen.api.grade import grade

    with progress_bar() as progress:
        result = grade(folder, files, feedback=feedback or True, dates=dates or "", progress=progress, **options)
    say(result.lines)
