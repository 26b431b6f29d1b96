"""Scoring classifiers, and the classic methods, against scikit-learn."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KNeighborsClassifier

from quizgen.core.exact import Fraction
from tests.support.problems import DIFFICULTIES, draws, floats, solved
from tests.support.solvers import agrees, gradient, keys

each_difficulty = pytest.mark.parametrize("difficulty", DIFFICULTIES)


@each_difficulty
def test_precision_recall_agrees_with_scikit_learn(difficulty):
    for g, fields in draws("precision-recall", 10, difficulty=difficulty):
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(
            [1, 1, 0, 0], [1, 0, 1, 0], sample_weight=floats((g.tp, g.fn, g.fp, g.tn))
        )
        more = {} if difficulty == "easy" else {"f1": f1[1], "specificity": recall[0]}
        agrees(fields, {"precision": precision[1], "recall": recall[1], **more})


def test_precision_recall_of_a_worked_example():
    fields = solved("precision-recall", {"tp": 30, "fn": 20, "fp": 10, "tn": 40})
    assert keys(fields) == ["75%", "60%", "67%", "80%"]
    assert fields["precision"].mistakes["rows-for-columns"] == fields["recall"].key


def test_f1_is_zero_without_true_positives():
    assert keys(solved("precision-recall", {"tp": 0, "fn": 2, "fp": 1, "tn": 3})) == ["0%", "0%", "0%", "75%"]


@each_difficulty
def test_roc_auc_agrees_with_scikit_learn(difficulty):
    for g, fields in draws("roc-auc", 15, difficulty=difficulty):
        fpr, tpr, thresholds = metrics.roc_curve(g.labels, floats(g.scores), drop_intermediate=False)
        at = list(thresholds).index(float(g.threshold))
        auc = metrics.roc_auc_score(g.labels, floats(g.scores))
        agrees(fields, {"true_positive_rate": tpr[at], "false_positive_rate": fpr[at], "auc": auc})
        assert (len(set(g.scores)) < len(g.scores)) == (difficulty == "hard")


def test_an_area_worked_from_rounded_corners_is_accepted():
    fields = solved("roc-auc", {"scores": [0.9, 0.8, 0.7, 0.4, 0.2], "labels": [1, 0, 1, 0, 0]})
    assert keys(fields) == ["1.00", "0.33", "0.83"]
    assert fields["auc"].accepts((Fraction(84, 100),))  # 0.33 × 0.5 + 0.67 × 1


@each_difficulty
def test_classifier_chain_agrees_with_scikit_learn(difficulty):
    for g, fields in draws("classifier-chain", 15, difficulty=difficulty):
        sums = floats(g.inputs) @ floats(g.weights) + float(g.bias)
        matrix = metrics.confusion_matrix(g.labels, sums > 0, labels=[1, 0])
        accuracy = metrics.accuracy_score(g.labels, sums > 0)
        agrees(fields, {"sums": sums, "confusion_matrix": matrix, "accuracy": accuracy})


def test_a_sum_of_zero_predicts_the_negative_class():
    given = {"inputs": [[2, 1], [1, 1], [0, 3], [4, 0]], "labels": [1, 1, 0, 1], "weights": [2, -1], "bias": -1}
    assert keys(solved("classifier-chain", given)) == ["2, 0, -4, 7", "2, 1, 0, 1", "75%"]


@each_difficulty
@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
def test_knn_agrees_with_scikit_learn(difficulty, distance):
    for g, fields in draws("knn", 12, difficulty=difficulty, distance=distance):
        points, query = floats(g.points), floats([g.query])
        label = KNeighborsClassifier(g.k, metric=distance).fit(points, g.labels).predict(query)[0]
        distances = cdist(query, points, "sqeuclidean" if distance == "euclidean" else "cityblock")
        agrees(fields, {"distances": distances, "class": label})


@pytest.mark.parametrize(("k", "winners"), [(1, ["cat"]), (2, ["cat", "dog"]), (3, ["dog"]), (4, ["cat", "dog"])])
def test_every_class_that_a_tie_allows_is_right(k, winners):
    given = {"points": [1, 4, 5, 9, -5], "labels": ["cat", "dog", "dog", "cat", "dog"], "query": [2], "k": k}
    fields = solved("knn", given)
    assert fields["distances"].key == (1, 4, 9, 49, 49)
    assert [fields["class"].options[index] for index in fields["class"].right] == winners


@each_difficulty
def test_k_means_agrees_with_scikit_learn(difficulty):
    for g, fields in draws("k-means", 12, difficulty=difficulty):
        points, start = floats(g.points), floats(g.centroids)
        clusters = metrics.pairwise_distances_argmin(points, start)
        moved = KMeans(len(start), init=start, n_init=1, max_iter=1).fit(points).cluster_centers_
        more = {"inertia": ((points - moved[clusters]) ** 2).sum()} if difficulty == "hard" else {}
        agrees(fields, {"clusters": clusters + 1, "centroids": moved, **more})


def test_a_tied_point_joins_the_first_centroid_and_an_empty_one_stays():
    fields = solved("k-means", {"points": [1, 3, 6, 7], "centroids": [1, 5, 20]}, difficulty="hard")
    assert keys(fields) == ["1, 1, 2, 2", "2.00, 6.50, 20.00", "2.50"]


@each_difficulty
@pytest.mark.parametrize("smoothing", [False, True])
def test_naive_bayes_agrees_with_scikit_learn(difficulty, smoothing):
    for g, fields in draws("naive-bayes", 10, difficulty=difficulty, smoothing=smoothing):
        examples = [(kind, row) for kind, size in enumerate(g.classes.values()) for row in range(size)]
        features = [[row < counts[kind] for counts in g.counts.values()] for kind, row in examples]
        model = BernoulliNB(alpha=float(smoothing)).fit(features, [kind for kind, _ in examples])
        new = [[feature in g.present for feature in g.counts]]
        scores, label = np.exp(model.predict_joint_log_proba(new)), list(g.classes)[model.predict(new)[0]]
        agrees(fields, {"scores": scores, "probability": model.predict_proba(new)[0, 0], "class": label})


def test_naive_bayes_of_a_worked_example():
    counts = {"sun": [2, 3], "cold": [3, 1], "damp": [3, 4], "calm": [6, 2]}
    given = {"classes": {"play": 9, "rest": 5}, "counts": counts, "present": ["sun", "cold", "damp"]}
    assert keys(solved("naive-bayes", given)) == ["0.0053, 0.0206", "20%", "rest"]


def test_small_scores_are_asked_to_enough_places():
    given = {"classes": {"a": 500, "b": 500}, "counts": {"x": [1, 2], "y": [3, 6]}, "present": ["x", "y"]}
    assert keys(solved("naive-bayes", given)) == ["0.0000060, 0.0000240", "20%", "b"]


@each_difficulty
def test_logistic_regression_agrees_with_scikit_learn_and_finite_differences(difficulty):
    for g, fields in draws("logistic-regression", 8, difficulty=difficulty):
        x, weights = floats([g.input]), floats(g.weights)

        def model(weights, g=g):
            fitted = LogisticRegression()
            fitted.coef_, fitted.intercept_, fitted.classes_ = weights[None], floats([g.bias]), np.array([0, 1])
            return fitted

        def loss(weights, g=g, x=x):
            return metrics.log_loss([g.target], model(weights).predict_proba(x), labels=[0, 1])

        y = model(weights).predict_proba(x)[0, 1]
        label = "positive" if y >= g.threshold else "negative"
        expected = {"z": model(weights).decision_function(x), "probability": y, "class": label}
        if difficulty != "easy":
            expected["loss"] = loss(weights)
        if difficulty == "hard":
            expected["new_weights"] = weights - float(g.rate) * gradient(loss, weights)
        agrees(fields, expected)


def test_a_probability_on_the_threshold_is_positive():
    given = {"weights": [1, -2], "input": [3, 1], "bias": -1, "target": 1, "rate": 0.01}
    assert keys(solved("logistic-regression", given)) == ["0", "0.50", "positive", "0.69", "1.015, -1.995"]
