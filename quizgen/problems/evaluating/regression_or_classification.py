from quizgen.core.problem import BaseOptions, Problem
from quizgen.core.rng import Rng
from quizgen.core.schema import Model
from quizgen.core.work import Work

KINDS = ("regression", "classification")
TASKS = {"a review's sentiment": 1, "a building's energy use": 0, "a day's rainfall": 0, "a handwritten digit": 1}


class Given(Model, frozen=True):
    tasks: tuple[str, ...]


class RegressionOrClassification(Problem[Given, BaseOptions]):
    """Three tasks to label as regression or classification."""

    name = "regression-or-classification"
    title = "Regression or classification?"

    def draw(self, rng: Rng, o: BaseOptions) -> Given:
        return Given(rng.sample(TASKS, 3))

    def solve(self, g: Given, o: BaseOptions, work: Work) -> None:
        for number, task in enumerate(g.tasks, 1):
            work.choose(f"task{number}", KINDS, TASKS[task])
