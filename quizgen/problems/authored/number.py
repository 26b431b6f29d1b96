from quizgen.core.authoring.functions import Term, number
from quizgen.core.exact import Value
from quizgen.problems.authored._calculation import Calculation


class Number(Calculation):
    """Your own question, fixed or randomized, with one number for its answer."""

    name = "number"
    title = "Calculation"
    example = {
        "text": "A set has {{ n }} images and the batch size is {{ b }}. How many updates are made in {{ e }} epochs?",
        "draw": {"n": {"from": 200, "to": 900, "step": 100}, "b": [10, 20, 50], "e": {"from": 2, "to": 9}},
        "answer": "n / b * e",
        "solution": "Each epoch has {{ n }} / {{ b }} = {{ n / b }} updates, so {{ e }} epochs have {{ answer }}.",
        "mistakes": {"one-epoch": {"answer": "n / b", "feedback": "That is one epoch only."}},
    }

    def shape(self, value: Term) -> Value:
        if isinstance(value, tuple):
            raise ValueError('it is a list. Use type = "numbers"')
        return number(value)
