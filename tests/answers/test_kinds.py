"""What every kind of answer promises."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from quizgen import QuizgenError
from quizgen.answers import OpenField
from tests.support.fields import choice_field, mark_of, number_field, verdict_of, word_field

NUMBER = number_field("4.69", 2, mistakes={"summed": "22"})
LIST = number_field("3 2 9", mistakes={"reversed": "9 2 3"})
CHOICE = choice_field(["mean", "sum", "median"], 0, mistakes={"summed": (1,)})
WORD = word_field("epoch", batch="batch")
EXACT = replace(word_field("Aa", dominant="AA"), exact=True)
OPEN = OpenField(part="answer", id="Q1")
KEYED = [NUMBER, LIST, CHOICE, WORD, EXACT]


@pytest.mark.parametrize("field", KEYED)
def test_a_mistake_typed_back_is_named_until_it_is_made_the_key(field):
    (name,) = field.mistakes
    typed = field.mistake_text(name)
    assert (verdict_of(field, field.key_text()), mark_of(field, typed).mistake) == ("correct", name)
    keyed = field.with_key(typed, "point")
    assert (verdict_of(keyed, typed), keyed.mistakes) == ("correct", {})
    assert keyed.issued_key() != field.issued_key()


def test_a_key_has_no_holes():
    with pytest.raises(QuizgenError, match="an entry is missing"):
        LIST.with_key("3, ?, 9", "point")


def test_trailing_zeros_do_not_count_as_they_cannot_in_moodle():
    assert mark_of(NUMBER, "4.70") == mark_of(NUMBER, "4.7")
    assert (mark_of(NUMBER, "4.70").verdict, mark_of(NUMBER, "4.70").share * 2) == ("rounding", 1)


@pytest.mark.parametrize(
    ("field", "one", "other"),
    [
        (NUMBER, "1M or so-so 2", "1m or so-so 2"),
        (NUMBER, "4 690 or 2", "4\t690 or 2"),
        (LIST, "3, ?, 9", "3, 9, ?"),
        (EXACT, "aA", "aa"),
        (OPEN, "It is Aa.", "It is AA."),
        (OPEN, "if x:\n    a()\n    b()", "if x:\n    a()\nb()"),
        (OPEN, "so " * 100 + "yes", "so " * 100 + "no"),
    ],
)
def test_answers_that_may_mean_different_things_have_different_readings(field, one, other):
    assert mark_of(field, one).reading != mark_of(field, other).reading
    assert not field.is_same_answer(one, other, "point")


@pytest.mark.parametrize("field", [NUMBER, CHOICE, WORD, OPEN])
def test_the_case_of_ordinary_words_does_not_part_like_answers(field):
    assert mark_of(field, "I Don't  Know").reading == mark_of(field, "i don't know").reading


def test_letters_in_doubt_share_a_reading_only_where_the_options_are_in_one_order():
    shuffled = choice_field(["median", "mean", "sum"], 1)
    assert mark_of(CHOICE, "A or B").reading != mark_of(shuffled, "A or B").reading
    assert mark_of(CHOICE, "mean or sum").reading == mark_of(shuffled, "mean or sum").reading


PIECES = [*"()[],;:=?!-/\\$%.\n ", *"12aAB", "mean", "epoch", "so", "because", "or", "and", "is", "one", "layer", "10^"]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(["", " "]))
def test_nothing_typed_breaks_a_reader_and_a_doubt_has_its_reason(pieces, gap):
    for field in KEYED:
        mark = mark_of(field, gap.join(pieces))
        assert bool(mark.reason) == (mark.verdict == "review")
