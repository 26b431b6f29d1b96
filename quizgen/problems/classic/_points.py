"""Points, and the distances between them."""

from quizgen.core.exact import Fraction, Matrix, Vector
from quizgen.core.maths import total
from quizgen.core.rng import Rng

MAX_POINTS = 12


def gaps(point: Vector, other: Vector) -> Vector:
    return tuple([a - b for a, b in zip(point, other, strict=True)])


def squared_distance(point: Vector, other: Vector) -> Fraction:
    return total([gap * gap for gap in gaps(point, other)])


def manhattan_distance(point: Vector, other: Vector) -> Fraction:
    return total(map(abs, gaps(point, other)))


def draw_points(rng: Rng, count: int) -> Matrix:
    """On a grid from 1 to 9, none beside another, so that their labels have room."""
    free = [(x, y) for x in range(1, 10) for y in range(1, 10)]
    points = []
    for _ in range(count):
        x, y = rng.pick(free)
        free = [(a, b) for a, b in free if abs(a - x) > 1 or abs(b - y) > 1]
        points.append((Fraction(x), Fraction(y)))
    return tuple(points)


def require_same_space(points: Matrix, other: Vector, name: str) -> None:
    if not 2 <= len(points) <= MAX_POINTS:
        raise ValueError(f"'points' lists {len(points)}. Give 2 to {MAX_POINTS} points, such as [[1, 2], [4, 3]]")
    if not len(points[0]) == len(other) <= 3:
        raise ValueError(f"'points' and '{name}' do not match. Give all the same number of coordinates, from 1 to 3")
