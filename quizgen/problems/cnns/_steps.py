"""Sliding a window over a grid: the steps of convolution and pooling."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from quizgen.core.exact import ZERO, Fraction, Matrix, Vector, flat
from quizgen.core.maths import dot, mean, total, transposed
from quizgen.problems.networks._steps import unsigned_dot
from quizgen.solver.work import Work

PoolingMode: TypeAlias = Literal["average", "max"]
Windows: TypeAlias = tuple[Matrix, ...]  # by row and column of the result, each window's values
_POOLS: dict[str, Callable[[Vector], Fraction]] = {"average": mean, "max": max}


def windows(grid: Matrix, rows: int, columns: int, stride: int) -> Windows:
    if rows > len(grid) or columns > len(grid[0]):
        raise ValueError(f"a {rows}×{columns} window does not fit in a {len(grid)}×{len(grid[0])} grid")
    return tuple(
        tuple(
            tuple([value for row in grid[top : top + rows] for value in row[left : left + columns]])
            for left in range(0, len(grid[0]) - columns + 1, stride)
        )
        for top in range(0, len(grid) - rows + 1, stride)
    )


def padded(grid: Matrix, padding: int) -> Matrix:
    """Zeros all round, or at both ends of a single row."""
    rows = tuple((ZERO,) * padding + row + (ZERO,) * padding for row in grid)
    border = ((ZERO,) * len(rows[0]),) * (padding if len(grid) > 1 else 0)
    return (*border, *rows, *border)


def convolve(work: Work, name: str, image: Matrix, kernel: Matrix, stride: int = 1) -> Matrix:
    """The part `name`: the kernel's dot product with each window, unflipped."""
    patches, weights = windows(image, len(kernel), len(kernel[0]), stride), flat(kernel)

    def slide(entries: Vector, multiply: Callable[[Vector, Vector], Fraction] = dot) -> Matrix:
        return tuple([tuple([multiply(entries, patch) for patch in row]) for row in patches])

    mistakes = {"kernel-flipped": lambda: slide(weights[::-1]), "dropped-sign": lambda: slide(weights, unsigned_dot)}
    if len(kernel) == len(kernel[0]) > 1:
        mistakes["kernel-transposed"] = lambda: slide(flat(transposed(kernel)))
    work.show(patches=patches, weights=weights)
    return work.part(name, slide(weights, work.dot), mistakes=mistakes)


def pool(
    work: Work, name: str, grid: Matrix, mode: PoolingMode, size: int, stride: int, places: int | None = None
) -> Matrix:
    """The part `name`: one number for each window. A single row is pooled along its length."""
    patches = windows(grid, size if len(grid) > 1 else 1, size, stride)

    def each(combine: Callable[[Vector], Fraction]) -> Matrix:
        return tuple([tuple([combine(patch) for patch in row]) for row in patches])

    pooled = each(work.mean if mode == "average" else max)
    mistakes = {
        "other-mode": lambda: each(_POOLS["max" if mode == "average" else "average"]),
        "summed": lambda: each(total),
    }
    if len(pooled) > 1 and len(pooled[0]) > 1:
        mistakes["read-by-columns"] = lambda: transposed(pooled)
    work.show(windows=patches)
    return work.part(name, pooled, mistakes=mistakes, places=places)
