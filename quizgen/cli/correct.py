"""quizgen correct"""

from pathlib import Path
from typing import Any

import click

from quizgen.cli.common import PATH, progress_bar, say
from quizgen.cli.grade import pairs, regrade_options


@click.command("correct")
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("--key", multiple=True, callback=pairs, metavar="FIELD=ANSWER", help="Replace a key.")
@click.option("--accept", multiple=True, callback=pairs, metavar="FIELD=ANSWER", help="Accept another answer too.")
@click.option("--points", metavar="N", help="With --accept: fewer than full points.")
@click.option("--drop", multiple=True, metavar="QUESTION", help="Take a question or a field out of the total.")
@click.option("--give", multiple=True, metavar="QUESTION", help="Give everyone who answered its points.")
@click.option("--student", default="", metavar="WHO", help="An email, ID, name or code.")
@click.option("--code", default="", metavar="CODE", help="The version meant by --key, --accept or --row.")
@click.option("--score", metavar="N", help="Set the student's total, or the points for --field.")
@click.option("--field", default="", metavar="FIELD", help="With --score: the one answer that it is for.")
@click.option("--extend", metavar="DATE", help='Move the student\'s deadline: 2027-03-05, or "2027-03-05 18:00".')
@click.option("--excuse", is_flag=True, help="Excuse the student.")
@click.option("--row", default="", metavar="ID", help="A row of results/rows.csv, to give a --student or --code.")
@click.option("--count", is_flag=True, help="With --row: this is the one that counts.")
@click.option("--ignore", is_flag=True, help="With --row: leave it out.")
@click.option("--note", default="", metavar="TEXT", help="The reason. Students see it in their feedback.")
@click.option("--undo", type=int, multiple=True, metavar="N", help="Take back a ruling.")
@click.option("--list", "listing", is_flag=True, help="Show the rulings and their numbers, and change nothing.")
@regrade_options
def command(folder: Path, listing: bool, feedback: Any, **options: Any) -> None:
    """Mend a key, change a score or extend a deadline.

    It stores a ruling and regrades. Rulings hold in every later run.

    \b
    quizgen correct out --key Q3a=16 --never-lower
    quizgen correct out --drop Q5
    quizgen correct out --student "Ada Example" --field Q2 --score 1
    quizgen correct out --student ada@example.edu --extend 2027-03-05
    """
    from quizgen.api.correct import correct, rulings

    if listing and any(options.values()):
        raise click.UsageError("--list goes alone.")
    if listing:
        say(rulings(folder) or ["No rulings yet."])
        return
    with progress_bar() as progress:
        result = correct(folder, feedback=feedback or True, progress=progress, **options)
    say(result.lines)
