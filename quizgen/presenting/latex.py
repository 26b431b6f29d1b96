"""An author's LaTeX as an SVG image, which every page, browser and LMS draws alike."""

import logging
import re
from base64 import b64encode
from functools import lru_cache

from markupsafe import escape

from quizgen.core.errors import QuizgenError

MAX_LENGTH = 2000
_EM = 16  # pixels
_MACROS = re.compile(r"\\(?:(?:re)?newcommand|newenvironment|def)(?![a-zA-Z])")
_WORDS = re.compile(r"\\text\w*\{[^{}]*\}")
_LOOK_ALIKES = str.maketrans("\\{}", "∖❴❵")
_LOST_BACKSLASH = re.compile(r"[\b\f]|\t(?:imes|ext\w*|heta|anh?|au|op?|ilde)(?![a-z])|\r(?:ight|ho)|\n(?:abla|eq\b)")


def as_latex(value: str) -> str:
    """A drawn value, such that no part of it is read as a command."""
    if re.fullmatch(r"[\d.,;()+− ]+", value):
        digits = re.sub(r",(?=\d)", "{,}", value).replace("−", "-")
        return f" {digits}" if digits[:2] in ("+ ", "- ") else f"{{{digits}}}"  # a sign between terms keeps its space
    return rf"\text{{{value.translate(_LOOK_ALIKES)}}}"


def require_backslashes(text: str) -> None:
    r"""In double quotes, TOML reads \theta as a tab and "heta"."""
    if "$" in text and (lost := _LOST_BACKSLASH.search(text)):
        place = text[lost.start() : lost.start() + 12]
        raise QuizgenError(f"the formula at {place!r} has lost a backslash. Put text with LaTeX in 'single quotes'.")


def formula_image(latex: str, description: str, *, is_display: bool) -> str:
    source, style = _drawn(latex, is_display)
    return f'<img class="math" src="{source}" alt="{escape(" ".join(description.split()))}" style="{style}">'


@lru_cache(maxsize=1024)
def _drawn(latex: str, is_display: bool) -> tuple[str, str]:
    from xml.etree.ElementTree import tostring

    from ziamath.config import config
    from ziamath.zmath import Latex

    config.svg2, config.precision = False, 2
    logging.getLogger("ziafont").setLevel(logging.ERROR)
    problem = f"the formula {latex[:60]!r}"
    if len(latex) > MAX_LENGTH or _MACROS.search(latex):
        raise QuizgenError(f"{problem} defines a command or is over {MAX_LENGTH} characters long. Simplify it.")
    remedy = r"Mend it, or write \$ for a dollar sign."
    try:
        formula = Latex(_WORDS.sub(_escaped, latex), size=_EM, inline=not is_display)
        svg = formula.svgxml()
    except Exception as error:  # the converter raises many unrelated kinds
        raise QuizgenError(f"{problem} cannot be read ({type(error).__name__}). {remedy}") from None
    if unknown := re.search(r"\\[a-zA-Z]+", " ".join(formula.mathml.itertext())):
        raise QuizgenError(f"{problem} has the unknown command {unknown[0]}. {remedy}")
    _, top, width, height = map(float, svg.attrib["viewBox"].split())
    source = "data:image/svg+xml;base64," + b64encode(tostring(svg)).decode()
    return source, f"width:{width / _EM:.2f}em;vertical-align:{-(top + height) / _EM:.2f}em"


def _escaped(words: re.Match[str]) -> str:
    """The converter copies words into its XML as they stand."""
    return re.sub(r"\\?([<>&%$#_])", lambda sign: f"&#{ord(sign[1])};", words[0])
