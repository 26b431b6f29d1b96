"""Information gain and the tree chain, against scikit-learn."""

import numpy as np
import pytest
from sklearn.metrics import mean_squared_error
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.support.problems import DIFFICULTIES, draws, floats, solved
from tests.support.solvers import agrees, keys

each_difficulty = pytest.mark.parametrize("difficulty", DIFFICULTIES)


def goes_right(table, split):
    """One feature for a stump, which is 0 where the split's answer is yes."""
    column, _, bound = split.partition(" < ")
    return [[cell >= int(bound) if bound else cell == "no"] for cell in table[column]]


@each_difficulty
@pytest.mark.parametrize("measure", ["entropy", "gini"])
def test_information_gain_agrees_with_scikit_learn(difficulty, measure):
    for g, fields in draws("information-gain", 12, difficulty=difficulty, measure=measure):
        stumps = [
            DecisionTreeClassifier(criterion=measure).fit(goes_right(g.table, split), g.table[g.target]).tree_
            for split in g.splits
        ]
        gains = [stump.compute_feature_importances(normalize=False)[0] for stump in stumps]
        expected = {"impurity": stumps[0].impurity[0]} | {f"split{n}.gain": gain for n, gain in enumerate(gains, 1)}
        agrees(fields, expected | ({"best": g.splits[np.argmax(gains)]} if difficulty != "easy" else {}))


def test_a_drawn_yes_always_speaks_for_the_class_that_common_sense_expects():
    for g, _ in draws("information-gain", 30, difficulty="hard"):
        expected = np.isin(g.table[g.target], ["go", "spam", "cat", "win"])
        for split in g.splits:
            yes = np.array(g.table[split]) == "yes"
            assert expected[yes].mean() > expected[~yes].mean()


def test_information_gain_splits_three_ways_and_on_a_number():
    table = {"sky": ["sun", "sun", "fog", "fog", "rain", "rain"], "wind": [1, 2, 3, 4, 5, 6], "go": [1, 1, 1, 0, 0, 0]}
    given = {"table": table, "target": "go", "splits": ["sky", "wind < 4"]}
    assert keys(solved("information-gain", given)) == ["1.00", "0.67", "1.00", "wind < 4"]
    assert keys(solved("information-gain", given, measure="gini")) == ["0.500", "0.333", "0.500", "wind < 4"]


@each_difficulty
def test_tree_chain_agrees_with_scikit_learn(difficulty):
    for g, fields in draws("tree-chain", 12, difficulty=difficulty):
        target = floats(g.table[g.target])
        scores = []
        for split in g.splits:
            right = np.ravel(goes_right(g.table, split))
            sds = np.array([target[~right].std(), target[right].std()])
            printed = np.floor(sds * 100 + 0.5) / 100 if difficulty == "easy" else sds
            scores.append(np.average(printed, weights=np.bincount(right)))
        best = int(np.argmin(scores))
        stump = DecisionTreeRegressor().fit(goes_right(g.table, g.splits[best]), target)
        predicted = stump.predict(goes_right(g.new, g.splits[best]))
        expected = {f"split{number}.weighted_sd": score for number, score in enumerate(scores, 1)}
        expected |= {"best": g.splits[best], "leaves": stump.predict([[0], [1]]), "predictions": predicted}
        agrees(fields, expected | {"mse": mean_squared_error(floats(g.new[g.target]), predicted)})


def test_tree_chain_of_the_house_prices():
    table = {"bedrooms": [1, 2, 2, 3, 4], "yard": [False, False, True, False, True], "price": [10, 50, 60, 140, 160]}
    new = {"bedrooms": [3, 1], "yard": [True, False], "price": [144, 42]}
    fields = solved("tree-chain", {"table": table, "target": "price", "splits": ["bedrooms < 3", "yard"], "new": new})
    assert keys(fields) == ["16.96", "52.62", "bedrooms < 3", "40, 150", "150, 40", "20.00"]
    assert fields["leaves"].as_asked(fields["leaves"].mistakes["larger-chosen"])[0] == 110
