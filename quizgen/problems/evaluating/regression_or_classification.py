from collections.abc import Collection, Hashable, Mapping
from functools import cache, partial
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from quizgen.core.errors import suggest
from quizgen.core.rng import Rng
from quizgen.core.schema import Model, convert
from quizgen.files.inside import read_toml
from quizgen.files.packaged import BANKS
from quizgen.solver.problem import BaseOptions, Problem
from quizgen.solver.work import Work

Kind: TypeAlias = Literal["regression", "classification"]
KINDS: tuple[Kind, ...] = ("regression", "classification")


class Task(Model, frozen=True):
    text: Annotated[str, Meta(min_length=1, max_length=500)]
    answer: Kind
    reason: Annotated[str, Meta(max_length=500)] = ""
    name: str = ""
    misleads: bool = False


class Given(Model, frozen=True):
    tasks: Annotated[tuple[str | Task, ...], Meta(min_length=1)]  # names from the bank, or { text, answer, reason }

    def __post_init__(self) -> None:
        for task in self.tasks:
            if isinstance(task, str) and task not in bank():
                own = 'Or write your own as { text = "…", answer = "regression" }'
                raise ValueError(f"there is no task {task!r}. {suggest(task, bank())} {own}")
        if len({task.text for task in self.in_full()}) < len(self.tasks):
            raise ValueError("a task is there twice. Remove one")

    def in_full(self) -> list[Task]:
        return [bank()[task] if isinstance(task, str) else task for task in self.tasks]


class RegressionOrClassification(Problem[Given, BaseOptions]):
    """Three tasks to label as regression or classification. When medium one of them misleads, and when hard all do."""

    name = "regression-or-classification"
    title = "Regression or classification?"

    def draw(self, rng: Rng, o: BaseOptions) -> Given:
        return self.draw_unused(rng, o, ())

    def draw_unused(self, rng: Rng, o: BaseOptions, used: Collection[Hashable]) -> Given:
        asked = {text for texts in used if isinstance(texts, frozenset) for text in texts}
        tasks: list[Task] = []
        for misleads in rng.shuffled(place < o.by_difficulty(0, 1, 3) for place in range(3)):
            kind = rng.pick(KINDS)  # a coin for each part, so that no answer tells another
            fitting = [task for task in _tasks(kind, misleads) if task not in tasks]
            tasks.append(rng.pick([task for task in fitting if task.text not in asked] or fitting))
        return Given(tuple(tasks))

    def identity(self, g: Given) -> Hashable:
        return frozenset(task.text for task in g.in_full())

    def solve(self, g: Given, o: BaseOptions, work: Work) -> None:
        for number, task in enumerate(g.in_full(), 1):
            right = KINDS.index(task.answer)
            work.choose(f"task{number}", KINDS, right, mistakes={_mistake(number, task): partial(int, 1 - right)})

    def explain(self, g: Given, o: BaseOptions) -> Mapping[str, str]:
        return {
            _mistake(number, task): f"{task.reason} So it is {task.answer}." if task.reason else f"It is {task.answer}."
            for number, task in enumerate(g.in_full(), 1)
        }


@cache
def bank() -> dict[str, Task]:
    tables = read_toml(BANKS / "regression-or-classification.toml")
    return {
        name: convert(
            {"text": text, "answer": kind, "reason": reason, "name": name, "misleads": group != "plain"}, Task
        )
        for kind, groups in tables.items()
        for group, tasks in groups.items()
        for name, (text, reason) in tasks.items()
    }


@cache
def _tasks(kind: Kind, misleads: bool) -> list[Task]:
    return [task for task in bank().values() if (task.answer, task.misleads) == (kind, misleads)]


def _mistake(number: int, task: Task) -> str:
    """Each task has its own, since a mistake that two parts share would cost only the first."""
    return f"{task.name or f'task{number}'}-as-{KINDS[1 - KINDS.index(task.answer)]}"
