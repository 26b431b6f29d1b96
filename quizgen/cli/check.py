import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import quizgen
from quizgen.cli.common import counted, plugin_option, progress_bar, say

if TYPE_CHECKING:
    from quizgen.api.check import CheckResult


@click.command("check")
@click.argument("quiz", metavar="[QUIZ|TYPE]", required=False)
@click.option("--draws", type=int, default=1000, show_default=True, metavar="N", help="Draws of each question.")
@click.option("--class-size", type=int, metavar="N", help="Count fewer versions than students as a fault.")
@click.option("--seed", help="Make the same draws again.")
@plugin_option
def command(quiz: str | None, **options: Any) -> None:
    """Look for broken, degenerate or guessable questions.

    With no argument it checks every type at every difficulty. The exit status is 1 if there is a fault.
    """
    with progress_bar() as progress:
        result = quizgen.check(quiz, progress=progress, **options)
    say(_lines(result))
    sys.exit(1 if result.faults else 0)


def _lines(result: "CheckResult") -> Iterator[str]:
    width = max(len(each.name) for each in result.checked)
    for each in result.checked:
        facts = []
        if each.draws and not each.is_random:
            facts.append("the same for everyone")
        elif each.draws:
            students = f", fewer than a class of {result.class_size}" if each.is_scarce else ""
            facts.append(f"{counted(each.versions, 'version')} in {counted(each.draws, 'draw')}{students}")
        if each.best_guess:
            facts.append(f"best blind guess {each.best_guess.share:.0%}")
        yield f"{'FAULT' if each.faults else 'ok':5}  {each.name:{width}}  {'; '.join(facts)}".rstrip()
        for fault in each.faults:
            yield f"       - {fault.message}"
            yield f"         See it with: {fault.command}"
    yield f"{counted(len(result.faults), 'fault') if result.faults else 'No faults'} (seed {result.seed})."
