"""Rewrites the ways in which LaTeX, Python and English write a number as plain digits and signs."""

import re

_FRACTION = r"\\[dt]?frac\s*(?:\{\s*([^{}]*?)\s*\}|(\d))\s*(?:\{\s*([^{}]*?)\s*\}|(\d))"
_SIGNS = {"times": "×", "cdot": "×", "approx": "≈", "div": "/", "sim": "~", "to": "→", "rightarrow": "→", "sqrt": "√"}
_MARKUP = [
    (r"^\$\$?([^$]*[\\^=][^$]*?)\$\$?$|\\[(\[](.*?)\\[)\]]|\$([^$]*\\[^$]*)\$", r"\1\2\3"),
    (r"\\(?:begin\{array\}\{\w+\}|begin\{\w+\})", "["),
    (r"\\end\{\w+\}", "]"),
    (r"\\\\", ";"),
    (r"\\(?:left|right)\b|\\[,!]|\\(?=[%$ {}])", ""),
    (r"\{,\}", ","),
    (r"\\(?:text|textbf|mathrm|mathbf|hat|bar|vec)\{([^{}]*)\}", r"\1"),
    (r"\\boxed\b", ""),
    # What Python prints: tensor(0.7500, grad_fn=<AddBackward0>), np.float64(0.95), a Keras shape.
    (r"<tf\.Tensor:.*?numpy=(.*)>", r"\1"),
    (r",\s*(?:dtype|grad_fn|device|requires_grad|shape)=(?:\([\d, ]*\)|[^,()]+)", ""),
    (r"\b(?:\w+\.)?(?:[Tt]ensor|[Aa]rray|matrix|Size|TensorShape|float\d*|int\d\d)\(([^()]*)\)", r"(\1)"),
    (r"\bFraction\((-?\d+), ?(\d+)\)", r"\1/\2"),
    (r"\(None, ?(?=\d)", "("),
]
# A superscript is tidied to a caret before each character: 10⁻¹² is 10^-^1^2.
_POWER = r"10 ?(?:\^|\*\*) ?(?:[({]([-+]?\d+)[)}]|((?:[-+]\^?)?\d(?:\^?\d)*))(?![.\d])"
_SCIENTIFIC = re.compile(rf"(?<=\d) ?[x×*·⋅] ?{_POWER}")

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
NUMBERS = {word: number for number, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())}
NUMBERS |= {
    word: 10 * n
    for n, word in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2)
}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_DIGIT = "|".join(list(NUMBERS)[:10])
_TENS = rf"(?:(?:{'|'.join(list(NUMBERS)[20:])})(?:[- ](?:{_DIGIT}))?|{'|'.join(list(NUMBERS)[:20])})\b"
_HUNDREDS = rf"(?:(?:a|{_TENS}) hundred(?: (?:and )?{_TENS})?|{_TENS})"
_IN_WORDS = re.compile(
    rf"\b(?:(?P<top>an?|{_DIGIT})[- ](?P<part>{'|'.join(_PARTS)})s?(?=\W*$)"
    rf"|(?P<whole>(?:a|{_HUNDREDS}) thousand(?:,? (?:and )?{_HUNDREDS})?|{_HUNDREDS})"
    rf"(?: point(?P<decimals>(?: (?:{_DIGIT})\b)+)|(?P<half> and a half))?)"
)
# "one" is a number only where a number may start: not in "I skipped this one".
_PRONOUN = re.compile(
    r"\b(?!(?:is|its|just|only|exactly|minus|negative|about|and|point|\w+ty|hundred|thousand|zero)\b)[a-z]+ one\b"
)


def without_markup(text: str) -> str:
    """LaTeX and Python, in a tidy text."""
    if "\\" not in text and "(" not in text and "$" not in text and "<" not in text:
        return text
    for pattern, plain in _MARKUP:
        text = re.sub(pattern, plain, text, flags=re.DOTALL)
    text = re.sub(_FRACTION, _fraction, text)
    text = re.sub(r"\\([a-zA-Z]+)", lambda command: _SIGNS.get(command[1], command[1]), text)
    return text.strip()


def _fraction(match: re.Match[str]) -> str:
    top, bottom = match[1] or match[2] or "", match[3] or match[4] or ""
    # 4\frac{1}{2} is four and a half.
    gap = " " if match.string[: match.start()][-1:].isdecimal() else ""
    return gap + "/".join(part if re.fullmatch(r"-?[\w.]+", part) else f"({part})" for part in (top, bottom))


def powers_of_ten(text: str) -> list[str]:
    """Each `2 × 10^3` in a folded text, spelt one way."""
    return re.findall(r"[\d.]+e[-+]?\d+(?=\0)", _SCIENTIFIC.sub(lambda power: _exponent(power) + "\0", text))


def in_digits(text: str) -> str:
    """Powers of ten and English numbers, in a folded text."""
    text = _SCIENTIFIC.sub(_exponent, text)
    text = re.sub(
        r"(?<![\d.])(\d+) (dollars?|euros?),? (?:and )?(\d\d?) cents?\b", lambda m: f"{m[1]}.{m[3]:0>2} {m[2]}", text
    )
    if power := re.fullmatch(_POWER, text):
        return "1" + _exponent(power) if "-" in text else text  # 10² may be the very sum that was set
    if re.search(r"(?<![\w.])\d", text):  # beside digits, only a whole entry or the number of a layer is one
        return re.sub(rf"(?:^|(?<=[,;] ))({_DIGIT})(?=[,;:]|$)|(?<=layer )({_DIGIT})\b", _from_word, text)
    if _PRONOUN.search(text):
        return text
    return _IN_WORDS.sub(_from_words, "a half" if text == "half" else text)


def _exponent(power: re.Match[str]) -> str:
    return "e" + (power[1] or power[2]).replace("^", "")


def _from_word(match: re.Match[str]) -> str:
    return str(NUMBERS[match[0]])


def _from_words(match: re.Match[str]) -> str:
    if match["part"]:
        return f"{NUMBERS.get(match['top'], 1)}/{_PARTS[match['part']]}"
    thousands = rest = 0
    for word in re.findall("[a-z]+", match["whole"]):
        if word == "thousand":
            thousands, rest = rest * 1000, 0
        elif word == "hundred":
            rest *= 100
        elif word != "and":
            rest += NUMBERS.get(word, 1)  # "a hundred"
    decimals = "5" if match["half"] else "".join(str(NUMBERS[word]) for word in (match["decimals"] or "").split())
    # "two thousand" keeps its word, which says the scale where the answer is asked in thousands.
    if thousands and not rest and not decimals:
        return f"{thousands // 1000} thousand"
    return f"{thousands + rest}.{decimals}".removesuffix(".")
