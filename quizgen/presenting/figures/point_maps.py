"""Lettered points on a plane, to the same scale both ways so that distances look as they are."""

from collections.abc import Sequence

from markupsafe import Markup

from quizgen.answers import LETTERS
from quizgen.core.exact import Matrix, Vector
from quizgen.presenting.figures.canvas import ACCENT, BOLD, BOX, SHADED, SOLID, Canvas, Point
from quizgen.presenting.figures.plots import Axes
from quizgen.presenting.notation import vec

__all__ = ["cluster_map", "neighbour_map"]

_SIDE = 112  # of the ruled area
_CORNERS = ((), ((-3, -3), (3, -3), (3, 3), (-3, 3)), ((0, -4), (4, 3), (-4, 3)), ((0, -4), (4, 0), (0, 4), (-4, 0)))
_PENS = (SOLID, BOX, SHADED, SOLID)


def neighbour_map(
    points: Matrix, classes: Sequence[str], query: Vector, names: tuple[str, str], nearest: Sequence[int] = ()
) -> Markup:
    """A marker for each class and a cross for the new point, joined to the `nearest`. Empty unless in a plane."""
    if len(query) != 2:
        return Markup()
    kinds = sorted(set(classes))
    axes = _plane((*points, query), names, 18 + 5 * max(3, *map(len, kinds)))
    for row in nearest:
        axes.canvas.line([axes.at(*query), axes.at(*points[row])], BOLD)
    _lettered(axes, points, [kinds.index(label) for label in classes])
    _cross(axes.canvas, axes.at(*query))
    x, y = axes.at(axes.xs[-1], axes.ys[-1])
    for row, label in enumerate([*kinds, "new"]):
        spot = x + 14, y + 6 + 13 * row
        if row < len(kinds):
            _marker(axes.canvas, spot, row)
        else:
            _cross(axes.canvas, spot)
        axes.canvas.text(spot[0] + 8, spot[1], label, anchor="start", size=8.5)
    listed = "; ".join(f"{LETTERS[row]}, {classes[row]}, at {vec(point)}" for row, point in enumerate(points))
    return axes.canvas.svg(f"A plot of {names[0]} and {names[1]}. The new point is at {vec(query)}. Others: {listed}.")


def cluster_map(points: Matrix, centroids: Matrix, names: tuple[str, str], clusters: Vector = ()) -> Markup:
    """Points and numbered centroids, joined if `clusters` gives each point's number. Empty unless in a plane."""
    if len(points[0]) != 2:
        return Markup()
    axes = _plane((*points, *centroids), names, 0)
    for point, number in zip(points, clusters, strict=False):
        axes.canvas.line([axes.at(*point), axes.at(*centroids[int(number) - 1])], BOLD)
    for index, centroid in enumerate(centroids, 1):
        axes.canvas.circle(*axes.at(*centroid), 5.5, SHADED)
        axes.canvas.text(*axes.at(*centroid), index, size=8.5, colour=ACCENT, bold=True)
    _lettered(axes, points, [0] * len(points))
    listed = "; ".join(f"{LETTERS[row]} at {vec(point)}" for row, point in enumerate(points))
    centres = "; ".join(f"{index} at {vec(centroid, 2)}" for index, centroid in enumerate(centroids, 1))
    return axes.canvas.svg(f"A plot of {names[0]} and {names[1]}. Points: {listed}. Centroids: {centres}.")


def _plane(points: Matrix, names: tuple[str, str], margin: float) -> Axes:
    values = [value for point in points for value in point]
    return Axes.square([*values, max(values) * 10 / 9], names, _SIDE, margin)


def _lettered(axes: Axes, points: Matrix, kinds: Sequence[int]) -> None:
    for row in sorted(range(len(points)), key=kinds.__getitem__):
        x, y = axes.at(*points[row])
        _marker(axes.canvas, (x, y), kinds[row])
        axes.canvas.text(x + 6.5, y - 6, LETTERS[row], size=8.5)


def _marker(canvas: Canvas, spot: Point, kind: int) -> None:
    x, y = spot
    if kind:
        canvas.line([(x + across, y + down) for across, down in _CORNERS[kind]], _PENS[kind], closed=True)
    else:
        canvas.circle(x, y, 2.8, _PENS[kind])


def _cross(canvas: Canvas, spot: Point) -> None:
    x, y = spot
    for way in (-3.5, 3.5):
        canvas.line([(x - 3.5, y - way), (x + 3.5, y + way)], BOLD)
