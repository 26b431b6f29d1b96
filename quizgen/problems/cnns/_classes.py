"""The classes that made-up photo classifiers tell apart, and the probabilities that they give them."""

from collections.abc import Sequence
from itertools import pairwise

from quizgen.core.exact import Fraction, Vector
from quizgen.core.rng import Rng

CLASSES = {
    "pets": ("cat", "dog", "rabbit", "hamster", "parrot", "turtle"),
    "fruit": ("apple", "banana", "cherry", "lemon", "mango", "pear"),
    "vehicles": ("bike", "bus", "car", "train", "truck", "van"),
    "birds": ("crow", "duck", "eagle", "owl", "robin", "swan"),
    "music": ("drum", "flute", "guitar", "piano", "trumpet", "violin"),
}


def draw_classes(rng: Rng, count: int) -> tuple[str, ...]:
    return rng.sample(rng.pick(list(CLASSES.values())), count)


def draw_shares(rng: Rng, count: int) -> Vector:
    """Different probabilities, in whole percent and of 4% or more, that add up to 1."""
    spare = 100 - sum(range(3, 3 + count))
    cuts = sorted(rng.sample(range(1, spare), count - 1))
    gaps = sorted(high - low for low, high in pairwise([0, *cuts, spare]))
    return rng.shuffled(Fraction(3 + gap + rank, 100) for rank, gap in enumerate(gaps))


def check_classes(classes: Sequence[str], count: int) -> None:
    if not 2 <= count <= 12:
        raise ValueError(f"it takes 2 to 12 classes, not {count}")
    if not len(classes) == len(set(classes)) == count:
        raise ValueError(f"'classes' must list {count} different names")


def named_classes(classes: Sequence[str], count: int) -> tuple[str, ...]:
    """The instructor's names, or else numbers from 0, as a label counts them."""
    names = tuple(classes) or tuple(f"class {index}" for index in range(count))
    check_classes(names, count)
    return names
