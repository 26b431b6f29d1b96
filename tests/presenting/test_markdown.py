import re
import subprocess
import sys
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
import resvg_py
import ziamath
from PIL import Image
from scipy.ndimage import uniform_filter

from quizgen import QuizgenError
from quizgen.core.authoring.prose import plain_text
from quizgen.presenting.markdown import collect_images, image_asset, markdown, markdown_inline

SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="9" height="9">{}</svg>'


def stored(name, folder):
    return b64decode(image_asset(name, folder)[1].partition(",")[2])


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("", ""),
        ("**Two** `a<b`", "<p><strong>Two</strong> <code>a&lt;b</code></p>"),
        ("It costs $5 and $10, or $5-$10.", "<p>It costs $5 and $10, or $5-$10.</p>"),
        (r"\$x\$", "<p>$x$</p>"),
        ("<script>x</script>", "<p>&lt;script&gt;x&lt;/script&gt;</p>"),
        ("2*3*4 and w**2 + b**2 and *so*", "<p>2*3*4 and w**2 + b**2 and <em>so</em></p>"),
        ("[a](javascript:x) [b](https://example.org)", '<p>[a](javascript:x) <a href="https://example.org">b</a></p>'),
        ("```python\nif a < b: $x$\n```", "<pre><code>if a &lt; b: $x$</code></pre>"),
        ("{{ 7 * 7 }}", "<p>{{ 7 * 7 }}</p>"),
    ],
)
def test_markdown_becomes_html(text, html):
    assert markdown(text) == html


def test_a_table_has_column_headings():
    html = markdown("| x | y |\n|---|---|\n| 1 | 2 |")
    assert re.findall(r'<th scope="col"[^>]*>(\w)', html) == ["x", "y"]
    assert re.findall(r"<td[^>]*>(\w)", html) == ["1", "2"]


def test_a_formula_is_an_image_described_by_its_latex():
    source, description = re.search(
        r'src="(.*?)" alt="(.*?)"', markdown(r"So $\frac{a}{b} \text{ if < 1\%}$.")
    ).groups()
    assert description == r"\frac{a}{b} \text{ if &lt; 1\%}"
    assert b"<path" in b64decode(source.removeprefix("data:image/svg+xml;base64,"))


@pytest.mark.parametrize(
    "latex",
    [
        r"\hat{y}_{i}^{2} + {3}_2 - \frac{1}{n} \sum_{i}^{n} {4} \sqrt{2}",
        r"\|w\| + \overline{ab} + \underbrace{a + b}_{n} \boxed{3}",
        r"\left( \begin{matrix} 1 \\ 2 \\ 3 \\ 4 \\ 5 \\ 6 \end{matrix} \right) \color{red}{x}",
        r"a = 1 \\ b = 2",
        r"x = 1 \tag{3}",
    ],
)
def test_a_formula_looks_as_ziamath_itself_draws_it(latex):
    ours = b64decode(re.search('base64,(.*?)"', markdown(f"${latex}$"))[1]).decode()
    pictures = [
        np.asarray(Image.open(BytesIO(resvg_py.svg_to_bytes(svg, zoom=3, background="white"))).convert("L"), float)
        for svg in (ours, ziamath.Latex(latex, size=16, inline=True).svg())
    ]
    assert np.abs(uniform_filter(pictures[0] - pictures[1], 4)).max() < 50


@pytest.mark.parametrize("text", [r"$\frac{1$", r"$\nosuch x$", "$x \times y$", "$\theta_1$", r"$\def\a{\a}\a$"])
def test_a_broken_formula_is_an_error(text):
    with pytest.raises(QuizgenError, match="the formula"):
        markdown(text)


def test_a_drawn_value_is_never_read_as_markup():
    filling = {" v ": r"*a* <b> $\x$ | {{ w }} ![i](x.png)"}
    assert markdown_inline("_{{ v }}_", filling) == r"<em>*a* &lt;b&gt; $\x$ | {{ w }} ![i](x.png)</em>"
    assert plain_text("`{{ v }}`", filling) == filling[" v "]
    assert markdown("$y = {{ v }}$", filling).count("<img") == 1
    assert markdown("{{ v }}. Why ${{ v }}-${{ v }}?", {" v ": "3"}) == "<p>3. Why $3-$3?</p>"


def test_an_image_is_stored_under_the_name_that_its_html_uses(tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "the key is é.png")
    text = "![](<the key is é.png>) `![no](missing.png)`"
    (name,) = collect_images([text], tmp_path)
    assert f'src="asset:{name}"' in markdown(text) and "key" not in markdown(text)


def test_an_image_is_found_in_a_table_beside_a_blank(tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "a.png")
    assert len(collect_images(["| a | b |\n|---|---|\n| {{ x | paren }} | ![a](a.png) |"], tmp_path)) == 1


def test_a_photo_is_turned_upright_and_loses_its_camera_data(tmp_path):
    notes = Image.Exif()
    notes.update({0x0112: 6, 0x010E: "taken at home"})
    Image.new("RGB", (3200, 400)).save(tmp_path / "a.jpg", exif=notes)
    data = stored("a.jpg", tmp_path)
    assert Image.open(BytesIO(data)).size == (200, 1600) and b"home" not in data


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing.png", "no such file"),
        ("https://example.org/a.png", "is an address"),
        ("file:///a.png", "is an address"),
        ("../secret.png", "outside"),
        ("link.png", "outside"),
        ("notes.png", "not a whole PNG"),
        ("huge.svg", "larger than"),
        ("%00", "cannot be a file's name"),
    ],
)
def test_an_image_that_cannot_be_used_says_why(tmp_path, name, cause):
    (folder := tmp_path / "quiz").mkdir()
    Image.new("RGB", (4, 4)).save(tmp_path / "secret.png")
    (folder / "link.png").symlink_to(tmp_path / "secret.png")
    (folder / "notes.png").write_text("notes")
    (folder / "huge.svg").write_text(" " * 2_000_001)
    with pytest.raises(QuizgenError, match=cause):
        collect_images([f"![a]({name})"], folder)


def test_a_file_name_with_a_space_is_not_printed_as_text():
    with pytest.raises(QuizgenError, match=r"<my tree\.png>"):
        markdown("![A tree](my tree.png)")


@pytest.mark.parametrize(
    "inside",
    [
        '<image xlink:href="other.png"/>',
        '<use href="other.svg#a"/>',
        '<image href="data:image/svg+xml;base64,AAAA"/>',
        "<style>@import 'other.css';</style>",
        '<rect fill="URL( other.svg#a)"/>',
        r'<rect style="fill:u\72l(other.svg)"/>',
    ],
)
def test_an_svg_cannot_refer_to_another_file(tmp_path, inside):
    (tmp_path / "a.svg").write_text(SVG.format(inside))
    with pytest.raises(QuizgenError, match="outside itself"):
        image_asset("a.svg", tmp_path)


def test_an_svg_keeps_its_drawing_and_loses_its_scripts(tmp_path):
    drawing = '<script>run()</script><a href="other.html"><use xlink:href="#a" fill="url(#b)" onload="run()"/></a>'
    (tmp_path / "a.svg").write_text(SVG.format(drawing))
    assert stored("a.svg", tmp_path).endswith(b'><a><use xlink:href="#a" fill="url(#b)" /></a></svg>')


def test_the_weekly_quiz_and_the_list_load_no_markdown_or_latex_library(tmp_path):
    script = (
        "import sys, quizgen; quizgen.catalogue(); quizgen.build('weekly', sys.argv[1], pdf=False);"
        "print({'markdown_it', 'ziamath'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path / "out"], text=True).strip() == "set()"
