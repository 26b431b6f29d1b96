import pytest

from tests.support.fields import mark_of, verdict_of, word_field


@pytest.mark.parametrize(
    ("key", "verdict", "forms"),
    [
        (
            "overfitting",
            "correct",
            "Overfitting. ¦ over-fitting ¦ over fitting ¦ overfiting ¦ ovefritting ¦ it's overfitting",
        ),
        ("overfitting", "wrong", "underfitting ¦ bias"),
        ("overfitting", "review", "not overfitting ¦ overfitting or underfitting ¦ overfit ¦ #NAME?"),
        ("régression", "correct", "REGRESSION ¦ regresion ¦ a regression"),
        ("ReLU", "correct", "relu ¦ ＲｅＬＵ"),
        ("ReLU", "wrong", "ELU ¦ relo"),
        ("supervised", "wrong", "unsupervised"),
        ("weight", "correct", "weights ¦ wieght"),
        ("weight", "review", "height"),
        ("symmetric", "review", "asymmetric"),
        ("Conv2D", "wrong", "Conv1D"),
        ("type I error", "wrong", "type II error"),
        ("L2 penalty", "wrong", "L1 penalty"),
        ("C++", "wrong", "C#"),
        ("卷积", "correct", "卷积。"),
    ],
)
def test_a_word(key, verdict, forms):
    got = {typed: verdict_of(word_field(key), typed) for typed in forms.split(" ¦ ")}
    assert got == dict.fromkeys(got, verdict)


def test_a_named_mistake_is_never_taken_for_a_slip():
    field = word_field("generator", opposite="generates")
    assert (mark_of(field, "generates").verdict, mark_of(field, "Generates").mistake) == ("wrong", "opposite")
    assert verdict_of(field, "generater") == "review"
    assert mark_of(word_field("inductive", other="inductile"), "inductile").mistake == "other"


def test_a_slip_that_spells_a_word_of_the_question_goes_to_review():
    assert verdict_of(word_field("mammal"), "mamma") == "correct"
    assert verdict_of(word_field("mammal"), "mamma", question="what is mamma cat?") == "review"
