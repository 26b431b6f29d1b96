import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizgen.core.exact import Fraction
from tests.support.fields import choice_field, mark_of, verdict_of

TASK = choice_field(["Regression", "Classification"], 1)
SPLIT = choice_field(["bedrooms > 3", "bedrooms < 3", "has a yard"], 1)
YARD = choice_field(SPLIT.options, 2)
KIND = choice_field(["unsupervised learning", "supervised learning", "reinforcement learning"], 1)
VALUE = choice_field(["2", "-2", "0.5", "25", "2.5"], 1)
HALF = choice_field(VALUE.options, 2)
SHAPE = choice_field(["not linear", "asymmetric", "Type I error"], 0)
ALL = choice_field(["red, green and blue", "red", "size; weight", "green", "depth"], 0, 2, 4, select_all=True)


@pytest.mark.parametrize(
    ("field", "verdict", "forms"),
    [
        (TASK, "correct", "B ¦ b ¦ B) ¦ (b) ¦ b. ¦ option B ¦ Answer: B ¦ the answer is b ¦ Ｂ ¦ В ¦ 'B"),
        (TASK, "correct", "classification. ¦ CLASSIFICATION ¦ b. Classification ¦ B - classification ¦ (B) class"),
        (TASK, "correct", "clasification ¦ classificaiton ¦ class ¦ it's classification ¦ a classification"),
        (TASK, "wrong", "A ¦ regression ¦ a) Regression ¦ reg"),
        (TASK, "review", "D ¦ 3 ¦ A or B ¦ A, B ¦ AB ¦ not B ¦ not classification ¦ A) Classification ¦ idk ¦ #REF!"),
        (SPLIT, "correct", "bedrooms<3 ¦ Bedrooms < 3 ¦ bedroms < 3"),
        (SPLIT, "wrong", "bedrooms > 3 ¦ yard"),
        (SPLIT, "review", "bedrooms ¦ bedrooms < 4 ¦ bedrooms <= 3 ¦ 3 ¦ has ¦ no yard"),
        (YARD, "correct", "yard ¦ C has a yard"),
        (KIND, "correct", "supervised ¦ supervised-learning"),
        (KIND, "wrong", "unsupervised"),
        (KIND, "review", "learning ¦ usupervised learning"),
        (VALUE, "correct", "-2 ¦ −2 ¦ -2.0 ¦ B ¦ B) -2 ¦ '-2"),
        (VALUE, "wrong", "2 ¦ 2.0 ¦ 2.5 ¦ 2,5"),
        (VALUE, "review", "7 ¦ B) 2"),
        (HALF, "correct", ".5 ¦ 0,5 ¦ 1/2 ¦ 0.50"),
        (choice_field(["x - y", "xy"], 0), "correct", "x-y ¦ x − y"),
        (choice_field(["82%", "18%"], 0), "correct", "82 ¦ 0.82 ¦ 82.0 %"),
        (SHAPE, "review", "linear ¦ symmetric ¦ type II error"),
        (ALL, "correct", "A, C, E ¦ e;a;c ¦ ACE ¦ a c e ¦ A, C and E ¦ A) C) E) ¦ [A, C, E] ¦ A/C/E ¦ a & c & e"),
        (ALL, "correct", "red, green and blue;size; weight;depth ¦ red, green and blue, size; weight, depth"),
        (ALL, "partial", "A ¦ A, C ¦ size; weight ¦ depth;red, green and blue"),
        (ALL, "wrong", "A, B, C, E ¦ ABCDE ¦ red, green ¦ B"),
        (ALL, "review", "A or C ¦ A, Z ¦ bad ¦ all but B"),
    ],
)
def test_a_choice_by_letter_or_text(field, verdict, forms):
    assert {typed: verdict_of(field, typed) for typed in forms.split(" ¦ ")} == dict.fromkeys(
        forms.split(" ¦ "), verdict
    )


def test_where_options_are_letters_the_text_counts_and_the_other_reading_goes_to_review():
    field = choice_field(["B", "C", "A"], 0)
    assert [verdict_of(field, typed) for typed in ["B", "A", "C", "A) B"]] == ["correct", "review", "wrong", "correct"]


def test_some_of_several_right_options_earn_their_share():
    assert mark_of(ALL, "A, E").share == Fraction(2, 3)


def test_any_tied_option_is_right():
    field = choice_field(["x", "y", "z"], 0, 2)
    assert [verdict_of(field, typed) for typed in ["x", "C", "y", "x and z"]] == [
        "correct",
        "correct",
        "wrong",
        "correct",
    ]


def test_a_wrong_option_names_its_mistake_and_groups_by_its_text():
    field = choice_field(["mean", "sum"], 0, mistakes={"summed": (1,)})
    assert mark_of(field, "b") == mark_of(field, "Sum.")
    assert mark_of(field, "b").mistake == "summed"


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.text("abAB12 ,.-<()²'=", min_size=1, max_size=6).map(str.strip), min_size=2, max_size=5)
    .map(lambda texts: list({" ".join(text.lstrip("' ").split()): text for text in texts if text.strip("' ")}.values()))
    .filter(lambda options: len(options) > 1),
    st.booleans(),
)
def test_the_key_typed_back_is_correct_whatever_the_options_are(options, select_all):
    field = choice_field(options, *([0, len(options) - 1] if select_all else [1]), select_all=select_all)
    assert verdict_of(field, field.key_text()) == "correct"


def test_no_before_a_noun_is_not_the_option_no():
    field = choice_field(["Yes", "No"], 1)
    assert [verdict_of(field, typed) for typed in ("no answer", "No guess", "no is the answer")] == [
        "review",
        "review",
        "correct",
    ]
