"""Standard deviations, a tree's leaves and unfamiliar losses, against NumPy, SciPy and scikit-learn."""

import numpy as np
import pytest
from scipy.special import huber
from sklearn.metrics import hinge_loss, mean_absolute_error, mean_pinball_loss
from sklearn.tree import DecisionTreeRegressor

from tests.support.problems import DIFFICULTIES, draws, floats, solved
from tests.support.solvers import agrees, keys

DRAWS = 12
LOSSES = {
    "mae": lambda g, y, p: mean_absolute_error([y], [p]),
    "squared-hinge": lambda g, y, p: hinge_loss([1, -1], [y * p, -y * p]) ** 2,
    "huber": lambda g, y, p: huber(float(g.threshold), y - p),
    "pinball": lambda g, y, p: mean_pinball_loss([y], [p], alpha=float(g.quantile)),
    "epsilon-insensitive": lambda g, y, p: abs(p - np.clip(p, y - float(g.threshold), y + float(g.threshold))),
}
HOUSES = {"bedrooms": [1, 2, 2, 3, 4], "yard": [False, False, True, False, True], "price": [10, 50, 60, 140, 160]}
every_difficulty = pytest.mark.parametrize("difficulty", DIFFICULTIES)


@every_difficulty
def test_the_course_sd_divides_by_n(difficulty):
    given = {"values": [4, 5, 2, 3, 6]}
    assert keys(solved("standard-deviation", given, difficulty=difficulty)) == ["4", "1.41"]
    assert keys(solved("standard-deviation", given, difficulty=difficulty, sample=True)) == ["4", "1.58"]


def test_equal_values_have_no_spread():
    assert keys(solved("standard-deviation", {"values": [3, 3]})) == ["3", "0.00"]


@every_difficulty
@pytest.mark.parametrize("sample", [False, True])
def test_the_sd_agrees_with_numpy(sample, difficulty):
    for g, fields in draws("standard-deviation", DRAWS, difficulty=difficulty, sample=sample):
        agrees(fields, {"mean": floats(g.values).mean(), "sd": floats(g.values).std(ddof=int(sample))})


@pytest.mark.parametrize(
    ("splits", "expected"),
    [(["bedrooms < 3"], ["40, 150", "150"]), (["bedrooms < 3", "yard", "yard"], ["60, 30, 160, 140", "140"])],
)
def test_a_house_on_the_border_goes_down_the_no_side(splits, expected):
    given = {"table": HOUSES, "target": "price", "splits": splits, "new": {"bedrooms": 3, "yard": False}}
    assert keys(solved("tree-prediction", given)) == expected


def ways_down(table, splits):
    """A number for each row that sorts its leaf from left to right."""
    column, _, bound = splits[0].split()
    sides = [int(value >= int(bound)) for value in table[column]]
    below = [splits[1 + side] and table[splits[1 + side]][row] for row, side in enumerate(sides)]
    return [[2 * side + (answer == "no")] for side, answer in zip(sides, below, strict=True)]


@every_difficulty
def test_leaves_agree_with_a_scikit_learn_tree_on_the_same_questions(difficulty):
    for g, fields in draws("tree-prediction", DRAWS, difficulty=difficulty):
        ways = ways_down(g.table, g.splits)
        tree = DecisionTreeRegressor().fit(ways, floats(g.table[g.target]))
        leaves = tree.predict(np.unique(ways, axis=0))
        agrees(fields, {"leaves": leaves, "predictions": tree.predict(ways_down(g.new, g.splits))})


@every_difficulty
@pytest.mark.parametrize("loss", LOSSES)
def test_unseen_losses_agree_with_the_libraries(loss, difficulty):
    for g, fields in draws("unseen-loss", DRAWS, difficulty=difficulty, loss=loss):
        each = [LOSSES[loss](g, y, p) for y, p in zip(floats(g.actual), floats(g.predicted), strict=True)]
        agrees(fields, {"losses": each, "mean": np.mean(each)})
