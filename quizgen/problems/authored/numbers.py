from quizgen.core.authoring.functions import Term, entries, number
from quizgen.core.exact import Value
from quizgen.core.schema import Grid
from quizgen.problems.authored._calculation import Calculation


class Numbers(Calculation):
    """Your own question, fixed or randomized, with a list or a grid of numbers for its answer."""

    name = "numbers"
    title = "Calculation"
    example = {
        "text": "Centre these values by subtracting their mean: {{ x }}.",
        "draw": {"x": {"from": 1, "to": 20, "size": 4, "distinct": True}},
        "where": "is_whole(mean(x))",
        "answer": "x - mean(x)",
        "solution": "The mean is {{ sum(x) }} / 4 = {{ mean(x) }}, which leaves {{ answer }}.",
        "mistakes": {"reversed": {"answer": "mean(x) - x", "feedback": "Subtract the mean from each value."}},
    }

    def shape(self, value: Term) -> Value:
        if not isinstance(value, tuple) or not value:
            raise ValueError('it is not a list of numbers. Write it as [1, 2], or use type = "number"')
        if isinstance(value[0], tuple):
            return tuple(Grid.read([tuple(map(number, entries(row))) for row in value]))
        return tuple(map(number, value))
