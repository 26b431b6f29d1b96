"""Lists the ways to type an answer, for boxes that an LMS compares as text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import permutations
from math import ceil, floor

from quizgen.answers import DecimalMark, NumberField
from quizgen.core.errors import QuizgenError
from quizgen.core.exact import Fraction, decimal_text, fits, rounded

MAX_VALUES = 1000


def number_spellings(field: NumberField, index: int, decimal: DecimalMark) -> tuple[str, ...]:
    """Every right value of one entry at the places asked, and the key to more places. The key as asked is first."""
    return _spellings(field.key[index], field.low[index], field.high[index], field.places, field.percent, decimal)


def word_spellings(words: Iterable[str]) -> list[str]:
    """With and without accents, hyphens and spaces. Both systems ignore case."""
    forms: dict[str, str] = {}
    for word in words:
        bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word)))
        for text in (word, bare):
            for form in (text, *(re.sub(r"(?<=[^\W\d])[ -](?=[^\W\d])", joint, text) for joint in (" ", "-", ""))):
                forms.setdefault(form.lower(), form)
    return list(forms.values())


def letter_spellings(letters: Sequence[str]) -> list[str]:
    """Several letters with the usual separators, and in any order where they are few."""
    orders = permutations(letters) if len(letters) <= 3 else [letters]
    return list(dict.fromkeys(joint.join(order) for order in orders for joint in (", ", ",", " ", "", "; ")))


@lru_cache(maxsize=4096)
def _spellings(
    key: Fraction, low: Fraction, high: Fraction, places: int | None, percent: bool, decimal: DecimalMark
) -> tuple[str, ...]:
    scale = 100 if percent else 1
    values = _right_values(key * scale, low * scale, high * scale, places)
    texts = [text for value in values for text in _padded(value, places)]
    if places is not None and not fits(key * scale, places):
        texts += [decimal_text(key * scale, more) for more in _finer(places)]
    if percent:
        proportions = [text for value in values for text in _padded(value / 100, (places or 0) + 2)]
        texts += [text + "%" for text in texts] + proportions
    elif places is None and key.denominator > 1:
        texts.append(str(key))
    texts += [text.replace("0.", ".", 1) for text in texts if text.startswith(("0.", "-0."))]
    texts += [text.replace("-", "−") for text in texts if text[0] == "-"]
    if decimal == "comma":
        texts = [text.replace(".", ",") for text in texts] + texts
    return tuple(dict.fromkeys(texts))


def _right_values(key: Fraction, low: Fraction, high: Fraction, places: int | None) -> list[Fraction]:
    if places is None:
        return [key]
    steps = range(ceil(low * 10**places), floor(high * 10**places) + 1)
    if len(steps) > MAX_VALUES:
        raise QuizgenError(
            f"over {MAX_VALUES:,} values are right, which is too many to list for a blank. "
            'Ask for fewer places, or set answer_as = "choice".'
        )
    finer = [rounded(key, more) for more in _finer(places)]
    return list(dict.fromkeys([*finer, *(Fraction(step, 10**places) for step in steps)]))


def _finer(places: int) -> range:
    return range(places, max(places + 2, 4) + 1)


def _padded(value: Fraction, places: int | None) -> Iterator[str]:
    """As asked, then with each other number of trailing zeros."""
    shortest = decimal_text(value)
    needed = len(shortest.partition(".")[2])
    yield decimal_text(value, max(needed, places or 0))
    yield shortest
    yield from (decimal_text(value, more) for more in range(needed + 1, max(places or 0, 2) + 1))
