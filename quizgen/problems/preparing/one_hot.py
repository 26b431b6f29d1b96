from collections.abc import Sequence
from functools import partial
from typing import Annotated

from msgspec import Meta

from quizgen.core.errors import suggest
from quizgen.core.rng import Rng
from quizgen.core.schema import Model
from quizgen.solver.problem import BaseOptions, Problem
from quizgen.solver.work import Work

CATEGORIES = {
    "weather": ("cloudy", "foggy", "rainy", "snowy", "sunny", "windy"),
    "travel": ("bike", "bus", "car", "ferry", "train", "walk"),
    "pets": ("cat", "dog", "fish", "hamster", "parrot", "rabbit"),
    "music": ("blues", "folk", "jazz", "pop", "rap", "rock"),
    "sport": ("cricket", "golf", "hockey", "judo", "rugby", "tennis"),
}


class Given(Model, frozen=True):
    categories: Annotated[tuple[str, ...], Meta(min_length=2, max_length=12)]
    encode: Annotated[tuple[str, ...], Meta(max_length=6)] = ()
    decode: tuple[int, ...] = ()  # a one-hot vector
    alphabetical: bool = False  # the student sorts the categories first
    setting: str = ""

    def __post_init__(self) -> None:
        if len(set(self.categories)) < len(self.categories):
            raise ValueError("'categories' names one twice. List each once")
        for name in self.encode:
            if name not in self.categories:
                raise ValueError(f"{name!r} in 'encode' is not a category. {suggest(name, self.categories)}")
        if self.decode and sorted(self.decode) != [0] * (len(self.categories) - 1) + [1]:
            raise ValueError("'decode' is not one-hot. Give a number for each category: one 1, and the rest 0")
        if not (self.encode or self.decode):
            raise ValueError("there is nothing to ask. Add 'encode' or 'decode'")


class OneHot(Problem[Given, BaseOptions]):
    """Encode categories as one-hot vectors, and decode one. When hard, the categories must be sorted first."""

    name = "one-hot"
    title = "One-hot encoding"
    occasional = ("sorted-anyway",)

    def draw(self, rng: Rng, o: BaseOptions) -> Given:
        setting = rng.pick(list(CATEGORIES))
        categories, is_sorted = rng.shuffled(CATEGORIES[setting]), o.difficulty == "hard"
        *encode, decoded = rng.sample(categories, o.by_difficulty(2, 3, 4))
        vector = tuple(int(name == decoded) for name in _ordered(categories, is_sorted))
        return Given(categories, tuple(encode), vector, is_sorted, setting)

    def solve(self, g: Given, o: BaseOptions, work: Work) -> None:
        order, other = _ordered(g.categories, g.alphabetical), _ordered(g.categories, not g.alphabetical)
        misread = {"counted-from-right": order[::-1], "not-sorted" if g.alphabetical else "sorted-anyway": other}
        vectors = [tuple(int(name == item) for name in order) for item in order]
        work.state(places=tuple(range(1, len(order) + 1)))
        work.show(order=order, vectors=vectors)
        # Vectors are chosen, not typed: a typed one with its 1 misplaced would still have most of its entries right.
        texts = [f"({' '.join(map(str, vector))})" for vector in vectors]
        for number, item in enumerate(g.encode, 1):
            mistakes = {name: partial(names.index, item) for name, names in misread.items()}
            work.choose(f"vector{number}", texts, order.index(item), mistakes=mistakes)
        if g.decode:
            place = g.decode.index(1)
            mistakes = {name: partial(g.categories.index, names[place]) for name, names in misread.items()}
            work.choose("category", g.categories, g.categories.index(order[place]), mistakes=mistakes)


def _ordered(categories: Sequence[str], alphabetical: bool) -> list[str]:
    return sorted(categories, key=str.casefold) if alphabetical else list(categories)
