"""The grammar of a list of numbers. A single number is a list of one.

    list  = entry (gap entry)*
    entry = [about] [sign] [currency] [sign] magnitude [factor] [nouns] | hole
    gap   = brackets and at least one comma, semicolon, space, line break or "and"

A comma or a space between digits may join them or part them. A `Style` settles that for the whole answer.
"""

import re
from collections.abc import Container
from functools import cache, lru_cache
from typing import NamedTuple

from quizgen.answers.text import Unreadable
from quizgen.answers.vocabulary import FACTORS, changing_word
from quizgen.core.exact import MAX_DIGITS, Fraction


class Style(NamedTuple):
    mark: str  # the decimal mark, where a numeral can be read both ways
    commas_part: bool  # 1,2 is two entries
    spaces_join: bool  # 34 826 and 4 1/2 are one each


class Entry(NamedTuple):
    value: Fraction | None  # None for a hole
    factor: Fraction | None = None  # from %, k, million


HOLE = "\0"  # stands for an entry that was left out; tidy text cannot hold it

_CURRENCY = r"(?:[a-z]{0,2}[$£¤¥\u20a0-\u20bf฿៛]|usd|eur|gbp|chf|inr|cad|aud|rs\.?|rp\.?|kr\.?)"
_ABOUT = r"(?:about|around|roughly|approx(?:imately|\.)?|ca\.|exactly|just|only|like)(?: an?\b)?"
_SIGN = r"(?:[-+]|minus|negative|neg|plus|positive)"
_FACTOR = "|".join(sorted(FACTORS, key=len, reverse=True))
_NOT_A_NOUN = rf"(?!(?:minus|negative)\b|(?<![a-z] )and\b|and\b\D*[\d{HOLE}]|(?:times|point|so) +(?:-?\d|the\b))"
# Letters with their vowel signs, which \w leaves out; then a power, as in m^2.
_NOUN = rf"{_NOT_A_NOUN}(?:°|[^\W\d_])(?:[^\W\d_]|[\u0900-\u0dff\u0e31-\u0e4e'])*+(?:\^[23](?!\d))?"
# A question mark after a separator stands for an entry, so it does not close the list.
_OPEN, _CLOSE = r"[\s(\[{\"']*+", r"[\s)\]}\"'.?]*+[\s)\]}\"'.,;]*+"
_GAP = re.compile(r"(?:[\s,;|&()\[\]{}\"']|\band\b)++")
_START, _END = re.compile(_OPEN), re.compile(_CLOSE + r"\Z")
_DATE = re.compile(r"\d([-/.])\d\d?\1\d|\d-[^\W\d]{3}|[^\W\d]{3}-\d+$|\b0\d/\d|\d/0\d")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([., '])\d{3})(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")


@cache
def _entry_pattern(commas_part: bool, spaces_join: bool) -> re.Pattern[str]:
    marks = "." if commas_part else ".,"
    numeral = rf"\d++(?:[{marks}']\d++)*+(?:\.(?![\d.]))?|\.\d++"
    if spaces_join:
        numeral = rf"[1-9]\d{{0,2}}(?: \d{{3}}(?![\d/]))++(?:[{marks}]\d++)?|{numeral}"
    whole = r"(?:(?P<whole>\d++) ++)?" if spaces_join else ""
    return re.compile(
        rf"{HOLE}|(?:{_ABOUT} *+)?(?:(?P<sign>{_SIGN}) *+)?(?:{_CURRENCY} *+)?(?P<late_sign>-)?"
        rf"(?:{whole}(?P<top>\d++) *+/ *+(?P<bottom>-?\d++)(?![.]\d)|(?P<numeral>{numeral})(?:e(?P<power>[-+]?\d++))?)"
        rf"(?: *+(?P<factor>{_FACTOR})(?![^\W\d]))?"
        rf"(?: *+{_CURRENCY}(?! ?-?\d)(?![a-z])|(?<=\d){_CURRENCY}(?= ))?"
        rf"(?P<nouns>(?:[ /(]*+{_NOUN}(?:[-.]{_NOUN})*+(?!\d)\.?){{0,10}})"
    )


def parse(text: str, style: Style, unit: Container[str]) -> list[Entry]:
    pattern = _entry_pattern(style.commas_part, style.spaces_join)
    entries: list[Entry] = []
    position = _START.match(text).end()  # type: ignore[union-attr]
    while match := pattern.match(text, position):
        entries.append(_entry(match, style, unit))
        if _END.match(text, match.end()):
            return entries
        gap = _GAP.match(text, match.end())
        if not gap or not _parts_entries(gap[0], text[gap.end() : gap.end() + 2]):
            break
        position = gap.end()
    raise Unreadable(_why_not(text, bool(entries)))


def _parts_entries(gap: str, following: str) -> bool:
    """`3(5)`, `(3)-5`, `3 - 5` and `1,000` are not lists, though `3 -5` and `3, - 5` are."""
    if re.search(r"[,;\n|&]|and|[)\]}].*[(\[{]", gap):
        return not re.match(r",0\d", gap + following)
    return " " in gap and following not in ("- ", "+ ")


def _why_not(text: str, has_number: bool) -> str:
    if _DATE.search(text):
        return "a spreadsheet may have made a date of it"
    if re.search(r"[\d)] *(?:[-+*×x÷/^·]|times) *[-(\d]|√|sqrt", text):
        return "unfinished arithmetic"
    return "more than a number" if has_number else "not read as a number"


def _entry(match: re.Match[str], style: Style, unit: Container[str]) -> Entry:
    if match[0] == HOLE:
        return Entry(None)
    if match.end() - match.start() > 3 * MAX_DIGITS:
        raise Unreadable("too many digits")
    if match["numeral"]:
        value = read_numeral(match["numeral"].removesuffix("."), style.mark)
        if match["power"]:
            if abs(power := int(match["power"])) > MAX_DIGITS:
                raise Unreadable(f"a power of ten beyond {MAX_DIGITS}")
            value *= Fraction(10) ** power
    else:
        value = _fraction(match.groupdict().get("whole"), match["top"], match["bottom"])
    if match["sign"] and match["late_sign"]:
        raise Unreadable("two signs")
    if match["late_sign"] or match["sign"] in ("-", "minus", "negative", "neg"):
        value = -value
    if word := changing_word(match["nouns"], unit):
        raise Unreadable(f"'{word}' may change the meaning")
    return Entry(value, FACTORS.get(match["factor"]))


def _fraction(whole: str | None, top: str, bottom: str) -> Fraction:
    if not int(bottom):
        raise Unreadable("a division by zero")
    if re.match(r"0\d", top) or bottom.startswith("0"):
        raise Unreadable("a spreadsheet may have made a date of it")
    if whole and not 0 < int(top) < int(bottom):
        raise Unreadable("several numbers in one box")
    return int(whole or 0) + Fraction(int(top), int(bottom))


@lru_cache(maxsize=16384)
def read_numeral(text: str, preferred: str) -> Fraction:
    """The other decimal mark serves where the preferred one cannot."""
    for mark in (preferred, "." if preferred == "," else ","):
        whole, _, decimals = text.partition(mark)
        if (not decimals or decimals.isdecimal()) and (not whole or whole.isdecimal() or _GROUPED.fullmatch(whole)):
            digits = re.sub(r"\D", "", whole) + decimals
            return Fraction(int(digits), 10 ** len(decimals))
    raise Unreadable(_why_not(text, True))
