"""The core calculations, against the course's own examples and against other solvers."""

import operator

import numpy as np
import pytest
from scipy.signal import correlate2d
from scipy.special import expit
from sklearn.metrics import accuracy_score, hinge_loss, mean_squared_error

from quizgen import QuizgenError
from tests.support.problems import DIFFICULTIES, draws, floats, solved

DRAWS = 40
LAYER = {"weights": [[3, 2, -2], [1, -1, 0]], "biases": [0, 4, 1]}
HOUSES = {
    "table": {"bedrooms": [1, 2, 2, 3, 4], "yard": ["no", "no", "yes", "no", "yes"], "price": [10, 50, 60, 140, 160]},
    "target": "price",
    "splits": ["bedrooms < 3", "yard"],
}
every_difficulty = pytest.mark.parametrize("difficulty", DIFFICULTIES)


def keys(name, given, **options):
    return [field.key_text() for field in solved(name, given, **options).values()]


def assert_key(field, expected):
    np.testing.assert_allclose(floats(field.key), np.ravel(expected), atol=1e-9)


@pytest.mark.parametrize(
    ("name", "given", "options", "expected"),
    [
        ("accuracy", {"tp": 20, "fn": 3, "fp": 5, "tn": 17}, {}, ["82%"]),
        ("accuracy", {"tp": 0, "fn": 0, "fp": 0, "tn": 4}, {"difficulty": "hard"}, ["100%"]),
        ("mse", {"x": [1], "y": [2], "slope": 1.4, "intercept": 0.2}, {}, ["0.16"]),
        ("convolution", {"image": [4, -1, -3], "kernel": [1, 0, 2]}, {}, ["-2"]),
        ("convolution", {"image": [[0, 1, 2], [3, 4, 5], [6, 7, 8]], "kernel": [[0, 1], [2, 3]]}, {},
         ["19, 25, 37, 43"]),
        ("convolution", {"image": [1, 2], "kernel": [1, 1]}, {"padding": 1}, ["1, 3, 2"]),
        ("forward-pass", LAYER | {"input": [0, 2]}, {}, ["2, 2, 1"]),
        ("forward-pass", LAYER | {"input": [-1, 1]}, {}, ["-2, 1, 3"]),
        ("forward-pass", LAYER | {"input": [-1, 1]}, {"activation": "relu"}, ["0, 1, 3"]),
        ("forward-pass", LAYER | {"input": [3, 1]}, {"difficulty": "hard"}, ["10, 9, -5"]),
        ("hinge-loss", {"prediction": -5, "target": 3}, {}, ["16"]),
        ("hinge-loss", {"prediction": 0.5, "target": 1}, {}, ["0.5"]),
        ("hinge-loss", {"weights": [3, 1], "bias": 0, "input": [2, -2], "target": 3}, {}, ["4", "0"]),
        ("pooling", {"grid": [[1, 2, 9], [3, 5, 9]]}, {}, ["2.75"]),
        ("pooling", {"grid": [1, 2, 9, 4]}, {"mode": "max"}, ["2, 9"]),
        ("sd-split", HOUSES, {}, ["84", "56.78", "16.96", "52.62", "bedrooms < 3"]),
        ("sd-split", HOUSES, {"parts": ["sd", "best"]}, ["56.78", "bedrooms < 3"]),
        ("sd-split", {"table": {"a": [1, 1, 1, 1, 2], "y": [4, 5, 2, 3, 6]}, "target": "y", "splits": ["a"]},
         {"places": 3}, ["4.000", "1.414", "0.894"]),
    ],
)  # fmt: skip
def test_the_instructors_own_numbers_give_the_known_key(name, given, options, expected):
    assert keys(name, given, **options) == expected


def test_where_two_splits_tie_both_are_right():
    table = {"a": [1, 1, 2, 2], "b": ["x", "x", "y", "y"], "y": [1, 2, 8, 11]}
    assert solved("sd-split", {"table": table, "target": "y", "splits": ["a < 2", "b"]})["best"].right == (0, 1)


@pytest.mark.parametrize(
    ("name", "given", "cause"),
    [
        ("accuracy", {"tp": 0, "fn": 0, "fp": 0, "tn": 0}, "not all 0"),
        ("accuracy", {"tp": 1.5, "fn": 0, "fp": 0, "tn": 1}, "whole numbers"),
        ("accuracy", {"tp": 1, "fn": 0, "fp": 0}, "'tn' is missing"),
        ("mse", {"x": [1, 2], "y": [1], "slope": 1, "intercept": 0}, "equally long"),
        ("convolution", {"image": [1, 2], "kernel": [1, 0, 2]}, "does not fit"),
        ("pooling", {"grid": [[1, 2], [3]]}, "rows of one length"),
        ("forward-pass", LAYER | {"input": [1, 2, 3]}, "does not fit 3 inputs"),
        ("hinge-loss", {"prediction": 1, "target": 0}, "not zero"),
        ("hinge-loss", {"prediction": 1, "target": 1, "wieghts": [1]}, "Did you mean 'weights'"),
        ("sd-split", HOUSES | {"splits": ["bedroms < 3"]}, "Did you mean 'bedrooms'"),
        ("sd-split", HOUSES | {"splits": ["bedrooms < 9"]}, "one group"),
        ("sd-split", HOUSES | {"target": "yard"}, "must hold numbers"),
    ],
)
def test_impossible_numbers_are_refused_with_the_cause(name, given, cause):
    with pytest.raises(QuizgenError, match=cause):
        solved(name, given)


@every_difficulty
def test_accuracy_agrees_with_scikit_learn(difficulty):
    for g, fields in draws("accuracy", DRAWS, difficulty=difficulty):
        counts = [int(count) for count in (g.tp, g.fn, g.fp, g.tn)]
        assert_key(fields["accuracy"], accuracy_score(np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)))


@every_difficulty
def test_mse_agrees_with_scikit_learn(difficulty):
    for g, fields in draws("mse", DRAWS, difficulty=difficulty):
        predicted = np.polyval(floats([g.slope, g.intercept]), floats(g.x))
        assert_key(fields["mse"], mean_squared_error(floats(g.y), predicted))


@every_difficulty
@pytest.mark.parametrize(
    ("activation", "function"), [("none", np.asarray), ("relu", lambda z: z.clip(0)), ("sigmoid", expit)]
)
def test_forward_pass_agrees_with_numpy(difficulty, activation, function):
    for g, fields in draws("forward-pass", DRAWS // 2, difficulty=difficulty, activation=activation):
        values = function(floats(g.input) @ floats(g.weights) + floats(g.biases))
        if difficulty == "hard":
            assert_key(fields["hidden"], values)
            values = function(values @ floats(g.weights2) + floats(g.biases2))
        assert_key(fields["output"], values)


def hinge(output, target):
    """scikit-learn's targets are ±1, so the target's size goes into the output."""
    scaled = float(output) * abs(float(target))
    return hinge_loss([np.sign(float(target)), -np.sign(float(target))], [scaled, -scaled])


@every_difficulty
@pytest.mark.parametrize("unit_targets", [False, True])
def test_hinge_loss_agrees_with_scikit_learn(difficulty, unit_targets):
    for g, fields in draws("hinge-loss", DRAWS, difficulty=difficulty, unit_targets=unit_targets):
        output = g.prediction
        if output is None:
            output = max(0, floats(g.weights) @ floats(g.input) + float(g.bias))
            assert_key(fields["output"], output)
        assert_key(fields["loss"], hinge(output, g.target))
        assert abs(g.target) == 1 or not unit_targets


def pooled(grid, mode, window=2, stride=2):
    views = np.lib.stride_tricks.sliding_window_view(grid, (window, window))[::stride, ::stride]
    return views.mean(axis=(2, 3)) if mode == "average" else views.max(axis=(2, 3))


@every_difficulty
@pytest.mark.parametrize(
    ("mode", "window", "stride"), [("average", 2, 2), ("max", 2, 2), ("average", 3, 1), ("max", 3, 2)]
)
def test_pooling_agrees_with_numpy(difficulty, mode, window, stride):
    for g, fields in draws("pooling", DRAWS // 2, difficulty=difficulty, mode=mode, window=window, stride=stride):
        assert_key(fields["pooled"], pooled(floats(g.grid), mode, window, stride))


@every_difficulty
@pytest.mark.parametrize(("stride", "padding"), [(1, 0), (2, 0), (2, 1)])
def test_convolution_agrees_with_scipy(difficulty, stride, padding):
    for g, fields in draws("convolution", DRAWS // 2, difficulty=difficulty, stride=stride, padding=padding):
        image = np.pad(floats(g.image), [[padding * (difficulty != "easy")] * 2, [padding] * 2])
        assert_key(fields["feature_map"], correlate2d(image, floats(g.kernel), "valid")[::stride, ::stride])


@every_difficulty
def test_sd_split_agrees_with_numpy(difficulty):
    for g, fields in draws("sd-split", DRAWS, difficulty=difficulty):
        target, scores = floats(g.table[g.target]), []
        for split in g.splits:
            column, _, bound = split.partition(" < ")
            left = floats(g.table[column]) < float(bound) if bound else np.array(g.table[column]) == "yes"
            sds = [target[side].std() for side in (left, ~left)]
            if difficulty == "easy":  # as printed; the nudge rounds halves up
                sds = np.round(np.add(sds, 1e-9), 2)
            scores.append(np.average(sds, weights=[left.sum(), (~left).sum()]))
            assert_key(fields[f"split{len(scores)}.weighted_sd"], scores[-1])
        assert_key(fields["mean"], target.mean())
        assert_key(fields["sd"], target.std())
        assert operator.itemgetter(*fields["best"].right)(g.splits) == g.splits[np.argmin(scores)]


@every_difficulty
@pytest.mark.parametrize("mode", ["average", "max"])
def test_cnn_chain_agrees_with_scipy(difficulty, mode):
    for g, fields in draws("cnn-chain", DRAWS // 4, difficulty=difficulty, mode=mode):
        feature_map = correlate2d(floats(g.image), floats(g.kernel), "valid")
        inputs = pooled(feature_map.clip(0), mode).ravel()
        output = max(0, inputs @ floats(g.weights) + float(g.bias))
        for field, expected in zip(
            fields.values(), [feature_map, inputs, output, hinge(output, g.target)], strict=True
        ):
            assert_key(field, expected)
