"""A tree of yes-or-no questions: sending rows down it, and the means in its leaves."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from quizgen.core.exact import Vector
from quizgen.core.maths import mean, total
from quizgen.problems.trees._splits import Table, split_rows
from quizgen.solver.work import Work

Node: TypeAlias = "Fork | int"  # a leaf is its number, counted from 0 at the left


class Fork(NamedTuple):
    question: str
    yes: Node
    no: Node


class Route(NamedTuple):
    """One new row's way down."""

    answers: tuple[tuple[str, bool], ...]  # each question met, and whether it holds
    leaf: int
    wrong_leaf: int  # where the other branch of the first question would have led


class Tree(NamedTuple):
    root: Node
    leaves: tuple[tuple[int, ...], ...]  # the training rows in each
    routes: tuple[Route, ...]


def grow(table: Table, splits: Sequence[str], new: Table) -> Tree:
    """`splits` are the questions level by level, each one's yes side first; "" is a leaf. `new` rows get routes."""
    trained = len(next(iter(table.values())))
    added = len(next(iter(new.values())))
    both = {name: column + new[name] for name, column in table.items() if name in new}
    holds: dict[str, tuple[int, ...]] = {}
    leaves: list[tuple[int, ...]] = []

    def build(place: int, rows: tuple[int, ...]) -> Node:
        if not rows:
            raise ValueError("no row of the table reaches one of the leaves. Change 'splits' or add a row")
        if place >= len(splits) or not splits[place]:
            leaves.append(rows)
            return len(leaves) - 1
        question, yes = _question(both, splits[place])
        holds[question] = yes
        left = build(2 * place + 1, tuple(row for row in rows if row in yes))
        return Fork(question, left, build(2 * place + 2, tuple(row for row in rows if row not in yes)))

    def walk(node: Node, row: int) -> tuple[tuple[tuple[str, bool], ...], int]:
        answers = []
        while isinstance(node, Fork):
            answers.append((node.question, row in holds[node.question]))
            node = node.yes if answers[-1][1] else node.no
        return tuple(answers), node

    root = build(0, tuple(range(trained)))
    if not isinstance(root, Fork) or len(leaves) - 1 != sum(map(bool, splits)):
        raise ValueError("a split has no question above it. List 'splits' from the top, with \"\" for each leaf")
    routes = [
        Route(*walk(root, row), walk(root.no if row in holds[root.question] else root.yes, row)[1])
        for row in range(trained, trained + added)
    ]
    return Tree(root, tuple(leaves), tuple(routes))


def _question(table: Table, split: str) -> tuple[str, tuple[int, ...]]:
    """The question as printed, and the rows for which it holds."""
    if split not in table:
        found = split_rows(table, split)
        return found.text, found.groups[found.text]
    if not set(table[split]) <= {"yes", "no"}:
        raise ValueError(f"the split {split!r} is not a yes-or-no question. Compare the column with a value")
    return split, tuple(row for row, cell in enumerate(table[split]) if cell == "yes")


def leaf_means(work: Work, target: Vector, leaves: Sequence[Sequence[int]], unit: str = "") -> Vector:
    """The part `leaves`: the mean target of the rows in each leaf."""
    groups = tuple(tuple([target[row] for row in rows]) for rows in leaves)
    work.show(groups=groups)
    mistakes = {
        "leaf-summed": lambda: tuple(map(total, groups)),
        "divided-by-all-rows": lambda: tuple(total(group) / len(target) for group in groups),
        "leaves-reversed": lambda: tuple(map(mean, reversed(groups))),
    }
    return work.part("leaves", tuple(map(work.mean, groups)), unit=unit, mistakes=mistakes)


def predictions(work: Work, means: Vector, routes: Sequence[Route], unit: str = "") -> Vector:
    """The part `predictions`: the mean in the leaf that each new row reaches."""
    work.show(routes=routes)
    mistakes = {
        "wrong-branch": lambda: tuple(means[route.wrong_leaf] for route in routes),
        "averaged-leaves": lambda: (mean(means),) * len(routes),
    }
    return work.part("predictions", tuple(means[route.leaf] for route in routes), unit=unit, mistakes=mistakes)
