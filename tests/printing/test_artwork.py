"""What quizgen paints itself, against WeasyPrint's own layout of the same HTML."""

import io
import random
import re
from html import escape

import numpy as np
import pikepdf
import pypdfium2
import pytest
from scipy.ndimage import uniform_filter

import quizgen
from quizgen.api.check import types_that_draw
from quizgen.presenting.environment import render
from quizgen.printing.pages import Page
from quizgen.printing.pdf import to_pdf
from quizgen.registry import Registry
from tests.support.commands import pages_of, write_quiz
from tests.support.problems import DIFFICULTIES

VISIBLE = 0.15  # a difference in colour; that of an underline is 0.17
A_PAGE_EACH = ".question, .worked { break-before: page }"
WEASYPRINT_TEXT = "/Span"  # the tag that it gives every piece of text, and quizgen gives none


def issued(folder, *questions, top='title = "Test"'):
    return quizgen.build(write_quiz(folder, *questions, top=top), folder / "out", seed=1, pdf=False).record


@pytest.fixture(scope="module")
def css(tmp_path_factory):
    return Page("").css(issued(tmp_path_factory.mktemp("css"), 'type = "mse"'))


def page_of(*blocks):
    body = "".join(blocks)
    return (
        f'<html lang="en"><title>T</title><article><section class="question"><h2>Title</h2>{body}</section></article>'
    )


def both_ways(html, css):
    return [to_pdf(html, css, paint=paint) for paint in ("sections", "figures")]


def elements(element):
    yield element
    kids = element.get("/K")
    for kid in kids if isinstance(kids, pikepdf.Array) else ():
        if isinstance(kid, pikepdf.Dictionary) and "/S" in kid:
            yield from elements(kid)


def sections_painted(data):
    with pikepdf.open(io.BytesIO(data)) as pdf:
        sections = [element for element in elements(pdf.Root.StructTreeRoot) if element.get("/S") == "/Sect"]
        return [all(inner.S != WEASYPRINT_TEXT for inner in elements(section)) for section in sections]


def lines(page):
    return ["".join(line.split()) for line in page.get_textpage().get_text_range().splitlines() if line.strip()]


def letters(page):
    return "".join(lines(page)).replace("\ufffe", "-")  # PDFium's sign for a hyphen at the end of a line


def difference(*pages):
    """The largest difference in colour, from 0 to 1, over any patch of 4 points square."""
    ours, theirs = (page.render(scale=1.5).to_numpy().astype(np.float32) for page in pages)
    return np.abs(uniform_filter(ours - theirs, (6, 6, 0))).max() / 255


def page_pairs(pdfs):
    return list(zip(*map(pypdfium2.PdfDocument, pdfs), strict=True))


@pytest.mark.parametrize("layout", ["standard", "compact"])
def test_every_type_is_painted_and_looks_as_weasyprint_sets_it(tmp_path, layout):
    turn = layout == "compact"
    names = enumerate(types_that_draw(Registry()), turn)
    questions = [f'type = "{name}"\ndifficulty = "{DIFFICULTIES[n % 3]}"' for n, name in names]
    record = issued(tmp_path, *questions, top=f'title = "T"\nlayout = "{layout}"')
    html = render(record, "documents/preview.html", css="", drawn=record.versions[0].items())
    pdfs = both_ways(html, Page("").css(record) + A_PAGE_EACH)
    assert sections_painted(pdfs[0]) == [True] * 2 * len(questions)
    assert not any(sections_painted(pdfs[1]))
    pairs = page_pairs(pdfs)
    assert all(sorted(letters(ours)) == sorted(letters(theirs)) for ours, theirs in pairs)
    # A word that ends within a hair of the margin may go on either line.
    wrapped_alike = [pair for pair in pairs if set(lines(pair[0])) == set(lines(pair[1]))]
    assert len(wrapped_alike) > 0.85 * len(pairs)
    assert [lines(pair[0])[0] for pair in wrapped_alike if difference(*pair) > VISIBLE] == []


@pytest.mark.parametrize("layout", ["standard", "compact", "large"])
def test_painted_questions_follow_each_other_as_laid_out_ones_do(tmp_path, layout):
    """Short texts, so that no line can wrap two ways. The list is not painted, and stands among those that are."""
    short = 'type = "number"\ntext = "How many?"\nanswer = 4\ncount = 3'
    listed = 'type = "number"\ntext = "- one\\n- two"\nanswer = 2'
    record = issued(tmp_path, short, listed, short, top=f'title = "T"\nlayout = "{layout}"')
    html = render(record, "documents/preview.html", css="", drawn=record.versions[0].items())
    pdfs = both_ways(html, Page("").css(record))
    painted = sections_painted(pdfs[0])
    if layout == "large":  # its questions may be split between pages, so only the solutions are painted
        assert sum(painted) == 6
    else:
        assert painted == [True] * 6 + [False] * 2 + [True] * 6
    assert max(difference(*pair) for pair in page_pairs(pdfs)) < VISIBLE


@pytest.mark.parametrize(
    "rule", ["text-decoration: underline", "letter-spacing: 0.3pt", "position: relative; top: 2pt"]
)
def test_that_comparison_notices_a_rule_that_painting_ignores(css, rule):
    (pair,) = page_pairs(both_ways(page_of("<p>Find the mean of these numbers.</p>"), f"{css} p {{ {rule} }}"))
    assert difference(*pair) > VISIBLE


@pytest.mark.parametrize(
    "block",
    [
        "<p>a <strong>strong</strong>, <em>slanted</em>, <code>x = 1</code>, x<sup>2 + k</sup> and w<sub>ij</sub></p>",
        "<p>\n  spaces   <b> around </b>  tags <br>\n  and a break\n</p>",
        "<p>&lt;b&gt; &amp;amp; &quot;quoted&quot; &#39;(\\)&#39; office fluff</p>",
        "<p>Ελληνικά, русский, Tiếng Việt, İstanbul</p>",
        '<p class="work">one\n\n   three</p>',
        "<pre>\nif x:\n    y  = 1\n</pre>",
        '<div class="field">Q10a&Tab;A label wider than its column</div>',
    ],
)
def test_marked_up_text_is_painted_as_weasyprint_sets_it(css, block):
    pdfs = both_ways(page_of(block, "<p>The end.</p>"), css)
    assert sections_painted(pdfs[0]) == [True]
    assert pages_of(pdfs[0]) == pages_of(pdfs[1])
    assert difference(*page_pairs(pdfs)[0]) < VISIBLE


@pytest.mark.parametrize(
    "block",
    [
        "<p>שלום ☂</p>",
        "<p>x\u0304 is the mean</p>",
        "<p>a\u202ebc</p>",
        "<p>soft\u00adhyphen</p>",
        "<p><b><i>bold and slanted</i></b></p>",
        '<p class="help"><i>slanted, in a font with no italic</i></p>',
        f"<p>{'long' * 40}</p>",
        "<p>line</p>" * 60,
        "<ul><li>one</li></ul>",
        '<p><a href="https://example.edu">link</a></p>',
        '<p style="color: red">red</p>',
        '<p><b class="on">shaded</b></p>',
        '<div class="figures">centred</div>',
        '<div class="beside">floating</div><p>text</p>',
        "<pre>a\tb</pre>",
        "<p>unclosed",
        "bare text",
        "<p></p>",
    ],
    ids=lambda block: ascii(block[:30]),
)
def test_anything_else_is_left_to_weasyprint(css, block):
    ours, theirs = both_ways(page_of(block), css)
    assert ours == theirs


def test_random_paragraphs_keep_every_character_inside_the_margins(css):
    rng = random.Random(1)
    pieces = [*"abcdefTWY0123456789(),.;/-–−×<&", "fi", "ffl", *[" "] * 6, "\u00a0", "\u2003", "\n"]
    texts = ["x" + "".join(rng.choices(pieces, k=rng.randrange(400))) for _ in range(40)]
    kinds = ['p class=""', 'p class="work"', 'p class="help"', 'p class="answers"', 'div class="field"']
    blocks = [f"<{kinds[n % 5]}>{escape(text)}</{kinds[n % 5].split()[0]}>" for n, text in enumerate(texts)]
    html = page_of('</section><section class="question"><h2>Title</h2>'.join(blocks))
    data = to_pdf(html, css + A_PAGE_EACH, paint="sections")
    assert sum(sections_painted(data)) > 35
    for text, page in zip(texts, pypdfium2.PdfDocument(data), strict=True):
        assert letters(page).startswith("Title" + "".join(text.split()))
        found = page.get_textpage()
        shown = [n for n in range(found.count_chars()) if found.get_text_range(n, 1).strip()]
        assert max(found.get_charbox(n)[2] for n in shown) < page.get_width() - 50


@pytest.mark.parametrize("block", ["<p>", '<p class="help">', '<p class="answers">', "<pre>"])
def test_no_character_is_lost_or_stops_the_painting(css, block):
    """Each is painted, or sends its section to WeasyPrint."""
    codes = [*range(0x21, 0x7F), *range(0xA1, 0x100), *range(0x2010, 0x2028), *range(0x2030, 0x2040), 0x2212]
    characters = [c for c in map(chr, codes) if c.isprintable()]
    sections = [
        f'<section class="worked"><h2>abc</h2>{block}a{escape(c)}b</{block[1:-1].split()[0]}></section>'
        for c in characters
    ]
    data = to_pdf(f'<html lang="en"><title>T</title>{"".join(sections)}', css, paint="sections")
    assert sum(sections_painted(data)) > 0.85 * len(characters)
    printed = "".join(map(letters, pypdfium2.PdfDocument(data)))
    assert len(re.findall("abca.b", printed)) == len(characters)


def test_a_paragraph_that_just_fills_its_line_stays_on_it(css):
    html = page_of(*(f"<p>This {'one is a line ' * 8}{'i' * more}\n</p>" for more in range(1, 16)))
    ours, theirs = (lines(pypdfium2.PdfDocument(data)[0]) for data in both_ways(html, css))
    assert ours == theirs
    assert 0 < sum(set(line) == {"i"} for line in ours) < 15


def test_a_painted_question_is_tagged_in_reading_order_and_its_figure_has_its_place(tmp_path):
    built = quizgen.build(write_quiz(tmp_path, 'type = "hinge-loss"'), tmp_path / "out", seed=1)
    (path,) = built.folder.glob("students/*")
    with pikepdf.open(path) as pdf:
        section = next(element for element in elements(pdf.Root.StructTreeRoot) if element.get("/S") == "/Sect")
        inside = list(elements(section))[1:]
        assert [element.S for element in inside] == ["/H2", "/P", "/Figure", "/P", "/P", "/P"]
        box = [float(side) for side in inside[2].A.BBox]
    text = pypdfium2.PdfDocument(path)[0].get_textpage().get_text_bounded(*box)
    assert "ReLU" in text
    assert "neuron" not in text
    assert "Hinge" not in text


def test_her_own_page_template_and_style_apply_to_the_questions(tmp_path):
    (tmp_path / "mine/documents").mkdir(parents=True)
    (tmp_path / "mine/documents/worksheet.html").write_text(
        '{% extends "quizgen/documents/worksheet.html" %}'
        '{% block body %}<div style="text-transform: uppercase">{{ super() }}</div>{% endblock %}'
    )
    (tmp_path / "own.css").write_text("p { text-transform: uppercase }")
    for number, setting in enumerate(['templates = "mine"', 'css = "own.css"']):
        quiz = write_quiz(tmp_path, 'type = "hinge-loss"', top=f'title = "T"\n{setting}')
        (path,) = quizgen.build(quiz, tmp_path / str(number)).folder.glob("students/*")
        assert "THIS NEURON" in pages_of(path)[0]
