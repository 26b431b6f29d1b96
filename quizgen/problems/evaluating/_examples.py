"""Examples for one neuron to classify."""

from quizgen.core.exact import Vector
from quizgen.core.rng import Rng

SETTINGS = ("spam", "test", "match", "seedling")


def draw_weights(rng: Rng, count: int, most: int, over: int = 1) -> Vector:
    """In every setting, the second input counts against the positive class and the others count for it."""
    sizes = rng.vector(count, 1, most, over=over)
    return tuple(-size if index == 1 else size for index, size in enumerate(sizes))
