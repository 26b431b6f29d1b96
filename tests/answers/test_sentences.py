"""Answers as pupils write them: in a sentence, with a reason, with labels, or pasted from a notebook."""

import pytest
from msgspec.structs import replace

from quizgen.core.exact import Fraction
from tests.support.fields import choice_field, mark_of, number_field, verdicts_of, word_field


def asking(field, ask):
    return replace(field, ask=ask)


LOSS = asking(number_field(16), "Find the hinge loss after layer 2.")
COUNT = asking(number_field(6), "How many are right?")
CHANCE = asking(number_field("0.75", 2), "Find the probability y.")
SHARE = asking(number_field("6/7", 0, percent=True), "Find the accuracy.")
ONE = number_field(1)


@pytest.mark.parametrize(
    ("field", "verdict", "forms"),
    [
        (number_field("0.138"), "correct", r"1.38 x 10^-1 ¦ 1.38×10⁻¹ ¦ 1.38*10**-1 ¦ 1.38 · 10^(-1) ¦ p = 13.8x10^-2"),
        (number_field("0.138"), "correct", r"$1.38 \times 10^{-1}$ ¦ \(0{,}138\) ¦ \boxed{0.138} ¦ `0.138`"),
        (number_field("0.138"), "correct", "**0.138**"),
        (number_field("0.138"), "wrong", "1.38 x 10^1 ¦ 1.38 x 10^-2"),
        (number_field("0.138"), "review", "1.38 x 10 ¦ 1.38 x 10^-1.5 ¦ 1.38 x 2^-1"),
        (number_field(100000), "correct", "1*10^5 ¦ 1 X 10⁵ ¦ a hundred thousand ¦ one hundred thousand"),
        (number_field("0.001"), "correct", "10^-3 ¦ 10⁻³"),
        (CHANCE, "correct", "tensor(0.7500) ¦ tensor([0.7500], grad_fn=<SigmoidBackward0>) ¦ np.float32(0.75)"),
        (CHANCE, "correct", "tf.Tensor(0.75, shape=(), dtype=float32) ¦ array([[0.75]], dtype=float32)"),
        (CHANCE, "correct", "Fraction(3, 4)"),
        (CHANCE, "correct", "<tf.Tensor: shape=(), dtype=float32, numpy=0.75> ¦ tensor(0.75, device='cuda:0')"),
        (CHANCE, "correct", r"\frac{3}{4} ¦ $\dfrac34$ ¦ y \approx 0.75 ¦ 75\% ¦ three quarters"),
        (CHANCE, "correct", "zero point seven five"),
        (CHANCE, "correct", "0.75 or 75% ¦ 3/4 or 0.75 ¦ 0.75 (75%) ¦ 0.75, so 75% ¦ 3 out of 4"),
        (CHANCE, "correct", "0.752 which rounds to 0.75"),
        (CHANCE, "correct", "z = 1.1 so y = 0.75 ¦ z = 1.1, y = 0.75 ¦ 0.75 so it is positive ¦ 0.75 so class 1"),
        (CHANCE, "correct", "0.75 since the threshold is 0.5 ¦ 0.75 which is above 0.5"),
        (CHANCE, "correct", "0.7503 rounded to 2 dp is 0.75"),
        (CHANCE, "wrong", "tensor(0.2500) ¦ 0.25 or 25% ¦ a quarter ¦ z = 1.1 so y = 0.25"),
        (CHANCE, "review", "0.75 or 0.25 ¦ 0.75 (0.25) ¦ sigmoid(0.75) ¦ sigmoid 0.75 ¦ y = 0.25 so z = 0.75"),
        (CHANCE, "review", "1 - 0.75"),
        (CHANCE, "review", "0.25 because 1 - 0.25 = 0.75 ¦ y = 0.75, z = 1.1 ¦ tensor(0.75) + 1"),
        (SHARE, "correct", "86% (6/7) ¦ 6 out of 7 ¦ 86% (6 out of 7) ¦ accuracy 86% ¦ 86% because it got 1 wrong"),
        (SHARE, "correct", "85.7% so about 86% ¦ 86% rounded up ¦ 86% to the nearest percent ¦ eighty-six percent"),
        (SHARE, "correct", "It gets 86% of them right ¦ 6 of the 7 are correct so 86% ¦ 86% (rounded)"),
        (SHARE, "correct", "0.857 = 86% :) ¦ 86% (6 right, 1 wrong)"),
        (COUNT, "correct", "6 out of 7 ¦ six ¦ Six! ¦ there are six ¦ only 6"),
        (number_field(27), "correct", "27!! ¦ 27! ¦ 27 !!! ¦ 27?! ¦ 27 🎉 ¦ 27 :D ¦ twenty-seven ¦ um 27 lol"),
        (number_field(27), "correct", "maybe 27?"),
        (number_field(27), "review", "27 ❌ ¦ 27 👎"),
        (number_field(120), "review", "5!"),
        (LOSS, "correct", "I think 16 ¦ i think its 16 ¦ probably 16 ¦ 16 but I'm not sure ¦ 16 (not sure) ¦ idk, 16?"),
        (LOSS, "correct", "hinge loss 16 ¦ loss - 16 ¦ The answer would be 16 ¦ it comes to 16"),
        (LOSS, "correct", "the model has a loss of 16"),
        (LOSS, "correct", "16 because 1 + 15 = 16 ¦ 16 (1 + 15) ¦ 16 (y = -5) ¦ 16 after layer 2 ¦ 16 for example 1"),
        (LOSS, "correct", "y = -5, loss = 16 ¦ y = -5 so the loss is 16 ¦ 3*5 = 15, 15 + 1 = 16 ¦ 3*5 = 15\n15+1 = 16"),
        (LOSS, "correct", "Since y = -5, the loss is 16. ¦ First 3*5 = 15. Then add 1 to get 16 ¦ 16, not 0"),
        (LOSS, "correct", "16 (not 0)"),
        (LOSS, "correct", "16. I used the formula from class ¦ 16 - the margin is violated"),
        (LOSS, "correct", "16 is the loss for layer 2"),
        (LOSS, "correct", "16.000000000000004 ¦ 15.999999 ¦ Q3) 16 ¦ 16 = 15 + 1 ¦ the loss after layer 2 is 16"),
        (LOSS, "wrong", "I think 17 ¦ hinge loss 0 ¦ 17 because 1 + 16 = 17 ¦ seventeen ¦ 16.0001 ¦ minus sixteen"),
        (LOSS, "review", "16, no wait 17 ¦ 16 (maybe 17) ¦ 16 (17 with the bias) ¦ 16 but it could be 17 ¦ 16 (jk)"),
        (LOSS, "review", "16? no"),
        (LOSS, "review", "16, actually 0 ¦ 16 (+1) ¦ 16, plus 1 ¦ 16 (squared) ¦ 16, negative ¦ 16 is wrong"),
        (LOSS, "review", "16 is too big"),
        (LOSS, "review", "I thought 16 but it's 17 ¦ loss = 0, y = 16 ¦ 16 so 17 ¦ 16 before the bias, 17 after"),
        (LOSS, "review", "17, not 16"),
        (LOSS, "review", "more than 16 ¦ the root of 16 ¦ it can't be 16 ¦ see page 16 ¦ question 16 ¦ x - 16"),
        (LOSS, "review", "anything but 16"),
        (LOSS, "review", "16 with a minus sign ¦ 16 and then add 1 ¦ 16 which becomes 0 ¦ 16 maybe 17 ¦ double 16"),
        (LOSS, "review", "not sixteen"),
        (LOSS, "correct", "Ans. 16 ¦ a loss of 16 ¦ 16 is my answer ¦ 16ish ¦ 16 or so ¦ approximately equal to 16"),
        (LOSS, "correct", "16 (natural log) ¦ 16 (margin minus output) ¦ 16 after one step"),
        (LOSS, "correct", "16 but I may have added wrong"),
        (LOSS, "correct", "15.96 ~ 16 ¦ 15.96, rounded 16 ¦ 15.96 rounded is 16 ¦ 16 (from 15.96) ¦ Well, 16 ¦ so 16"),
        (LOSS, "review", "16 (in thousands) ¦ 16 at the most ¦ 16 but negative"),
        (asking(number_field(-16), "Find the gradient of the loss."), "correct", "neg 16 ¦ loss -16"),
        (asking(number_field(-16), "Find the gradient of the loss."), "correct", "the loss is - 16"),
        (asking(number_field(-16), "Find the gradient of the loss."), "correct", "gradient negative 16"),
        (asking(number_field(-16), "Find the loss."), "review", "the loss - 16"),
        # A remark may hold any number but a rival answer.
        (LOSS, "correct", "16, I only checked 2 examples ¦ 16 (2 kB) ¦ 16 (F1) ¦ 16 not 15 ¦ 16, margin was -15"),
        (LOSS, "correct", "16 using y = -5 ¦ 16, its above 0 because 2 < 3 ¦ 16 weights and biases ¦ 16 is what i got"),
        (LOSS, "review", "16, with the bias it is 17 ¦ 16 after relu 0 ¦ 16 for y and 0 for the loss ¦ 16, z = 3"),
        (LOSS, "review", "16 for one, 32 for both ¦ 16 (8 averaged) ¦ 16 (real answer 14) ¦ 16 (loss 3)"),
        (LOSS, "review", "16 times the rate ¦ 16 something ¦ 16 and a half ¦ didnt get 16 ¦ 16, with bias = 17"),
        # Work leads to the last number, unless it has answered already.
        (LOSS, "correct", "2x4=8 and x2 = 16 ¦ 8 pixels, 2 each = 16 ¦ it lands on the wrong side so 16"),
        (LOSS, "review", "I got 17, my friend got 16 ¦ loss = 17, 17-1 = 16 ¦ it is not this, 16 ¦ 17, 1+15 = 16"),
        (asking(number_field("0.15", percent=True), "How much is wrong?"), "correct", "15% wrong ¦ 15 precent"),
        (number_field("0.15", percent=True), "review", "15% wrong"),
        (number_field("0.5", percent=True), "correct", "50% (half)"),
        (number_field(1500000), "correct", "$1.5m"),
        (number_field(2), "review", "16 after 2 steps ¦ layer 2 is hard"),
        (ONE, "correct", "one ¦ it is one ¦ just one ¦ 0.9999999999999999"),
        (ONE, "review", "I skipped this one ¦ no one knows ¦ the first one ¦ one of them is missing? no ¦ Q1"),
        (number_field("0.3"), "correct", "0.30000000000000004 ¦ 0.30000001192092896 ¦ 0.29999998"),
        (number_field(0), "correct", "5.551115123125783e-17 ¦ zero ¦ 0 (ReLU makes negative values zero)"),
        (number_field(0), "correct", "0 as -3 < 0"),
        (number_field("1.0000001"), "correct", "1.0000001"),
    ],
)
def test_a_number(field, verdict, forms):
    assert verdicts_of(field, forms, unlike=verdict) == {}


def test_a_power_of_ten_copied_from_the_question_is_not_an_answer():
    assert mark_of(number_field(2000), "2 x 10^3", question=r"Write 2 \times 10^{3} in full.").verdict == "review"


SCORES = asking(number_field("0.064 0.0216"), "Find each class’s score, in the order boot, sandal.")
SHAPE = asking(number_field("32 36 9"), "Find the height, width and channels after layer 1.")
MATRIX = asking(
    number_field("2 1 0 4"), "Give true positives and false negatives, then false positives and true negatives."
)
WEIGHTS = asking(number_field("5 7"), "Find (w₁, w₂).")
LAYERS = asking(number_field("90 20"), "How many parameters are in each of layers 1 and 2?")
GRID = number_field("1 2 3 4")


@pytest.mark.parametrize(
    ("field", "verdict", "forms"),
    [
        (SCORES, "correct", "boot 0.064, sandal 0.0216 ¦ sandal 0.0216, boot 0.064 ¦ Sandal: 0.0216\nBoot: 0.064"),
        (SCORES, "correct", "boot 0.064 sandal 0.0216 ¦ P(sandal) = 0.0216; P(boot) = 0.064"),
        (SCORES, "correct", "boot - 0.064, sandal - 0.0216"),
        (SCORES, "correct", "0.0216 for sandal and 0.064 for boot ¦ 0.0216 (sandal), 0.064 (boot)"),
        (SCORES, "correct", "6.4e-2, 2.16 x 10^-2"),
        (SCORES, "correct", "0.064, 0.0216 so boot wins ¦ scores: sandal = 0.0216, boot = 0.064"),
        (SCORES, "correct", "b = 0.064, s = 0.0216"),
        (SCORES, "wrong", "sandal 0.064, boot 0.0216 ¦ boot 0.0216, sandal 0.064 ¦ 0.064 sandal, 0.0216 boot"),
        (SCORES, "partial", "sandal 0.5, boot 0.064 ¦ boot 0.064, sandal ?"),
        (SCORES, "review", "boot not 0.064, sandal 0.0216 ¦ boot 0.064 or 0.64, sandal 0.0216 ¦ boot 0.064"),
        (SHAPE, "correct", "height 32, width 36, 9 channels ¦ W=36 H=32 C=9 ¦ 9 channels, width 36, height 32"),
        (SHAPE, "correct", "torch.Size([32, 36, 9]) ¦ (None, 32, 36, 9) ¦ 32 by 36 by 9 ¦ shape 32x36x9"),
        (SHAPE, "partial", "width 32, height 36, channels 9"),
        (SHAPE, "review", "width 32, height 36, depth 9"),
        (MATRIX, "correct", "TP=2, TN=4, FP=0, FN=1 ¦ TP 2 FN 1 FP 0 TN 4"),
        (MATRIX, "correct", "4 true negatives, 2 true positives, 1 FN, 0 FP"),
        (MATRIX, "partial", "TP=2, FP=1, FN=0, TN=4"),
        (WEIGHTS, "correct", "w2 = 7, w1 = 5 ¦ w_1 5, w_2 7 ¦ 5, 7 (after 1 step) ¦ 5 (2+3), 7 (3+4)"),
        (WEIGHTS, "correct", "(w1, w2) = (5, 7)"),
        (WEIGHTS, "correct", "the gradients are 2 and 3 so the weights are 5 and 7 ¦ 5, 7 because 6-1 = 5"),
        (WEIGHTS, "correct", "five and seven"),
        (WEIGHTS, "wrong", "w2 = 5, w1 = 7"),
        (WEIGHTS, "review", "5, 7 or 7, 5 ¦ 5, 7, no wait, 7, 5 ¦ 7, 5 (or 5, 7)"),
        (WEIGHTS, "correct", "5, 3+4 = 7 ¦ I got 5 for w1 and 7 for w2 ¦ 5, 7 (gradient was 2, 3)"),
        (WEIGHTS, "review", "5, 7 (4, 6 after the step) ¦ 5, 7 reversed ¦ 9 then 5 then 7 ¦ w1=5, w2=7, w3=9"),
        (WEIGHTS, "review", "gradient (2,3), new weights (5,7) ¦ 5, 7, which become 4, 6"),
        (number_field("1 5"), "correct", "1 point, 5 points ¦ cat = 1 / dog = 5 ¦ B 5, A 1"),
        (number_field("1 5"), "review", "1 point 5 ¦ 1 so 5"),
        (number_field("160 180", unit="thousands of dollars"), "correct", "160 and 180 (thousand $)"),
        (LAYERS, "correct", "layer 1 90, layer 2 20 ¦ 20 in layer 2 and 90 in layer 1"),
        (LAYERS, "correct", "first layer 90, second layer 20"),
        (LAYERS, "correct", "Layer 1 has 90 parameters and layer 2 has 20 ¦ 90 and 20 (110 in total)"),
        (LAYERS, "correct", "90, 20 respectively"),
        (LAYERS, "review", "90 in layer 2 and 20 in layer 1 ¦ second: 90, first: 20"),
        (GRID, "correct", "top row 1, 2 bottom row 3, 4 ¦ bottom row: 3, 4; top row: 1, 2"),
        (GRID, "correct", "tensor([[1., 2.],\n  [3., 4.]])"),
        (GRID, "correct", r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} ¦ 1 2 then 3 4 ¦ np.array([[1,2],[3,4]])"),
        (GRID, "review", "1 -> 2 -> 3 -> 4 ¦ column 1: 1, 2; column 2: 3, 4 ¦ B: 1 2, A: 3 4"),
        (GRID, "correct", "1. 1\n2. 2\n3. 3\n4. 4 ¦ 1) 1 2) 2 3) 3 4) 4 ¦ • 1 2\n• 3 4 ¦ 1-2-3-4 ¦ 1/2/3/4 ¦ 1234"),
        (GRID, "correct", "x=1,y=2 and x=3,y=4 ¦ [[1, 2], [3, 4]] are the centroids ¦ | 1 | 2 |\n| 3 | 4 |"),
        (GRID, "correct", "1 2 3 4 i think"),
        (number_field("2 1 2"), "correct", "P1: C2, P2: C1, P3: C2 ¦ C2, C1, C2 ¦ centroid 2, centroid 1, centroid 2"),
        (number_field("2 1 2"), "correct", "A: 2, B: 1, C: 2"),
    ],
)
def test_a_list(field, verdict, forms):
    assert verdicts_of(field, forms, unlike=verdict) == {}


@pytest.mark.parametrize(
    ("question", "verdict", "forms"),
    [
        ("Scores: cat 2, dog 1, fox 0. The photo is of a fox.", "correct", "fox 5, cat 3, dog 4 ¦ cat 3, dog 4, fox 5"),
        ("Scores: cat 2, dog 1, fox 0.", "review", "dog 3, cat 4, fox 5"),
        ("List cat, dog and fox in that order.", "partial", "dog 3, cat 4, fox 5"),
        ("Rank cat, dog and fox in the order of their size, smallest first.", "review", "dog 3, cat 4, fox 5"),
        ("Of cat, dog and fox, take the dog. Score cat, dog, fox.", "review", "dog 3, cat 4, fox 5"),
        ("Take fox, dog, cat. Score cat, dog, fox.", "review", "fox 3, dog 4, cat 5"),
        ("Give the three scores.", "review", "fox 5, cat 3, dog 4"),
    ],
)
def test_labels_are_put_in_order_only_as_far_as_the_wording_settles_it(question, verdict, forms):
    assert verdicts_of(number_field("3 4 5"), forms, unlike=verdict, question=question) == {}


@pytest.mark.parametrize(
    ("typed", "reading"),
    [
        *[(typed, "3, 2, (empty)") for typed in ["3; 2; (empty)", "3; 2; ", "3, 2,", "3, 2, ?", "[3, 2, _]", "3 2 ?"]],
        *[(typed, "3, (empty), 9") for typed in ["3, , 9", "3,,9", "3, ?, 9", "3; (empty); 9", "3, -, 9", "3, idk, 9"]],
        *[(typed, "(empty), 2, 9") for typed in ["(empty); 2; 9", "; 2; 9", "?, 2, 9"]],
    ],
)
def test_a_list_with_a_hole_earns_its_share(typed, reading):
    mark = mark_of(number_field("3 2 9"), typed)
    assert (mark.verdict, mark.share, mark.reading) == ("partial", Fraction(2, 3), reading)


@pytest.mark.parametrize(
    ("verdict", "forms"),
    [
        ("correct", "3, 2, 9, ¦ 3, 2, 9? ¦ 3, 2, 9 ?"),
        ("partial", "3; ; ¦ 3; (empty); (empty) ¦ 3; 5; (empty)"),
        ("wrong", "3, 2 ¦ 4; (empty); (empty)"),
        ("review", "3, ? ¦ ?, ?, ? ¦ 3, ?, ?, 9"),
    ],
)
def test_a_hole_counts_only_where_its_place_is_certain(verdict, forms):
    assert verdicts_of(number_field("3 2 9"), forms, unlike=verdict) == {}


def test_with_a_decimal_comma_the_zero_may_be_left_off():
    assert verdicts_of(number_field("0.35"), ".35 ¦ ,35 ¦ y = ,35 ¦ ,350", unlike="correct", decimal="comma") == {}
    forms = "-,35; ,5 ¦ -.35; .5"
    assert verdicts_of(number_field("-0.35 0.5"), forms, unlike="correct", decimal="comma") == {}
    assert verdicts_of(number_field(35), ",35", unlike="wrong", decimal="comma") == {}


TASK = choice_field(["regression", "classification"], 0)
SPLIT = asking(choice_field(["bedrooms < 3", "yard"], 1), "Which split is best?")
ROOMS = replace(SPLIT, right=(0,))
INPUT = choice_field(["input 1", "input 2", "input 3"], 2)
SHUFFLED = choice_field(["input 3", "input 1", "input 2"], 0)
GRAPH = asking(choice_field(["ReLU", "identity", "sigmoid", "tanh"], 1), "Which function does Graph 1 show?")
HOT = choice_field(["(1 0 0 0 0 0)", "(0 1 0 0 0 0)", "(0 0 1 0 0 0)"], 1)
MODEL = asking(choice_field(["Model A", "Model B"], 0), "Which model is the generator?")
NETWORK = asking(
    choice_field(["the generator", "the discriminator", "neither"], 0),
    "One of the generator’s images gets a score of 0.1. Which network gets a high loss from that?",
)
LAYER = choice_field(["Dense(1)", 'Dense(1, activation="sigmoid")', 'Dense(5, activation="softmax")'], 0)
WHY = choice_field(
    ["The generator is fooled by the critic", "It is not trained", "It has too few examples to learn"], 2
)
KIND = choice_field(["k-means clustering", "k-nearest neighbours"], 0)
STEPS = choice_field(["Predict, find the loss, update", "Update, predict, find the loss"], 0)
SHORTENED = choice_field(
    [
        "It suggests an order that the animals do not have",
        "Deciding whether an email is spam",
        "Only the generator",
        "The largest value",
        "Making the test set smaller",
        "Both of the networks",
        "Mean and variance",
    ],
    0,
)
SEVERAL = choice_field(["dropout", "more data", "more layers", "early stopping"], 0, 1, 3, select_all=True)


@pytest.mark.parametrize(
    ("field", "verdict", "forms"),
    [
        (TASK, "correct", "R ¦ r. ¦ 1st ¦ the first one ¦ option 1 ¦ it's a regression problem ¦ Regression 👍"),
        (TASK, "correct", "A i think"),
        (TASK, "correct", "regression, not classification ¦ it's a number so regression ¦ A as it is a number"),
        (TASK, "correct", "I'd go with A"),
        (TASK, "correct", "Regression. Classification needs classes ¦ since it is a number, regression"),
        (TASK, "correct", "number -> regression"),
        (TASK, "wrong", "C ¦ 2 ¦ classification, not regression ¦ B because it has classes ¦ it has classes so B"),
        (TASK, "review", "1 ¦ regression or classification ¦ A (classification) ¦ A because it is classification"),
        (TASK, "review", "A? no"),
        (TASK, "review", "regression. No wait, classification ¦ regression, but maybe classification ¦ A is wrong"),
        (TASK, "review", "A, so B"),
        (TASK, "review", "it isn't regression ¦ regression is not it ¦ regression (wrong) ¦ A, maybe B"),
        (TASK, "review", "regression ❌"),
        (TASK, "review", "regression, as a number would be, is out so classification ¦ the opposite of regression"),
        (SPLIT, "correct", "yard i think ¦ B because it is lower ¦ yard (3.2 < 4.1) ¦ split on yard ¦ yard is best"),
        (SPLIT, "correct", "B it has the lowest SD ¦ the yard one ¦ yard, 3.2 vs 4.1 ¦ has a yard"),
        (SPLIT, "correct", "yard has the lower SD ¦ yard with an SD of 3.2 ¦ yard 3.2 ¦ yard at 32% ¦ (b) Yard"),
        (SPLIT, "review", "yard is worse ¦ no yard ¦ bedrooms beats yard ¦ yard is the worst split"),
        (ROOMS, "correct", "bedrooms ¦ bedrooms less than 3 ¦ fewer than 3 bedrooms ¦ the bedroom split"),
        (ROOMS, "review", "bedrooms > 3 ¦ more than 3 bedrooms ¦ bedrooms = 3 ¦ 3"),
        (INPUT, "correct", "3 ¦ input 3 (length) ¦ the third input ¦ third ¦ #3 ¦ input3 ¦ the last one ¦ input three"),
        (INPUT, "wrong", "1 ¦ input 1 (length)"),
        (SHUFFLED, "correct", "input 3 (length) ¦ the third input"),
        (SHUFFLED, "review", "3 ¦ 1"),
        (GRAPH, "correct", "linear ¦ Linear function ¦ y = x ¦ identity (linear) ¦ linear/identity"),
        (GRAPH, "correct", "graph 1 shows identity"),
        (GRAPH, "wrong", "logistic ¦ hyperbolic tangent"),
        (GRAPH, "review", "non-linear ¦ not linear ¦ tan ¦ graph 2 is identity"),
        (GRAPH, "review", "relu, it looks like identity on the right"),
        (choice_field(["identity", "linear regression"], 0), "wrong", "linear"),
        (replace(GRAPH, right=(3,)), "correct", "tanh(x) ¦ hyperbolic tan ¦ Tan h ¦ nn.Tanh ¦ its the tanh graph"),
        (HOT, "correct", "010000 ¦ [0,1,0,0,0,0] ¦ array([0., 1., 0., 0., 0., 0.]) ¦ B 010000"),
        (HOT, "wrong", "100000"),
        (HOT, "review", "10000 ¦ 0100000 ¦ 000001"),
        (
            MODEL,
            "correct",
            "A is the generator ¦ A = generator ¦ the generator is model A ¦ Model A (B is the discriminator) ¦ it's A",
        ),
        (MODEL, "wrong", "B is the generator ¦ model b is a generator"),
        (MODEL, "review", "A (discriminator) ¦ A = discriminator ¦ model A is the discriminator"),
        (MODEL, "review", "A is not the generator ¦ a generator ¦ the model is a generator"),
        (NETWORK, "correct", "G ¦ gen ¦ the generator gets a high loss ¦ generator - the discriminator caught it"),
        (NETWORK, "wrong", "none ¦ D"),
        (NETWORK, "review", "the generator gets a low loss ¦ generator has the lowest loss ¦ both"),
        (NETWORK, "review", "One of the generator’s images gets a score of 0.1"),
        (LAYER, "correct", "Dense(1), no activation needed ¦ keras.layers.Dense(1)"),
        (LAYER, "correct", "Dense(1) because it is one number"),
        (
            LAYER,
            "wrong",
            "dense(1) with sigmoid ¦ Dense(1), sigmoid ¦ softmax ¦ Dense(1), and I would put a sigmoid on it",
        ),
        (LAYER, "review", "Dense(1), and I would stick a sigmoid on it ¦ Dense(2)"),
        (NETWORK, "review", "the generator wins ¦ generator is right ¦ generator: low, discriminator: high"),
        (replace(NETWORK, right=(2,)), "review", "either ¦ either network"),
        (TASK, "review", "regression? no classification ¦ regression, if it was a number"),
        (TASK, "review", "regression, which it is not ¦ First, I looked at the output ¦ a 0.5 chance"),
        (choice_field(["mean squared error", "log loss"], 0), "review", "error ¦ mean error ¦ root mean squared error"),
        (WHY, "correct", "too few examples ¦ C, it needs more data"),
        (WHY, "review", "examples ¦ it is trained ¦ the generator fools the critic ¦ not too few examples"),
        (SEVERAL, "correct", "A, B and D i think ¦ A, B, D because they all regularize ¦ A, B, D (not C)"),
        (SEVERAL, "review", "A, B, D (maybe C) ¦ A, B, D. C helps too"),
        (choice_field(["2", "-2", "0.5"], 1), "correct", "minus two ¦ -2 because 1 - 3 = -2 ¦ B (-2)"),
        (choice_field(["2", "-2", "0.5"], 1), "review", "B) 7 ¦ B (2) ¦ 3"),
        (TASK, "correct", "regression its a number ¦ also regression ¦ i put A ¦ A is correct ¦ regression wins"),
        (TASK, "review", "regression is out ¦ ruled out, regression ¦ regression, so no ¦ logistic regression"),
        (TASK, "review", "the opposite, regression ¦ regression, or perhaps it could be classification"),
        (TASK, "review", "regression, classification works as well"),
        (NETWORK, "review", "generator is better ¦ generator won"),
        (SHUFFLED, "correct", "input three"),
        (choice_field(["Model B", "Model A"], 1), "review", "A"),
        (KIND, "correct", "K means ¦ kmeans, it has no labels ¦ clustering"),
        (STEPS, "correct", "predict -> loss -> update"),
        (STEPS, "review", "loss, predict, update ¦ loss"),
        (SHORTENED, "correct", "it suggests an order ¦ It suggests an order the animals don't have"),
        (SHORTENED, "wrong", "the email one ¦ spam ¦ Generator only ¦ the maximum"),
        (SHORTENED, "review", "animals ¦ test set ¦ test ¦ networks ¦ mean"),
        (choice_field(["3", "16", "1"], 1), "correct", "16, one per filter"),
        (
            choice_field(["cherry", "pear"], 0),
            "correct",
            "cherries ¦ argmax = cherry ¦ most likely cherry ¦ cherry = 0.52",
        ),
        (choice_field(["True", "False"], 1), "correct", "F ¦ false, it only shrinks them ¦ FALSE!"),
    ],
)
def test_a_choice(field, verdict, forms):
    assert verdicts_of(field, forms, unlike=verdict, question="A GAN has a generator and a discriminator.") == {}


@pytest.mark.parametrize(
    ("key", "verdict", "forms"),
    [
        ("epoch", "correct", "It's called an epoch ¦ one epoch ¦ epoch i think ¦ epochs ¦ epohc ¦ Epoch!! 🙂"),
        ("epoch", "correct", "1 epoch"),
        ("epoch", "correct", "epoch because it sees all the data ¦ an epoch, not a batch ¦ a full pass is an epoch"),
        ("epoch", "review", "epoch, batch, step ¦ epoch (batch) ¦ epoch or batch ¦ half an epoch ¦ it is not an epoch"),
        ("epoch", "review", "epoch, no wait it is a batch ¦ the opposite is an epoch ¦ epoch, or is it a batch"),
        ("overfitting", "correct", "The model is overfitting ¦ overfitted"),
        ("overfitting", "correct", "overfitting (memorising the training data)"),
        ("overfitting", "correct", "the model overfits ¦ we call this overfitting ¦ overfitting the full pass"),
        ("overfitting", "correct", "it memorised them so overfitting ¦ Ans: overfitting ¦ its overfitting the data"),
        ("overfitting", "review", "overfitting, it is underfitting ¦ ovrfiting ¦ overfitting (high bias)"),
        ("softmax", "correct", "torch.softmax ¦ the softmax function"),
        ("ReLU", "review", "rectified linear unit"),
        ("stochastic gradient descent", "review", "SGD ¦ gradient descent"),
        ("model", "review", "mode ¦ modek"),
        ("methane", "review", "ethane"),
    ],
)
def test_a_word(key, verdict, forms):
    assert verdicts_of(word_field(key), forms, unlike=verdict, question="What is one full pass called?") == {}
