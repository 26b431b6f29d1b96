"""Draws problems like those of a quiz that someone has not had yet, for practice sheets and slides."""

from collections.abc import Hashable, Iterable
from contextlib import suppress

from msgspec.structs import replace

from quizgen.core.errors import QuizgenError
from quizgen.core.rng import Rng
from quizgen.core.schema import from_json
from quizgen.issuing.items import Issuer, Order, solve_source
from quizgen.record import Item, Question, Record, Source
from quizgen.registry import Registry
from quizgen.reporting.issued import Issued

MAX_TRIES = 200


def without_givens(record: Record, registry: Registry) -> tuple[Question, ...]:
    """The questions, drawn at random where the instructor gave the numbers. One that cannot be keeps hers."""
    return tuple(
        replace(question, sources=tuple(_randomized(source, question, registry) for source in question.sources))
        for question in record.questions
    )


def _randomized(source: Source, question: Question, registry: Registry) -> Source:
    if source.given is None:
        return source
    problem = registry[source.type]

    def parts(of: Source) -> list[str]:
        return [field.part for field in solve_source(of, of.task(problem), Rng("trial")).fields]

    # Her numbers may have made fewer parts than a draw does, and the answer boxes must stay the same.
    asked = parts(source)
    for drawn in (replace(source, given=None), replace(source, given=None, parts=tuple(sorted(asked)))):
        with suppress(QuizgenError):
            if len(parts(drawn)) == len(question.fields):
                return drawn
    return source


class Redrawer:
    def __init__(self, record: Record, registry: Registry) -> None:
        self._record, self._registry = replace(record, versions=(), students=(), earlier=()), registry
        self._issuers: dict[tuple[int, int], Issuer] = {}

    def identities(self, issued: Issued, codes: Iterable[str]) -> set[Hashable]:
        """What tells the problems of these versions from others."""
        return {self._identity(issued.issue(code).source(item), item) for code in codes for item in issued.items(code)}

    def unseen(self, number: int, source: int, stream: str, seen: set[Hashable]) -> Item | None:
        """A problem that is not in `seen`, and is then added to it. None if the question has no more to offer."""
        asked = self._record.questions[number - 1].sources[source]
        for attempt in range(MAX_TRIES if self._is_random(asked) else 1):
            item = self.draw(number, source, f"{stream}/{attempt}")
            if (identity := self._identity(asked, item)) not in seen:
                seen.add(identity)
                return item
        return None

    def draw(self, number: int, source: int, stream: str) -> Item:
        """From that source, whichever a pool would pick."""
        if (number, source) not in self._issuers:
            question = self._record.questions[number - 1]
            only = replace(question, sources=(question.sources[source],), pool_start=None)
            self._issuers[number, source] = Issuer(replace(self._record, questions=(only,)), self._registry)
        (item,) = self._issuers[number, source].draw(Order("", stream)).items()
        return replace(item, source=source)

    def _is_random(self, source: Source) -> bool:
        problem = self._registry[source.type]
        return source.given is None and problem.is_random(source.task(problem).options)

    def _identity(self, source: Source, item: Item) -> Hashable:
        problem = self._registry[source.type]
        identity = problem.identity(from_json(item.given, problem.given_type))
        # A question that never varies may be told from the next by its wording alone.
        return source.type, identity, "" if problem.is_random(source.task(problem).options) else item.prompt
