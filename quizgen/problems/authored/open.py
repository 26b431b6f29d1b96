from collections.abc import Iterator

from quizgen.core.authoring.expressions import Scope
from quizgen.core.authoring.prose import Filling, plain_text
from quizgen.problems.authored import _base
from quizgen.problems.authored._base import Authored, Given, Text
from quizgen.solver.work import Work


class Options(_base.Options, frozen=True, kw_only=True):
    answer: Text = ""  # a sample, for the key

    def withheld(self) -> Iterator[tuple[str, str]]:
        yield from super().withheld()
        yield "answer", self.answer


class Open(Authored[Options]):
    """Your own question with a written answer, which you grade yourself in review.csv."""

    name = "open"
    title = "Written answer"
    wording = (*Authored.wording, "answer")
    example = {
        "text": "Why is a model tested on data that it was not trained on?",
        "answer": "It could have memorized its training data, so only new data shows whether it has learned.",
        "lines": 4,
    }

    def ask(self, g: Given, o: Options, work: Work, scope: Scope, filling: Filling) -> None:
        work.open("answer", plain_text(o.answer, filling))
