"""Works out an author's expression, such as `n / b * e`. Python parses it; only what is listed here is ever done."""

import ast
import re
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache, reduce
from keyword import iskeyword
from typing import Any

from quizgen.core.authoring.functions import (
    FUNCTIONS,
    OPERATORS,
    WORKED_FUNCTIONS,
    Term,
    Undefined,
    bounded,
    compared,
    entries,
    is_equal,
    noted,
    size_of,
    term_of,
    whole,
)
from quizgen.core.errors import suggest
from quizgen.core.maths import EXACT, Pencil

MAX_LENGTH = 500
MAX_DEPTH = 50
MAX_STEPS = 5000  # for all the expressions of one draw

_OWN_WORDS = ("and", "or", "not", "if", "else", "in")
_SIGNS = {"^": "**", "×": "*", "·": "*", "÷": "/", "−": "-", "≤": "<=", "≥": ">=", "≠": "!=", "\n": " ", "\r": " "}
_PIECE = re.compile(r"""'[^']*'|"[^"]*"|\w+|.""", re.DOTALL)
_KEYWORD = "_keyword_"  # goes before a name that Python reserves: lambda is a usual name in ML
_COMPARISONS: dict[str, Callable[[Term, Term], bool]] = {
    "Eq": is_equal,
    "NotEq": lambda a, b: not is_equal(a, b),
    "Lt": lambda a, b: compared(a, b) < 0,
    "LtE": lambda a, b: compared(a, b) <= 0,
    "Gt": lambda a, b: compared(a, b) > 0,
    "GtE": lambda a, b: compared(a, b) >= 0,
    "In": lambda a, b: a in entries(b),
    "NotIn": lambda a, b: a not in entries(b),
}
_ALLOWED = {"BinOp", "UnaryOp", "BoolOp", "And", "Or", "Compare", "IfExp", "List", "Tuple", "Subscript", "Load"}
_COUNTING = ("floor", "ceil", "round", "is_whole", "len")  # 10.004 batches need 11, however they are written down
_PICKING = ("abs", "relu", "min", "max", "sorted")  # their result is a number that they were given
_HOW = "Use numbers, drawn names, + - * / ^, brackets and functions such as sqrt(x)"


@dataclass(frozen=True)
class Expression:
    text: str
    tree: ast.expr
    names: frozenset[str]

    def require_names(self, known: Collection[str]) -> None:
        for name in sorted(self.names.difference(known)):
            remedy = suggest(name, known) if known else "Give it values in 'draw'."
            raise ValueError(f"{_quoted(self.text)} uses the unknown name '{name}'. {remedy}")


@lru_cache(maxsize=4096)
def parse(text: str) -> Expression:
    """Raises ValueError, naming the expression, for anything that is not plain arithmetic."""
    try:
        if len(text) > MAX_LENGTH:
            raise ValueError(f"it is longer than {MAX_LENGTH} characters. Name its parts in 'draw'")
        if re.search(r"\b[\d.]+%(?![\w(])", text):  # 20% - 5 would be read as a remainder
            raise ValueError("it has a percent sign. Write 20% as 0.2")
        source = "".join(map(_as_python, _PIECE.findall(text))).strip()
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
        if isinstance(tree, ast.Tuple):
            raise ValueError("it has a comma. Write numbers as 1234.5, and lists as [1, 2]")
        return Expression(text, tree, frozenset(_checked(tree, source, 0)))
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(f"{_quoted(text)} is not an expression. {_HOW}") from None
    except ValueError as error:
        raise ValueError(f"{_quoted(text)}: {error}") from None


class Scope:
    """Named values, and a count of the work done with them."""

    def __init__(self, values: Mapping[str, Term] | None = None) -> None:
        self.values = dict(values or {})
        self.steps = 0

    def evaluate(self, source: Any, pencil: Pencil = EXACT) -> Term:
        """Text is an expression, a number is itself, and a list is a list of either. `pencil` gets the working."""
        if isinstance(source, list | tuple):
            return bounded(tuple([self.evaluate(entry, pencil) for entry in source]))
        if not isinstance(source, str):
            return term_of(source)
        expression = parse(source)
        expression.require_names(self.values)
        try:
            return self._value(expression.tree, pencil)
        except ArithmeticError as error:
            cause = "it divides by zero" if isinstance(error, ZeroDivisionError) else "a number is too large"
            raise Undefined(f"{_quoted(source)}: {cause}") from None
        except ValueError as error:
            raise type(error)(f"{_quoted(source)}: {error}") from None

    def _value(self, node: ast.expr, pencil: Pencil = EXACT) -> Term:
        value = self._worked_out(node, pencil)
        self.steps += size_of(value)
        if self.steps > MAX_STEPS:
            raise ValueError(f"the question takes more than {MAX_STEPS} steps to work out. Use shorter lists")
        return value

    def _operand(self, node: ast.expr, pencil: Pencil) -> Term:
        """A value that more is done with. Unless the question gives it, a student may round it first."""
        value = self._value(node, pencil)
        is_given = isinstance(node, ast.Name | ast.Constant | ast.Subscript)
        # 1.0042 is not shortened to 1.00: a sum is as long as its terms, which had their turn.
        is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
        if isinstance(node, ast.UnaryOp):
            is_given = isinstance(node.operand, ast.Name | ast.Constant)
        return value if pencil is EXACT or is_given or is_sum else noted(pencil, value)

    def _worked_out(self, node: Any, pencil: Pencil) -> Term:
        match node:
            case ast.Constant():
                return node.value  # type: ignore[return-value]
            case ast.Name(name):
                return self.values[name]
            case ast.BinOp():
                return self._arithmetic(node, pencil)
            case ast.UnaryOp(sign, operand):
                return OPERATORS[type(sign).__name__](self._value(operand, pencil))
            case ast.BoolOp(joint, operands):
                return bounded((all if isinstance(joint, ast.And) else any)(map(self._value, operands)))
            case ast.Compare(first, signs, rest):
                values = [self._value(each) for each in (first, *rest)]
                tests = zip(signs, values, values[1:], strict=False)
                return bounded(all(_COMPARISONS[type(sign).__name__](a, b) for sign, a, b in tests))
            case ast.IfExp(test, then, otherwise):
                return self._value(then if self._value(test) else otherwise, pencil)
            case ast.Subscript(listed, index):
                items = entries(self._value(listed, pencil))
                return items[whole(self._value(index), -len(items), len(items) - 1)]
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, arguments, EXACT if name in _COUNTING else pencil)
        return bounded(tuple([self._value(entry, pencil) for entry in node.elts]))

    def _call(self, name: str, arguments: list[ast.expr], pencil: Pencil) -> Term:
        function = WORKED_FUNCTIONS[name](pencil) if name in WORKED_FUNCTIONS else FUNCTIONS[name]
        values = [(self._value if name in _PICKING else self._operand)(each, pencil) for each in arguments]
        try:
            return function(*values)
        except TypeError:
            raise ValueError(f"{name}() does not take {len(arguments)} value(s)") from None

    def _arithmetic(self, node: ast.BinOp, pencil: Pencil) -> Term:
        if isinstance(node.op, ast.FloorDiv | ast.Mod):
            pencil = EXACT
        above, below = ([], []) if pencil is EXACT else _factors(node)
        if len(below) > 1:  # nobody takes (7/9) * (7/12) apart to divide by 108 first
            above, below = _factors(node, keeps_fractions=True)
        multiply, divide = OPERATORS["Mult"], OPERATORS["Div"]
        # In a * b / c, the division may be done first, with either factor.
        for place in range(len(above)) if len(above) > 1 and len(below) == 1 else ():
            if pencil.goes_by(f"factor {place + 1} divided first"):
                factors = [self._operand(each, pencil) for each in above]
                quotient = divide(factors.pop(place), self._operand(below[0], pencil))
                return reduce(multiply, factors, noted(pencil, quotient))
        # In a * b * c and a * b * c / d, any factor may be kept for the end.
        for place in range(len(above)) if len(above) > 2 and len(below) < 2 else ():
            if pencil.goes_by(f"factor {place + 1} multiplied {'after dividing' if below else 'last'}"):
                factors = [self._operand(each, pencil) for each in above]
                last = factors.pop(place)
                rest = reduce(lambda a, b: noted(pencil, multiply(a, b)), factors)
                return multiply(noted(pencil, divide(rest, self._operand(below[0], pencil))) if below else rest, last)
        return OPERATORS[type(node.op).__name__](self._operand(node.left, pencil), self._operand(node.right, pencil))


def _factors(node: Any, keeps_fractions: bool = False) -> tuple[list[ast.expr], list[ast.expr]]:
    """What stands above the line and what below it, in a run of * and /."""
    if not _is_product(node):
        return [node], []
    if isinstance(node.op, ast.Div) and keeps_fractions and not _is_product(node.left):
        return [node], []
    above, below = _factors(node.left, keeps_fractions)
    top, bottom = _factors(node.right, keeps_fractions) if isinstance(node.op, ast.Mult) else ([], [node.right])
    return above + top, below + bottom


def _is_product(node: ast.expr) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div)


def _as_python(piece: str) -> str:
    if piece == "#":  # Python would drop the rest in silence
        raise SyntaxError
    return _KEYWORD + piece if iskeyword(piece) and piece not in _OWN_WORDS else _SIGNS.get(piece, piece)


def _checked(node: Any, source: str, depth: int) -> set[str]:
    """The names that a tree uses. Its numbers are made exact on the way, from their digits."""
    if depth > MAX_DEPTH:
        raise ValueError(f"it is nested more than {MAX_DEPTH} deep. Name its parts in 'draw'")
    kind, children = type(node).__name__, list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Name):
        node.id = node.id.removeprefix(_KEYWORD)
        return {node.id}
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float | str):
        try:
            is_float = isinstance(node.value, float)
            node.value = term_of(Decimal(ast.get_source_segment(source, node) or "") if is_float else node.value)  # type: ignore[assignment]
        except ArithmeticError:
            raise ValueError("a number is too large") from None
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        if node.func.id not in FUNCTIONS:
            raise ValueError(f"there is no function '{node.func.id}'. {suggest(node.func.id, FUNCTIONS)}")
        children = children[1:]
    elif not (kind in _ALLOWED or kind in OPERATORS or kind in _COMPARISONS):
        raise SyntaxError
    return set().union(*[_checked(child, source, depth + 1) for child in children])


def _quoted(text: str) -> str:
    return repr(text.strip() if len(text) <= 80 else text[:77] + "...")
