"""Finds the LaTeX in an author's text, and tells it from money and from Markdown's escaped brackets."""

import re
from typing import NamedTuple

_INSIDE = r"((?:\\.|[^\\]){1,2500}?)"  # bounded, so that a text full of openings is read quickly
_DOLLARS = re.compile(r"\$((?:\\.|[^\\$])+)\$", re.DOTALL)
_DOUBLE_DOLLARS = re.compile(rf"\$\${_INSIDE}\$\$", re.DOTALL)
_ROUND = re.compile(rf"\\\({_INSIDE}\\\)", re.DOTALL)
_SQUARE = re.compile(rf"\\\[{_INSIDE}\\\]", re.DOTALL)
_ENVIRONMENT = re.compile(rf"\\begin(\{{\w+\*?\}}){_INSIDE}\\end\1", re.DOTALL)
_COMMAND = re.compile(r"(\\[a-zA-Z]{2,})((?:[_^]?\{(?:[^{}]|\{[^{}]*\})*\}|[_^]\w(?:\ue000\d+\ue001)?|\[\w\](?=\{))*)")
# Maths follows an opening if a sign of it comes before two words do. "A $$ meal costs 5 + tip" has none.
_MATHS_AHEAD = r"(?=(?:(?![^\W\d]{2} [^\W\d]{2})[^\n|$]){0,80}?(?:\\[a-zA-Z]|[\^_=<>]|[\w)] ?[-+*/] ?[\w(]))"
UNCLOSED = re.compile(
    r"\\\((?!.*\\\))"
    rf"|\\\[(?!.*\])(?:(?= *\n)|{_MATHS_AHEAD})"
    rf"|\$\$(?:(?= *\n| ?\d*[a-zA-Z]\b(?! [a-z]{{2}}))|{_MATHS_AHEAD})"
    r"|(?<![\w$])\$\$?(?:(?<!\d \$) )?(?=\\[a-zA-Z]{2}|[a-zA-Z](?:[_^]| ?=))",
    re.DOTALL,
)

_LATEX = re.compile(r"\\[a-zA-Z]|[\w)}]\^|\b[a-zA-Z]_")
_OPERATION = re.compile(r"[\\^_=<>]|[\w)] ?[-+*/] ?[\w(]")
_EQUATION = re.compile(r"[^\W\d]\w*(?:\([^()]*\))? ?[=<>] ?\S")
_WORDS = re.compile(r"[^\W\d]{2},? [\w(]|[\w),] [^\W\d]{2}|^[^\W\d]{2,}$")
_NUMBER = r"\d[\d.,\ue000\ue001]*"
# What stands between two dollar signs in "($) and ($)", "$/kg or $/l", "$5 ($4 off)", "$5 or 6$" and "|US$|CA$|".
_NOT_A_FORMULA = re.compile(rf"^(?:\)|/.|[,.;:] )|\($|^{_NUMBER}(?: [^\W\d]{{2,}} | ?\|)[^\\=+^_]*$|^\|[^|\\]*$")


class Formula(NamedTuple):
    latex: str
    end: int  # in the text
    is_display: bool = False


def formula_at(text: str, start: int) -> Formula | None:
    """The formula that starts there, if one does."""
    if found := _DOUBLE_DOLLARS.match(text, start):
        is_whole = "\n\n" not in found[1] or _is_alone(found)
        return Formula(found[1], found.end(), is_display=True) if is_whole and found[1].strip() else None
    if found := _DOLLARS.match(text, start):
        return Formula(found[1], found.end()) if _is_maths(found) else None
    if found := _ENVIRONMENT.match(text, start):
        return Formula(found[0], found.end(), is_display=True)
    # \[0, 1\] and \(see below\) are Markdown for brackets, which a formula would lose.
    if found := _SQUARE.match(text, start):
        is_maths = _OPERATION.search(found[1]) or (_is_alone(found) and not re.search(r",|[^\W\d]{2}", found[1]))
        return Formula(found[1], found.end(), is_display=True) if is_maths else None
    if found := _ROUND.match(text, start):
        is_maths = _OPERATION.search(found[1]) or " " not in found[1].strip() or not _WORDS.search(found[1])
        return Formula(found[1], found.end()) if is_maths else None
    # A command whose dollar signs were forgotten. C:\Users is none.
    if (found := _COMMAND.match(text, start)) and (found[2].startswith("{") or _is_command(found[1])):
        return Formula(found[0], found.end())
    return None


def _is_maths(found: re.Match[str]) -> bool:
    """Whether a pair of dollar signs holds a formula, or is two prices."""
    inside, latex = found[1], found[1].strip()
    before, after = found.string[: found.start()][-2:], found.string[found.end() :][:2]
    if not latex or _NOT_A_FORMULA.search(latex):
        return False
    if inside == latex and not re.search(r"[\d\ue001]$", before) and not after[:1].isdigit():
        return True
    # The rest are doubtful: a sign has a space on its inner side, or a digit on its outer side.
    if inside[-1].isspace() and re.match(r"[\w\\(]", after):
        return False  # the second sign starts something: "$5 for $x$"
    if _LATEX.search(latex) or _EQUATION.match(latex):
        return True
    signs_follow = re.search(r"[\d\ue001] ?$", before) and re.search(r"[\d\ue001]$", latex)  # 5 $ + 6 $
    signs_lead = latex[0].isdigit() and after.lstrip()[:1].isdigit()  # $ 5 + $ 6
    is_complete = re.fullmatch(r"(?=[-−]?[\w(\[|]).*[\w)\]|%!'\ue001]", latex, re.DOTALL)
    return bool(is_complete and not (signs_follow or signs_lead or _WORDS.search(latex)))


def _is_alone(found: re.Match[str]) -> bool:
    """Whether nothing else stands on its lines."""
    before = found.string[: found.start()].rpartition("\n")[2]
    after = found.string[found.end() :].partition("\n")[0]
    return not (before + after).strip()


def _is_command(name: str) -> bool:
    from latex2mathml.commands import FUNCTIONS, LIMIT
    from latex2mathml.symbols_parser import convert_symbol

    return name in (*FUNCTIONS, *LIMIT, r"\left", r"\frac", r"\item") or convert_symbol(name) is not None
