"""Nothing that an author types is dropped, renumbered or printed raw without a word."""

import random
import re
from collections import Counter

import pytest
from bs4 import BeautifulSoup

import quizgen
from quizgen import QuizgenError
from quizgen.core.authoring.prose import plain_text
from quizgen.presenting import blocks
from quizgen.presenting.markdown import markdown
from tests.support.commands import pages_of, write_quiz

HEAD = "| what | value |\n|---|---|\n"


def read(text, filling=None):
    """The HTML, with each formula as ‹its LaTeX›."""
    page = BeautifulSoup(markdown(text, filling), "html.parser")
    for image in page.find_all("img"):
        image.replace_with(f"‹{image['alt']}›")
    return page


def cells(text):
    return [cell.text for cell in read(text).find_all(["th", "td"])]


def quiz_with(folder, text):
    return write_quiz(folder, f"type = 'number'\nanswer = 1\ntext = '''\n{text}'''")


@pytest.mark.parametrize(
    ("row", "printed"),
    [
        ("| $P(free|spam)$ | 0.6 |", ["‹P(free|spam)›", "0.6"]),
        ("|$P(a | b)$|$P(b|a)$|", ["‹P(a | b)›", "‹P(b|a)›"]),
        (r"| $P(free\|spam)$ | $P(a\|b)P(b\|c)$ |", ["‹P(free|spam)›", "‹P(a|b)P(b|c)›"]),
        (r"| $|x| + 1$ | $\|w\|^2$ |", ["‹|x| + 1›", r"‹\|w\|^2›"]),
        (r"| \(P(a|b)\) | $ P(b|a) $ |", ["‹P(a|b)›", "‹P(b|a)›"]),
        (r"| `a | b` | `c \| d` |", ["a | b", "c | d"]),
        (r"| P(a\|b) | 0.6 | |", ["P(a|b)", "0.6"]),
        ("$P(a|b)$ | 0.6", ["‹P(a|b)›", "0.6"]),
        ("| $P(a|b)$ |", ["‹P(a|b)›", ""]),
        ("| $5 | $10 |", ["$5", "$10"]),
        ("|$5|$10|", ["$5", "$10"]),
        ("| 5 $ | 10 $ |", ["5 $", "10 $"]),
        ("| $5 | 10$ |", ["$5", "10$"]),
        ("|US$|CA$|", ["US$", "CA$"]),
        ("| cost ($) | price ($) |", ["cost ($)", "price ($)"]),
        ("| $5 | $x$ |", ["$5", "‹x›"]),
    ],
)
def test_a_table_keeps_every_cell(row, printed):
    assert cells(HEAD + row)[2:] == printed


def test_a_heading_may_hold_a_bar_and_a_table_may_be_quoted():
    assert cells("| $P(a|b)$ | `x|y` |\n|---|---|\n| 1 | 2 |") == ["‹P(a|b)›", "x|y", "1", "2"]
    assert cells("> | a | b |\n> |---|---|\n> | $|x|$ | 2 |") == ["a", "b", "‹|x|›", "2"]


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        (r"Find \(\hat{y}\) and \( x \).", r"Find ‹\hat{y}› and ‹x›."),
        (r"So \[ y = wx \] holds.", "So ‹y = wx› holds."),
        ("So\n\\[\na\n+ b\n=\nc\n\\]\nholds.", "So\n‹a + b = c›holds."),
        ("So\n$$\na\n- b\n$$", "So ‹a - b›"),
        ("> $$\n> a + b\n> $$", "‹a + b›"),
        ("$ w = 2 $, $ x $, $y = 1 $ and $ -3 + b$", "‹w = 2›, ‹x›, ‹y = 1› and ‹-3 + b›"),
        (r"Step 2 $ loss = 2 $ 3 times, 2$\times$3", r"Step 2 ‹loss = 2› 3 times, 2‹\times›3"),
        (r"\begin{align*} a &= 1 \\ b &= 2 \end{align*}", r"‹\begin{align*} a &= 1 \\ b &= 2 \end{align*}›"),
        (r"Take \frac{1}{2} of \alpha_1.", r"Take ‹\frac{1}{2}› of ‹\alpha_1›."),
        (r"It is $5 for $x$, or $6 ($\alpha$).", r"It is $5 for ‹x›, or $6 (‹\alpha›)."),
        (r"In \[0, 1\] \(see the notes\)", "In [0, 1] (see the notes)"),
    ],
)
def test_latex_is_typeset_however_it_is_marked(text, printed):
    assert read(text).text.strip() == printed


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $10",
        "$ 5 and $ 10",
        "5 $ and 10 $",
        "5$ + 10$ = 15$",
        "$5 + $10 = $15",
        "$5, $10, $15",
        "$5 or 10$",
        "$5/kg or $6/kg",
        "$5 ($4 off)",
        "cost ($) against size ($)",
        "in $ and in US$",
        "US$5 or CA$6",
        r"C:\Users\ada and \n",
        "f[0](x) and w[i](t)",
        "[x]: 0.6",
        "<eos:1>",
    ],
)
def test_money_and_other_text_stay_as_typed(text):
    assert read(text).text == plain_text(text) == text


def test_random_prices_are_never_maths():
    rng = random.Random(1)
    joins = [" and ", ", ", " + ", " = ", "-", " to ", " or ", " for two, but ", "/kg and ", ". Then ", " × 3 is "]
    for _ in range(500):
        form = rng.choice(["${}", "$ {}", "{}$", "{} $", "US${}"])
        prices = [form.format(rng.choice(["5", "12.50", "1,000", "{{ v }}"])) for _ in range(rng.randint(2, 4))]
        text = "Pay " + "".join(price + rng.choice(joins) for price in prices[:-1]) + prices[-1] + "."
        assert read(text, {" v ": "7"}).text == text.replace("{{ v }}", "7")


def test_code_keeps_its_dollars_bars_and_lines():
    code = "a = $$ | 1\nb = \\(x|y\\) $$"
    assert read(f"```\n{code}\n```").text == code
    assert read(r"`\alpha $x|y$`").text == r"\alpha $x|y$"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("a = 80% of 50", r"a = 80\%\text{ of }50"), ("5% + 1", r"5\% + 1"), (r"a \\% b", r"a \\\% b")],
)
def test_a_percent_sign_is_no_comment(typed, meant):
    cut = typed.partition("%")[0].strip("\\ ")
    drawn = [BeautifulSoup(markdown(f"${latex}$"), "html.parser").img["src"] for latex in (typed, meant, cut)]
    assert drawn[0] == drawn[1] != drawn[2]


@pytest.mark.parametrize(
    "formula", ["\n$$z = wx$$\n\n", "\n\\[z = wx\\]\n", "\n$z = wx$\n", "\nThen rest.\n", "$$z$$\n"]
)
def test_steps_keep_their_numbers_round_a_formula(tmp_path, formula):
    quiz = quiz_with(tmp_path, f"1. Multiply\n{formula}2. Add\n3. Round")
    page = pages_of(quizgen.preview(quiz, tmp_path / "page.pdf"))[0]
    assert len(read(f"1. Multiply\n{formula}2. Add\n3. Round").find_all("li")) == 3
    assert Counter(re.findall(r"(\d)\. ", page)) == {"1": 4, "2": 2, "3": 2}  # in question and solution, each headed 1


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        (HEAD + "| P(free|spam) | 0.6 |", r"write \\\| for a bar"),
        (HEAD + "| a | 1 | 2 |", "Add a heading"),
        ("| a | b | c |\n|---|---|\n| 1 | 2 | 3 |", "Make them equal"),
        (r"Find $\alpha + 1", "never closed"),
        ("Find $x^2 + 1", "never closed"),
        (r"Find \(x + 1", "never closed"),
        ("Solve $$ x = 1", "never closed"),
        (r"$\sqrt{x + 1$", "brace"),
        (r"$\text{中} = 1$", "outside the formula"),
        (r"\begin{itemize} \item one \end{itemize}", "Mend it"),
    ],
)
def test_what_cannot_be_printed_whole_is_refused_by_every_command(tmp_path, text, remedy):
    quiz = quiz_with(tmp_path, text)
    for command in (
        lambda: quizgen.check(quiz, draws=2),
        lambda: quizgen.preview(quiz, tmp_path / "page.html"),
        lambda: quizgen.build(quiz, tmp_path / "out", pdf=False),
    ):
        with pytest.raises(QuizgenError, match=f"question 1.*{remedy}"):
            command()


@pytest.mark.parametrize(
    "text", ["So $$2x + 1", "So $$ w x - b $", "So $$ x", "So x$$ (a+b)/2", "So $ x = 1", r"So \[ x = 1", "$$ \nx"]
)
def test_a_formula_is_refused_however_it_was_left_open(text):
    with pytest.raises(QuizgenError, match="never closed"):
        markdown(text)


@pytest.mark.parametrize(
    "text", ["A $$ meal costs 5 + tip", "Rated $$.", r"So \$\$ x = 1", "For 5 $ x = 2", r"In \[a-b]", "$$ a night"]
)
def test_signs_that_open_no_formula_are_printed(text):
    assert read(text).text == text.replace("\\", "")


@pytest.mark.parametrize("name", ["aligned", "align*", "split", "gathered"])
def test_equations_in_rows_are_written_one_after_another(name):
    rows = r"a = 1 \\ b = 2" if name == "gathered" else r"a &= 1 \\ b &= 2"
    assert blocks.plain_text(markdown(rf"So $$\begin{{{name}}}{rows}\end{{{name}}}$$")) == "So a = 1; b = 2"


def test_the_key_shows_an_options_formula_and_not_its_latex(tmp_path):
    quiz = write_quiz(tmp_path, "type = 'choice'\ntext = 'Which?'\nanswer = 'A'\noptions = ['$\\lambda^2$', 'b']")
    (pdf,) = quizgen.build(quiz, tmp_path / "pdf").folder.glob("*/key.pdf")
    (html,) = quizgen.build(quiz, tmp_path / "html", html=True).folder.glob("*/key.html")
    assert "λ²" in pages_of(pdf)[0]
    assert "λ²" in html.read_text("utf-8")
