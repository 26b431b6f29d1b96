import csv

import pytest
from msgspec.structs import replace

from tests.support.commands import run, write_quiz
from tests.support.fields import mark_of, verdict_of, verdicts_of, word_field
from tests.support.problems import draws


@pytest.mark.parametrize(
    ("key", "verdict", "forms"),
    [
        (
            "overfitting",
            "correct",
            "Overfitting. ¦ over-fitting ¦ over fitting ¦ overfiting ¦ ovefritting ¦ it's overfitting",
        ),
        ("overfitting", "wrong", "underfitting ¦ bias"),
        ("overfitting", "review", "not overfitting ¦ overfitting or underfitting ¦ overf ¦ #NAME?"),
        ("régression", "correct", "REGRESSION ¦ regresion ¦ a regression"),
        ("ReLU", "correct", "relu ¦ ＲｅＬＵ"),
        ("ReLU", "wrong", "ELU"),
        ("ReLU", "review", "relo"),
        ("leaf", "correct", "leaves"),
        ("policy", "correct", "policies"),
        ("matrix", "review", "matrices"),
        ("axis", "review", "axes"),
        ("bias", "correct", "bais ¦ bias term ¦ Bias (b)"),
        ("bias", "review", "bius ¦ base ¦ bia"),
        ("convolution", "review", "convolushun ¦ its a convalutoin"),
        ("supervised", "wrong", "unsupervised"),
        ("weight", "correct", "weights ¦ wieght"),
        ("weight", "review", "height"),
        ("symmetric", "review", "asymmetric"),
        ("Conv2D", "wrong", "Conv1D"),
        ("type I error", "wrong", "type II error ¦ type 2 error"),
        ("type I error", "correct", "type 1 error ¦ Type one error"),
        ("type I error", "review", "type error ¦ type 1"),
        ("model A", "review", "model ¦ the model ¦ modelB"),
        ("model A", "correct", "modelA ¦ modle A"),
        ("vitamin", "review", "vitamin B"),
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


@pytest.mark.parametrize(
    ("key", "verdict", "forms"),
    [
        ("hug s", "correct", "hug s ¦  hug  s "),
        ("hug s", "wrong", "hugs ¦ h u g s ¦ Hug s ¦ hug s. ¦ hug-s"),
        ("Aa", "wrong", "AA ¦ aa"),
        ("résumé", "wrong", "resume"),
        ("it's", "correct", "it’s"),
        ("x", "review", "#NAME?"),
    ],
)
def test_an_exact_word(key, verdict, forms):
    assert verdicts_of(replace(word_field(key), exact=True), forms, unlike=verdict) == {}


@pytest.mark.parametrize(
    ("key", "verdict", "forms"),
    [
        ("hug s", "correct", "hug s ¦ HUG S"),
        ("hug s", "review", "hugs ¦ h u g s ¦ hu gs ¦ hug-s"),
        ("hugs", "review", "hug s ¦ h u g s ¦ hu gs"),
        ("low est", "review", "lowest ¦ lo west ¦ low es"),
        ("un believ able", "review", "unbelievable ¦ un believable"),
        ("play ##ing", "review", "play ing ¦ playing ¦ play## ing"),
        ("th e c at", "review", "the cat"),
        ("GATTACA", "correct", "gattaca"),
        ("GATTACA", "review", "GATTACC ¦ GATACA ¦ GAT TACA"),
        ("aug gcu uaa", "review", "aug gcu uag"),
        ("MKVLAAGIV", "review", "MKVLAAGIL"),
        ("abaabb", "review", "ababab"),
        ("model.fit(x)", "correct", "Model.fit(X)"),
        ("model.fit(x)", "review", "model fit x ¦ model.fit[x] ¦ modelfit(x)"),
        ("x[0]", "review", "x(0) ¦ x0"),
        ("learning_rate", "review", "learning rate ¦ learningrate ¦ lerning_rate"),
        ("getValue", "review", "getValues ¦ get value"),
        ("0110", "review", "0 1 1 0"),
        # Ordinary words and short names keep their leniency.
        ("max pooling", "correct", "maxpooling ¦ MaxPooling ¦ Max-Pooling. ¦ max poling"),
        ("k-means", "correct", "k means ¦ kmeans ¦ K-Means."),
        ("ReLU", "correct", "relu. ¦ a ReLU"),
        ("L2 penalty", "correct", "l2-penalty ¦ the L2 penalty"),
        ("type I error", "correct", "Type-I error ¦ a type I error"),
        ("Bayes' rule", "correct", "bayes rule ¦ Baye's rule"),
        ("rate of change", "correct", "rate-of-change ¦ the rate of change"),
        ("F1 score", "correct", "f1-score ¦ F1score"),
    ],
)
def test_where_the_key_is_not_ordinary_words_only_case_is_overlooked(key, verdict, forms):
    assert verdicts_of(word_field(key), forms, unlike=verdict) == {}


def test_in_a_question_about_tokens_the_spaces_matter_even_between_words():
    question = "Which tokens are left after two merges?"
    assert verdicts_of(word_field("foot ball"), "football ¦ foo tball", unlike="review", question=question) == {}
    assert verdicts_of(word_field("football"), "foot ball", unlike="review", question=question) == {}
    assert verdict_of(word_field("tokenization"), "tokenisation", question=question) == "correct"


def test_a_mistake_that_differs_only_in_case_is_told_from_the_key():
    field = word_field("Aa", dominant="AA")
    assert [verdict_of(field, typed) for typed in ("Aa", "AA", "aa")] == ["correct", "wrong", "review"]


@pytest.mark.parametrize(
    ("exact", "verdicts"),
    [("true", ["correct", "wrong", "wrong", "wrong"]), ("false", ["correct", "correct", "review", "review"])],
)
def test_a_quiz_file_sets_exact(tmp_path, exact, verdicts):
    quiz = write_quiz(tmp_path, f'type = "word"\ntext = "Split it."\nanswer = "hug s"\nexact = {exact}')
    out, responses = tmp_path / "out", tmp_path / "responses.csv"
    assert run("build", quiz, "-o", out, "--no-pdf").exit_code == 0
    responses.write_text("Name,Q1\nAda Obi,hug s\nBo Li,Hug S\nCy Roy,hugs\nDi Sato,h u g s\n")
    run("grade", out, responses)
    with (out / "results/answers.csv").open(encoding="utf-8-sig") as file:
        assert [row["verdict"] for row in csv.DictReader(file)] == verdicts


def test_an_exact_word_may_have_a_mistake_that_differs_only_in_case():
    mistakes = {"dominant": {"answer": "AA", "feedback": "One parent gives a."}}
    _, fields = next(draws("word", 1, text="Which genotype?", answer="Aa", exact=True, mistakes=mistakes))
    assert mark_of(fields["answer"], "AA").mistake == "dominant"
