import csv
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizgen.core.exact import Fraction, decimal_text
from quizgen.files.csv_out import inert
from tests.support.fields import mark_of, number_field, verdict_of

with (Path(__file__).parent / "typed-answers.tsv").open(encoding="utf-8", newline="") as file:
    ROWS = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
decimals = st.builds(lambda top, places: Fraction(top, 10**places), st.integers(-(10**7), 10**7), st.integers(0, 4))


def cases(*groups):
    """(key, verdict, "one ¦ another") gives a case for each typed answer."""
    return [(key, typed, verdict) for key, verdict, forms in groups for typed in forms.split(" ¦ ")]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['key']} typed as {row['typed']!a}")
def test_the_table_of_typed_answers(row):
    field = number_field(row["key"], int(row["places"]) if row["places"] else None, row["percent"] == "true")
    assert verdict_of(field, row["typed"], row["decimal"]) == row["verdict"]


@pytest.mark.parametrize(
    ("key", "typed", "verdict"),
    cases(
        (
            "16",
            "correct",
            "١٦ ¦ १६ ¦ \u200b16\u200e ¦ (16) ¦ [16]. ¦ 16) ¦ \"16\" ¦ '16 ¦ '=16 ¦ =16 ¦ 16? ¦ 016 ¦ 32/2",
        ),
        ("16", "correct", "i got 16 ¦ I get 16. ¦ we got 1 + 15 = 16 ¦ (16)?"),
        ("16", "review", "i got 16 or 0 ¦ i got not 16 ¦ i got lost"),
        ("0.33", "review", "0.3\u0305 ¦ 0.3\u0307"),
        ("16", "correct", "1.6e1 ¦ 1.6E+01 ¦ 160e-1 ¦ 1600% ¦ ~16 ¦ ~ 16 ¦ about 16 ¦ approx. 16 ¦ 16,0 ¦ 16.000"),
        ("16", "correct", "$16 ¦ 16€ ¦ 16 € ¦ R$ 16 ¦ USD 16 ¦ Rs. 16 ¦ $16$ ¦ 16 dollars ¦ 16°C ¦ 16cm ¦ 16 m ¦ 16kg"),
        ("16", "correct", "16 m² ¦ 16 km/h ¦ 16/hour ¦ 16 errors an hour ¦ 16 square feet ¦ 16 times ¦ 16 (leaves)"),
        ("16", "correct", "16 hojas ¦ 16 Blätter ¦ 16 листьев ¦ 16个 ¦ 16 पत्ते ¦ 16 ورقة ¦ 16 false negatives"),
        (
            "16",
            "correct",
            "Loss: 16 ¦ Q3a: 16 ¦ b) 16 ¦ L₁ = 16 ¦ ŷ=16 ¦ the answer is 16 ¦ it's 16 ¦ No. of leaves: 16",
        ),
        (
            "16",
            "correct",
            "1 - 3*(-5) = 1 + 15 = 16 ¦ 4² = 16 ¦ 3*5+1\n= 16 ¦ 2 x 8 = 16 ¦ 4 squared is 16 ¦ 15+1 -> 16",
        ),
        (
            "16",
            "correct",
            "16 is the answer ¦ 16.00 (2 d.p.) ¦ 16.0 to 1 decimal place ¦ loss = max(0, 16) = 16 points",
        ),
        ("16", "wrong", "17 ¦ 16k ¦ 16 thousand ¦ 16 million ¦ 16% ¦ negative 16 ¦ 16 = 17 ¦ 1.6 ¦ 1e100 ¦ $16M"),
        (
            "16",
            "review",
            "16 squared ¦ 16 sqared ¦ 16 thousend ¦ 16 and a half ¦ 16 point five ¦ 16 or more ¦ 16 at most",
        ),
        (
            "16",
            "review",
            "16 hundred ¦ 16 mil ¦ 16万 ¦ 16 al cuadrado ¦ 16x ¦ 16π ¦ 16 pi ¦ 16- ¦ 16+ ¦ 16² ¦ 16‰",
        ),
        ("16", "review", "<16 ¦ >16 ¦ x >= 16 ¦ x ≠ 16 ¦ x != 16 ¦ ±16 ¦ --16 ¦ |16| ¦ √16 ¦ half of 16 ¦ no es 16"),
        ("16", "review", "it is not 16 ¦ not: 16 ¦ I don't think it is 16 ¦ x = 0 or x = 16 ¦ x = 0, x = 16 ¦ 0\n16"),
        ("16", "review", "16, 0 ¦ 16 16 ¦ 15-16 ¦ 15~16 ¦ 1:16 ¦ 16 (or 0) ¦ 16 = ¦ 4(4) ¦ 4x4 ¦ 8/0.5"),
        ("16", "review", "16-Jan ¦ Jan-16 ¦ 16 Jan ¦ 16. Mai ¦ 2027-01-16 ¦ 16.1.2027 ¦ 16/01 ¦ 16:00:00 ¦ 1月16日"),
        ("16", "review", "#VALUE! ¦ #N/A ¦ ##### ¦ 1e101 ¦ 1e999999999 ¦ inf ¦ 0x10 ¦ 1O ¦ - ¦ ? ¦ __import__('os')"),
        ("16", "correct", "1-(-15)=16 ¦ Ans:- 16 ¦ 16 L ¦ 16 р. ¦ 16 sq ft ¦ 16, I think"),
        ("16", "review", "Ans:-16 ¦ 16 square ¦ 16 times itself ¦ at least: 16 ¦ anything but: 16 ¦ -~16"),
        ("16", "wrong", "16M"),
        ("16", "blank", "\u200b ¦ \u00a0\n ¦ '"),
        ("-2.5", "correct", "–2.5 ¦ —2,5 ¦ －２．５ ¦ -$2.50 ¦ $-2.50 ¦ -2½ ¦ -2 1/2 ¦ 5/-2 ¦ Negative 2.5 ¦ y=-2.5"),
        ("1234567", "correct", "1,234,567 ¦ 1.234.567 ¦ 1 234 567 ¦ 1\u202f234\u202f567 ¦ 1'234'567 ¦ 12,34,567"),
        ("1234567", "review", "1,23,4567 ¦ 1.234567m ¦ 12 34 567"),
        ("1500000", "correct", "1.5 million ¦ $1.5M ¦ 1500K ¦ 1,500 thousand"),
        ("1/3", "review", "0.3... ¦ 0.3 recurring"),
        ("41/2", "wrong", "4½"),
    ),
)
def test_a_number(key, typed, verdict):
    assert verdict_of(number_field(key), typed) == verdict


@pytest.mark.parametrize(
    ("key", "typed", "verdict"),
    cases(
        (
            "2 3",
            "correct",
            "2,3 ¦ 2 ,3 ¦ 2\n3 ¦ 2\t3 ¦ 2 and 3 ¦ {2; 3} ¦ (2)(3) ¦ ⟨2, 3⟩ ¦ 2、3 ¦ 2, 3, ¦ [2. 3.] ¦ 2 & 3",
        ),
        (
            "2 3",
            "correct",
            "x1 = 2, x2 = 3 ¦ x1=2,x2=3 ¦ h₁=2 h₂=3 ¦ (a = 2, b = 3) ¦ node 1: 2, node 2: 3 ¦ y = [2, 3]",
        ),
        ("2 3", "correct", "y1 = 1+1 = 2; y2 = max(0, 3) = 3 ¦ relu(2, 3) = (2, 3) ¦ 2 cats and 3 dogs ¦ $2, $3 ¦ 2x3"),
        (
            "2 3",
            "review",
            "2 or 3 ¦ 1+1, 3 ¦ 2-3 ¦ 2 - 3 ¦ 2(3) ¦ x2 = 2, x1 = 3 ¦ sd = 3, mean = 2 ¦ 23 ¦ -2, 3 = 2, 3",
        ),
        ("2 3", "correct", "<2, 3>"),
        ("2 3", "review", "2 times 3 ¦ - 2\n- 3"),
        ("2 3", "wrong", "3, 2 ¦ 2 ¦ 2, 3, 4 ¦ 2, 2 ¦ 2.5"),
        ("-2 -1 3", "correct", "-2 -1 3 ¦ - 2, - 1, 3 ¦ minus 2 minus 1 3 ¦ -2,-1,+3"),
        ("1 2 3", "review", "1, 2, 2003 ¦ 1/2/2003 ¦ 2003-01-02 ¦ #ERROR!"),
        (
            "1 2 3 4",
            "correct",
            "1 2\n3 4 ¦ 1,2;3,4 ¦ 1, 2 / 3, 4 ¦ |1 2|\n|3 4| ¦ (1,2),(3,4) ¦ Row 1: 1, 2 Row 2: 3, 4",
        ),
        ("0 0 1 1 0 0", "correct", "001100 ¦ 001 100 ¦ [001], [100]"),
        ("0 0 1 1 0 0", "partial", "010 100"),
        ("10 100 200", "correct", "10 100 200"),
        ("10 100 200", "review", "10100200"),
        ("1000 2500", "correct", "1,000, 2,500 ¦ 1,000 2,500 ¦ 1 000; 2 500 ¦ 1k, 2.5k"),
        ("1.5 2.25", "correct", "1,5; 2,25 ¦ 1,5 2,25 ¦ 1.5,2.25 ¦ 1 1/2, 2 1/4 ¦ 3/2 9/4 ¦ 1½ 2¼"),
        ("1.5 2.25", "review", "1,5,2,25 ¦ 1,500; 2,250"),
        ("0.5 0.25", "correct", ".5,.25 ¦ 50%, 25%"),
    ),
)
def test_a_list(key, typed, verdict):
    assert verdict_of(number_field(key), typed) == verdict


@pytest.mark.parametrize(
    ("key", "typed", "verdict"),
    cases(
        ("0.8222", "correct", "82 % ¦ 82,2% ¦ .82 ¦ 82 per cent ¦ 82 por ciento ¦ 82％ ¦ 37/45 = 82.2% ¦ 82% correct"),
        ("0.8222", "wrong", "8.2 ¦ 0.8 ¦ 80% ¦ 8200"),
        ("1", "correct", "1 ¦ 100 ¦ 100%"),
        ("1", "wrong", "1%"),
        ("0.01", "correct", "1 ¦ 0.01 ¦ 1%"),
        ("0.8262", "rounding", "82 ¦ 0.82 ¦ 82%"),
    ),
)
def test_a_percentage(key, typed, verdict):
    assert verdict_of(number_field(key, 0, percent=True), typed) == verdict


@pytest.mark.parametrize("unit", ["thousands of dollars", "thousand dollars", "k$", "$1000s", "$k"])
def test_a_unit_of_thousands_takes_the_answer_in_either_scale(unit):
    field = number_field("16.9615", 2, unit=unit)
    for typed in ["16.96", "16.96k", "$16,960", "16960", "$16.96K", "16.96 thousand dollars", f"16.96 {unit}"]:
        assert verdict_of(field, typed) == "correct", typed
    assert [verdict_of(field, typed) for typed in ["16960k", "16.96 million", "1696"]] == ["wrong"] * 3
    assert verdict_of(field, "$17,000") == "rounding"
    assert mark_of(field, "$25,000").reading == mark_of(field, "25").reading


@pytest.mark.parametrize(
    ("unit", "typed"),
    [
        ("dollars squared", "16 dollars squared"),
        ("cents", "16 cents"),
        ("%", "16%"),
        ("millions", "16m"),
        ("K", "16 K"),
    ],
)
def test_the_unit_that_was_asked_for_never_changes_the_meaning(unit, typed):
    assert verdict_of(number_field(16, unit=unit), typed) == "correct"


def test_a_scale_that_only_the_wording_gives_is_left_to_the_instructor():
    assert verdict_of(number_field(8), "8%", question="what percent were late?") == "review"
    assert verdict_of(number_field(8), "$8,000", question="give the price in thousands.") == "review"
    assert verdict_of(number_field(8), "9%", question="what percent were late?") == "wrong"


@pytest.mark.parametrize("question", ["write 3/8 as a decimal", "what is 3 ÷ 8?", r"find \frac{3}{8}"])
def test_a_fraction_copied_from_the_question_is_not_an_answer(question):
    assert verdict_of(number_field("0.375"), "3/8", question=question) == "review"
    assert verdict_of(number_field("0.375"), "3/8", question="of 13/80 and 3 of 8") == "correct"


@pytest.mark.parametrize(
    ("key", "typed", "verdict"),
    cases(
        ("3145", "correct", "3145 ¦ 3.145 ¦ 3 145"),
        ("3.145", "review", "3.145"),
        ("1.5", "correct", "1,5 ¦ 1.5"),
        ("1 5", "correct", "1,5 ¦ 1; 5"),
        ("1.5 2.5", "correct", "1,5, 2,5 ¦ 1.5, 2.5"),
    ),
)
def test_with_a_decimal_comma(key, typed, verdict):
    assert verdict_of(number_field(key), typed, "comma") == verdict


@pytest.mark.parametrize(
    "typed", ["9" * 10**6, "9" * 4000, "1e" + "9" * 4000, "(" * 4999, "1 " * 2400, "a=" * 2400], ids=len
)
def test_an_enormous_answer_goes_to_review(typed):
    mark = mark_of(number_field(16), typed)
    assert mark.verdict == "review"
    assert len(mark.reading) < 300


@quick
@given(
    st.lists(decimals, min_size=1, max_size=6),
    st.sampled_from([None, 0, 1, 2, 3]),
    st.booleans(),
    st.sampled_from(["", "thousands of dollars", "m", "%"]),
    st.sampled_from(["point", "comma"]),
)
def test_every_key_typed_back_is_correct(key, places, percent, unit, decimal):
    field = number_field(" ".join(map(str, key)), places, percent, unit)
    assert verdict_of(field, field.key_text(decimal), decimal) == "correct"
    assert verdict_of(field, inert(field.key_text(decimal)), decimal) == "correct"


@quick
@given(
    st.lists(decimals, min_size=1, max_size=5),
    st.sampled_from([", ", "; ", " ", "\n", " and ", ";"]),
    st.sampled_from(["{}", "[{}]", "( {} ).", "y = {}", "Answer: {}", "≈ {}", "'{}", "{} points", "f(1, 2) = {}"]),
    st.sampled_from("-−–"),
)
def test_how_an_answer_is_dressed_neither_costs_nor_earns_credit(key, separator, dress, minus):
    typed = dress.format(separator.join(map(decimal_text, key)).replace("-", minus))
    assert verdict_of(number_field(" ".join(map(str, key))), typed) == "correct"
    assert mark_of(number_field(" ".join(str(entry + Fraction(1, 7)) for entry in key)), typed).share == 0


@quick
@given(
    st.text(st.sampled_from("0125.,;-+/ %ek=:()[]x\n'²½$") | st.characters(), max_size=20),
    st.sampled_from(["7", "7 8"]),
)
def test_nothing_typed_breaks_the_reader_or_earns_credit_without_the_digits(typed, key):
    mark = mark_of(number_field(" ".join(entry + "7773.37" for entry in key.split())), typed)
    assert mark.verdict in ("wrong", "review", "blank")
    assert bool(mark.reason) == (mark.verdict == "review")
