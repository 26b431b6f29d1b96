from decimal import ROUND_HALF_UP, Decimal
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizgen import BaseOptions, Fraction, Model, Problem, QuizgenError, Rng
from quizgen.core.codes import ALPHABET, make_code, tidy_code
from quizgen.core.exact import decimal_text, exact
from quizgen.core.maths import exp, log, sqrt
from quizgen.solver.draws import draw
from quizgen.solver.solution import Task, solve


class One(Model, frozen=True):
    x: Fraction


def task_of(solution, **attributes):
    class Sample(Problem[One, BaseOptions]):
        def draw(self, rng, o):
            return One(rng.number(1, 9))

        def solve(self, g, o, work):
            solution(g.x, work)

    problem = Sample()
    vars(problem).update(attributes)
    return Task(problem, BaseOptions())


def last_field(solution, x):
    return solve(task_of(solution), One(Fraction(x))).fields[-1]


@settings(derandomize=True, deadline=None)
@given(st.decimals(-(10**6), 10**6, places=5), st.integers(0, 4))
def test_halves_round_away_from_zero_and_there_is_no_minus_zero(value, places):
    expected = value.quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    assert decimal_text(exact(value), places) == str(expected + 0)


def test_irrational_functions_are_exact_where_they_can_be():
    assert (sqrt(Fraction(9, 49)), exp(Fraction(0)), log(Fraction(1))) == (Fraction(3, 7), 1, 0)
    assert decimal_text(sqrt(Fraction(2)), 25) == "1.4142135623730950488016887"


def test_a_direct_answer_has_half_a_unit_either_side():
    field = last_field(lambda x, work: work.part("y", x / 3, places=2), 1)
    assert (field.low, field.high) == ((Fraction(1, 3) - Fraction(1, 200),), (Fraction(1, 3) + Fraction(1, 200),))


def test_an_answer_after_a_rounded_step_spans_what_rounding_gives_and_a_unit_and_a_half():
    field = last_field(lambda x, work: work.part("y", 30 * work.step("third", x / 3)), 1)
    assert (field.places, field.low, field.high) == (2, (exact(9.885),), (exact(10.015),))


def test_a_float_is_refused():
    with pytest.raises(TypeError, match="must be exact"):
        last_field(lambda x, work: work.part("y", 1 / 3), 1)


def test_a_mistake_flows_through_later_steps_and_an_undefined_one_does_not_apply():
    def solution(x, work):
        step = work.step("a", x + 1, mistakes={"minus": lambda: x - 1, "undefined": lambda: x / (x - 3)})
        work.part("b", 10 * step)

    assert last_field(solution, 3).mistakes == {"minus": (20,)}


def test_no_draw_lets_a_mistake_give_the_key_or_another_mistakes_answer():
    task = task_of(lambda x, work: work.part("y", 2 * x, mistakes={"squared": lambda: x * x, "plus": lambda: x + 6}))
    assert {draw(task, Rng(seed)).given.x for seed in range(200)} == {1, 4, 5, 7, 8, 9}


def test_cases_are_drawn_by_their_weights_however_rare_their_numbers():
    task = task_of(
        lambda x, work: (work.case("one" if x == 1 else "more"), work.part("y", x)), cases={"one": 1, "more": 1}
    )
    assert 160 < sum(draw(task, Rng(seed)).given.x == 1 for seed in range(400)) < 240


def test_a_filter_that_nothing_passes_ends_with_its_reason():
    with pytest.raises(QuizgenError, match="never good enough"):
        draw(task_of(lambda x, work: work.prefer(False, "never good enough")), Rng(1))


def test_the_stream_of_a_seed_never_changes():
    rng = Rng("seed", 1)
    assert [rng.integer(0, 999) for _ in range(5)] == [409, 520, 361, 319, 686]


def test_no_two_codes_differ_in_one_character_or_by_a_swap_of_neighbours():
    codes = {make_code(number) for number in range(15 * 8 * 15 * 23)}  # every code with one fifth character
    for code in sorted(codes)[::97]:
        slips = {code[:at] + other + code[at + 1 :] for at, other in product(range(6), ALPHABET)}
        swaps = {code[:at] + code[at + 1] + code[at] + code[at + 2 :] for at in range(5)}
        assert (slips | swaps) & codes == {code}


def test_a_code_ignores_case_spaces_and_look_alikes():
    assert tidy_code(" k-S m8 uｚ") == "K5M8V2"
