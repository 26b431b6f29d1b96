"""The words that matter beside a number. Any other word, in any language, is taken for a unit or a noun."""

import re
from collections.abc import Container
from functools import lru_cache

from rapidfuzz.distance import OSA

from quizgen.core.exact import Fraction

PERCENT = Fraction(1, 100)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FACTORS = {
    "%": PERCENT,
    **dict.fromkeys(_words("k thousand thousands"), Fraction(10**3)),
    **dict.fromkeys(_words("million millions mn"), Fraction(10**6)),
    **dict.fromkeys(_words("billion billions bn"), Fraction(10**9)),
}
PERCENT_WORD = re.compile(
    r"(?<![^\W\d])(?:per ?cent(?:s|age|o)?|pct|pour ?cents?|por ?ci?ento|pro[zc]ent|процент\w*)\b"
)

# These deny or hedge an answer wherever they stand, even in the work before it.
HEDGES = _words(
    "not never neither nor isn't isnt wasn't can't cannot don't dont doesn't or either except unless than but between "
    "non pas ou nicht kein keine oder nao niet nie lub veya degil atau bukan не или نه"
)
_BOUNDS = _words(
    "no less more fewer least most over under above below up down higher lower greater smaller bigger almost nearly "
    "max maximum minimum onwards upwards wrong off too mas mais moins mehr weniger piu больше меньше"
)
_OPERATIONS = _words(
    "plus minus negative neg squared cubed sqrt root power factorial twice double doubled halved divided multiplied "
    "point dot comma recurring repeating itself pi log ln exp inverse reciprocal "
    "menos meno negativo negatif negativ cuadrado quadrado quadrato carre quadrat hoch cubo raiz racine wurzel "
    "virgule coma komma минус плюс квадрате кубе"
)
_AMOUNTS = _words(
    "zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty sixty seventy "
    "eighty ninety half halves third thirds quarter quarters fourth fourths fifth fifths sixth sixths eighth eighths "
    "tenth tenths hundredth hundredths thousandth thousandths tens dozen dozens hundred hundreds grand trillion "
    "trillions lakh lakhs crore crores cent cents pence permille infinity inf nan mil mille mila mill mln mio mrd "
    "milliard milliards millon millones milhao milhoes milione milioni millionen miljoen tausend duizend hundert "
    "cien ciento medio demi halb ribu juta bin nghin тыс тысяч тысячи млн миллион миллиона миллионов ألف الف مليون"
)
_MONTHS = _words(
    "jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july august september "
    "october november december ene abr ago dic janv fev fevr mars avr mai juin juil aout mrz okt dez am pm"
)
_CHANGING = HEDGES | _BOUNDS | _OPERATIONS | _AMOUNTS | _MONTHS | FACTORS.keys()
_POWERS_IF_LAST = _words("sq square cube")  # but 16 square feet is 16
_OFTEN_MISSPELT = ("thousand", "million", "billion", "hundred", "percent", "squared", "negative")
_NEAR_BUT_HARMLESS = _words("square squares negatives")
_CHANGING_CHARACTERS = re.compile("[十百千万萬億亿兆半倍割成负負不非或乘月만천백억]|以[上下]|平方$")
_SYMBOLS = re.compile("[beijnoxyzα-λν-ψ]")  # more likely algebra, a mistyped digit or "or" than a unit
WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")

# Terms of the course that are one slip from another term or from an everyday word.
TERMS = _words(
    "asymmetric symmetric atypical typical asynchronous synchronous acyclic cyclic weight weights height heights "
    "eight eights padding adding biased based linear liner neuron neutron neural neutral tensor sensor vector sector "
    "factor actor sample simple causal casual logit logits logic median medial entropy filter fitter stride strike "
    "kernel kennel regression repression egression classifier classified generator generation batch patch batches "
    "patches matches normal formal pooling polling cooling training raining draining testing nesting resting "
    "boosting hosting bagging tagging logging learning earning leaning stacking tracking sigmoid sigmod outlier "
    "outline inlier inline encoder encoded decoder decoded policy police reward regard dense sense discrete discreet"
)


def changing_word(nouns: str, unit: Container[str]) -> str | None:
    """A word among those after a number that may be more than its unit or noun."""
    words = WORD.findall(nouns)
    if words and words[-1] in _POWERS_IF_LAST and words[-1] not in unit:
        return str(words[-1])
    return next((word for word in words if word not in unit and _is_changing(word)), None)


@lru_cache(maxsize=4096)
def _is_changing(word: str) -> bool:
    if word in _CHANGING or _CHANGING_CHARACTERS.search(word):
        return True
    if len(word) == 1:
        return bool(_SYMBOLS.match(word))
    return word not in _NEAR_BUT_HARMLESS and any(OSA.distance(word, known) == 1 for known in _OFTEN_MISSPELT)


def has_hedge(text: str) -> bool:
    return not HEDGES.isdisjoint(WORD.findall(text))


def factor_in(text: str) -> Fraction | None:
    """The scale that a unit or a question speaks of: "thousands of dollars", "k$", "$1000s", "in percent"."""
    text = re.sub(r"\b(?:1,?)?000'?s\b|(?<=[$€£])1,?000$", " thousand ", PERCENT_WORD.sub("%", text))
    text = re.sub(r"(?<=[$€£])m\b|\bm(?=[$€£])", " million ", text)
    words = re.findall(r"%|[a-z]{2,}|(?<=[$€£])k\b|\bk(?=[$€£])|^k$", text)
    return next((FACTORS[word] for word in words if word in FACTORS), None)
