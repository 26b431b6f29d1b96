"""Numbers of the instructor's own that make no question are refused, with the cause."""

import pytest

from quizgen.core.errors import QuizgenError
from tests.support.problems import solved

TABLE = {"table": {"a": [1, 2, 3], "b": ["x", "y", "z"], "t": [1, 2, 4]}, "target": "t", "splits": ["a < 2", "a < 3"]}
SOUND = {
    "precision-recall": {"tp": 0, "fn": 1, "fp": 1, "tn": 0},
    "roc-auc": {"scores": [1, 2], "labels": [0, 1]},
    "classifier-chain": {"inputs": [1, 2], "labels": [0, 1], "weights": [1]},
    "knn": {"points": [[0, 0], [1, 1]], "labels": ["a", "b"], "query": [0, 1], "k": 1},
    "k-means": {"points": [[0, 0], [1, 1]], "centroids": [[0, 0], [2, 2]]},
    "naive-bayes": {"classes": {"a": 2, "b": 2}, "counts": {"x": [1, 2]}, "present": ["x"]},
    "logistic-regression": {"weights": [1], "input": [1]},
    "gradient-descent": {"loss": [1, 0, 0], "start": 0, "rate": 1},
    "regularization": {"weights": [0], "strength": 1, "loss": 0},
    "backpropagation": {"input": [1], "weights": [1], "biases": [0], "output_weights": [1], "target": 1},
    "attention": {"query": [1], "keys": [1, 2], "values": [1, 2]},
    "rnn-step": {"inputs": [1], "input_weight": 1, "state_weight": 1},
    "q-learning": {
        "table": {"A": [0]},
        "actions": ["go"],
        "moves": [{"state": "A", "action": "go", "reward": 1}],
        "rate": 1,
        "discount": 0,
    },
    "information-gain": TABLE,
    "tree-chain": TABLE | {"new": {"a": [1], "b": ["x"], "t": [1]}},
}


@pytest.mark.parametrize("name", SOUND)
def test_the_smallest_question_has_the_same_keys_at_any_difficulty(name):
    easy, hard = (solved(name, SOUND[name], difficulty=difficulty) for difficulty in ("easy", "hard"))
    assert {part: hard[part].key_text() for part in easy} == {part: field.key_text() for part, field in easy.items()}


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("precision-recall", {"fp": 0}, "precision would be 0 out of 0"),
        ("roc-auc", {"labels": [1, 1]}, "needs both classes"),
        ("roc-auc", {"labels": [0, 1, 1]}, "a label for each"),
        ("classifier-chain", {"weights": [1, 2]}, "one for each number in a row"),
        ("knn", {"k": 3}, "'k' is 3"),
        ("knn", {"query": [1]}, "same number of coordinates"),
        ("knn", {"labels": ["a", "a"]}, "2 to 4 classes"),
        ("k-means", {"centroids": [[0, 0], [0, 0]]}, "different starting points"),
        ("naive-bayes", {"counts": {"x": [1, 3]}}, "from 0 to its size"),
        ("naive-bayes", {"counts": {"x": [0, 0]}}, "every class scores 0"),
        ("naive-bayes", {"present": ["y"]}, "not in 'counts'"),
        ("logistic-regression", {"rate": 0.1}, "and a 'target'"),
        ("logistic-regression", {"bias": 500}, "the sigmoid is flat"),
        ("gradient-descent", {"loss": [0, 1, 1]}, "no lowest point"),
        ("gradient-descent", {"steps": 0}, "'steps' is 0"),
        ("regularization", {"gradients": [1]}, "Give both, or neither"),
        ("backpropagation", {"weights": [1, 2]}, "1 rows .* of 1 numbers"),
        ("attention", {"query": [1, 2]}, "the same 1 to 6 numbers"),
        ("attention", {"query": [100]}, "Use smaller numbers"),
        ("rnn-step", {"inputs": [900]}, "tanh is flat"),
        ("q-learning", {"actions": ["run"]}, "names 'go'"),
        ("q-learning", {"discount": 2}, "out of range"),
        ("information-gain", {"splits": ["c"]}, "names no column"),
        ("tree-chain", {"splits": ["a < 2", "b"]}, "not a yes-or-no question"),
        ("tree-chain", {"new": {"a": [1]}}, "every column of the table"),
    ],
)
def test_a_senseless_given_is_refused_with_its_cause(name, change, cause):
    with pytest.raises(QuizgenError, match=cause):
        solved(name, SOUND[name] | change)
