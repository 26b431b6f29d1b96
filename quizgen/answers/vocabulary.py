"""The words that matter in an answer. After a number, any other word in any language is taken for its unit."""

import re
from collections.abc import Container
from functools import lru_cache

from quizgen.answers.text import edits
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
PERCENT_WORD = r"(?<![^\W\d])(?:p(?:er|re) ?[cs]e?nt(?:s|age|o)?|pct|pour ?cents?|por ?ci?ento|pro[zc]ent|процент\w*)\b"

# These deny or hedge an answer wherever they stand, even in the work before it.
HEDGES = _words(
    "not never neither nor isn't isnt wasn't can't cannot don't dont doesn't or either except unless than but between "
    "non pas ou nicht kein keine oder nao niet nie lub veya degil atau bukan не или نه"
)
_BOUNDS = _words(
    "no few many least most up down greater smaller bigger almost nearly beyond within max maximum minimum onwards "
    "upwards jk kidding nvm oops too something mas mais moins mehr weniger piu больше меньше"
)
_OPERATIONS = _words(
    "plus minus negative neg squared cubed sqrt root power factorial twice double doubled halved divided multiplied "
    "point dot comma recurring repeating itself pi log ln exp inverse reciprocal reversed swapped flipped backwards "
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
# These bound a number, unless the question asks in the same word: "15% wrong", "3 more".
RELATIVE = _words("wrong more fewer less higher lower above below over under off")
_CHANGING = RELATIVE | HEDGES | _BOUNDS | _OPERATIONS | _AMOUNTS | _MONTHS | FACTORS.keys()
_POWERS_IF_LAST = _words("sq square cube")  # but 16 square feet is 16
_OFTEN_MISSPELT = ("thousand", "million", "billion", "hundred", "percent", "squared", "negative")
_NEAR_BUT_HARMLESS = _words("square squares negatives")
_CHANGING_CHARACTERS = "[十百千万萬億亿兆半倍割成负負不非或乘月만천백억]|以[上下]|平方$"
_SYMBOLS = "[beijnoxyzα-λν-ψ]"  # more likely algebra, a mistyped digit or "or" than a unit
WORD = r"[^\W\d_]+(?:'[^\W\d_]+)?"

# Terms of the course that are one slip from another term or from an everyday word.
TERMS = _words(
    "asymmetric symmetric atypical typical asynchronous synchronous acyclic cyclic weight weights height heights "
    "eight eights padding adding biased based linear liner neuron neutron neural neutral tensor sensor vector sector "
    "factor actor sample simple causal casual logit logits logic median medial entropy filter fitter stride strike "
    "kernel kennel regression repression egression classifier classified generator generation batch patch batches "
    "patches matches normal formal pooling polling cooling training raining draining testing nesting resting "
    "boosting hosting bagging tagging logging learning earning leaning stacking tracking sigmoid sigmod outlier "
    "outline inlier inline encoder encoded decoder decoded policy police reward regard dense sense discrete discreet "
    "mode rain tree there trial trail gain rate plan cost lass lose bath bach back lean earn core"
)
# Other names that the course has for one thing. Each is taken for an option that has any name in its row.
SYNONYMS = [
    row.split(", ")
    for row in (
        "identity, linear, y = x, f(x) = x",
        "sigmoid, logistic, σ",
        "tanh, hyperbolic tangent, hyperbolic tan",
        "relu, rectified linear unit",
        "classification, classify, classifier, multi class classification, binary classification",
        "mean squared error, mean square error, mse",
        "binary crossentropy, binary cross entropy, binary ce, bce",
        "categorical crossentropy, categorical cross entropy, categorical ce, cce",
        "neither, none, none of these, none of the above, nobody, no one",
        "positive, +, + ve",
        "negative, -, - ve",
        "yes, yeah, yep",
        "no, nope",
    )
]

DENIALS = HEDGES | _words("no without none nothing cant didnt wont wouldnt arent shouldnt couldnt hasnt wasnt")
# Words that only hold a sentence together.
SMALL_WORDS = _words(
    "a an the this that thats these it its they theyre them their is are was were be been being would will "
    "i im id my we you of in on at to for as so with there theres here do does just only"
)
# What is said around an answer without adding to it.
FILLERS = SMALL_WORDS | _words(
    "answer ans option choice letter one ones called call named known term say says said pick picks picked choose "
    "chose go goes going think thinks get gets got has have had must should shows use uses using need needs gives "
    "comes out ends predict predicts predicted prediction result correct right best final total overall new value "
    "values function activation problem task class category model network type kind split vector example equal equals "
    "approximately also again still by put fits work works argmax majority likely classed classified label labelled "
    "guess guesses itll gonna"
)
# These may name a number with no sign after them, even where the question has another word: "stdev 4.72".
MEASURES = _words("sd std stdev mean avg average acc prob probability sum loss error score output mse auc shape size")
# What sort of thing an answer is: "dropout regularization", "supervised ML".
SORTS = _words(
    "regularization regularisation learning ml layer layers function method technique algorithm problem task term "
    "network model"
)
# One word of an option may be swapped for another of its row.
ALIKE = [
    _words(row)
    for row in (
        "lower decrease reduce smaller",
        "raise increase higher bigger larger",
        "largest biggest highest greatest maximum max",
        "smallest lowest minimum min",
        "mean average",
        "every all each",
        "delete remove",
        "cant cannot",
        "if whether",
        "fewer less",
        "data examples samples set dataset",
        "image picture photo",
    )
]
# With a number after it, one of these says which thing is meant, and not how much.
NUMBERED = (
    "layer|leaf|row|column|col|step|node|neuron|example|point|class|centroid|cluster|graph|photo|image|sample|position"
    "|move|epoch|group|split|word|question|part|page|slide"
)
ORDINALS = {
    word: number
    for number, pair in enumerate(
        ["first 1st", "second 2nd", "third 3rd", "fourth 4th", "fifth 5th", "sixth 6th", "seventh 7th", "eighth 8th"], 1
    )
    for word in pair.split()
}


def changing_word(nouns: str, unit: Container[str]) -> str | None:
    """A word among those after a number that may be more than its unit or noun."""
    words = re.findall(WORD, nouns.removesuffix("point"))  # as in "1 point"
    if words and words[-1] in _POWERS_IF_LAST and words[-1] not in unit:
        return str(words[-1])
    telling = [word for at, word in enumerate(words) if word not in unit and (word != "i" or not at)]
    return next(filter(is_changing, telling), None)


@lru_cache(maxsize=4096)
def is_changing(word: str) -> bool:
    if word in _CHANGING or re.search(_CHANGING_CHARACTERS, word):
        return True
    if len(word) == 1:
        return bool(re.match(_SYMBOLS, word))
    return word not in _NEAR_BUT_HARMLESS and any(edits(word, known) == 1 for known in _OFTEN_MISSPELT)


def has_hedge(text: str) -> bool:
    return not HEDGES.isdisjoint(re.findall(WORD, text))


def factor_in(text: str) -> Fraction | None:
    """The scale that a unit or a question speaks of: "thousands of dollars", "k$", "$1000s", "in percent"."""
    text = re.sub(r"\b(?:1,?)?000'?s\b|(?<=[$€£])1,?000$", " thousand ", re.sub(PERCENT_WORD, "%", text))
    text = re.sub(r"(?<=[$€£])m\b|\bm(?=[$€£])", " million ", text)
    words = re.findall(r"%|[a-z]{2,}|(?<=[$€£])k\b|\bk(?=[$€£])|^k$", text)
    return next((FACTORS[word] for word in words if word in FACTORS), None)
