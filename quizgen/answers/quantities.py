"""Reads an answer to a numeric field: picks among the grammar's styles, and brings the entries to the key's scale."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from quizgen.answers.base import Reading, Readings
from quizgen.answers.grammar import Entry, Style, parse, read_numeral
from quizgen.answers.labels import Bare, without_work
from quizgen.answers.number import NumberField
from quizgen.answers.text import Unreadable, folded, refuse_spreadsheet_error, searchable, tidy
from quizgen.answers.vocabulary import FACTORS, PERCENT, PERCENT_WORD, WORD, factor_in
from quizgen.core.exact import ONE, DecimalMark, Fraction

MAX_LENGTH = 400  # characters, and 30 more for each entry

_PLAIN = re.compile(r"-?(?:0|[1-9]\d{0,8})(?:\.(?:\d{1,2}|\d{4,9}))?")  # one reading, whatever the decimal mark
_REMARK = re.compile(
    r"[ (]+(?:(?:rounded )?(?:to )?\d ?(?:d\.?p|s\.?f|decimals?(?: places?)?|sig figs?)|i think|i guess)\W*$"
)
_LIST_AS_DATE = re.compile(r"\d\d?[, ]+\d\d?[, ]+(?:19|20)\d\d")


def read_numbers(text: str, field: NumberField, decimal: DecimalMark, question: Callable[[], str] = str) -> Readings:
    """`text` is tidy. `question` gives the wording that the student saw, on the few occasions that it matters."""
    plain = text.split(", ")
    if len(plain) == len(field.key) and all(map(_PLAIN.fullmatch, plain)):
        bare, parses = Bare(text), [[_plain_entry(numeral) for numeral in plain]]
    else:
        refuse_spreadsheet_error(text)
        text = re.sub("   +", "  ", text)
        if len(text) > MAX_LENGTH + 30 * len(field.key):
            raise Unreadable("too long for a number and its work")
        bare = without_work(_without_remarks(text, field.unit))
        parses = _parses(bare.text, field, decimal)
    entries, *others = parses
    for entry in entries:
        if entry.fraction and _is_copied(entry.fraction, searchable(question())):
            raise Unreadable("the fraction is copied from the question")
    meant = _scaled(entries, field)
    possible = [reading for other in others for reading in _scaled(other, field)]
    return Readings(meant, (*possible, *_rescaled(entries, field, question)), _doubt(text, bare, meant[0], field))


@lru_cache(maxsize=16384)
def _plain_entry(numeral: str) -> Entry:
    value = read_numeral(numeral.removeprefix("-"), ".")
    return Entry(-value if numeral[0] == "-" else value, None, "", False, "")


def _without_remarks(text: str, unit: str) -> str:
    """In lower case, without "(2 d.p.)" or the field's own unit, whatever words that has."""
    if unit.lower() != "m":
        text = re.sub(r"(?<=\d)M\b(?!/)", " million", text)
    text = _REMARK.sub("", folded(text))
    if text[0:1] + text[-1:] == "<>":
        text = text[1:-1]
    if unit and (echo := _unit(unit)[0]):
        text = re.sub(rf"(?<=\d) *{re.escape(echo)}(?=\W*$|[,;] )", "", text)
    return PERCENT_WORD.sub("%", text)


@lru_cache(maxsize=256)
def _unit(unit: str) -> tuple[str, frozenset[str], Fraction]:
    """As it would be typed back, its words, and what one of it is worth."""
    text = folded(tidy(unit))
    factor = factor_in(text)
    # Where the unit is only "k" or "%", the grammar reads it, and so knows that the scale was stated.
    return "" if text in FACTORS else text, frozenset(WORD.findall(text)), factor or ONE


def _parses(text: str, field: NumberField, decimal: DecimalMark) -> list[list[Entry]]:
    """The distinct parses that have the key's length, the likeliest first; or else one of another length."""
    fitting: list[list[Entry]] = []
    misfit: list[Entry] | None = None
    failure = None
    for spelling, style in _styles(text, field, decimal):
        try:
            entries = parse(spelling, style, _unit(field.unit)[1])
        except Unreadable as error:
            failure = failure or error
            continue
        if len(entries) == len(field.key) and entries not in fitting:
            fitting.append(entries)
        if spelling == text:
            misfit = misfit or entries
    if fitting:
        return fitting
    if misfit and len(field.key) > 1:
        return [misfit]
    raise Unreadable("several numbers in one box") if misfit or not failure else failure


def _styles(text: str, field: NumberField, decimal: DecimalMark) -> Iterator[tuple[str, Style]]:
    """Only those that can differ on this text."""
    marks = (".", ",") if decimal == "point" else (",", ".")
    marks = marks if re.search(r"\d[.,]\d{3}(?!\d)", text) else marks[:1]  # type: ignore[assignment]
    spellings, commas = [text], [False]
    if len(field.key) > 1:
        if re.search(r"\d,[\d.]", text):
            commas = [True, False] if decimal == "point" else [False, True]
        if " / " in text or text[:1] == text[-1:] == "|":  # between or around rows
            spellings.append(text.replace(" / ", "; ").strip("|"))
        if re.fullmatch(r"\W*\d+(?: ?[x×] ?\d+)+\W*", text):  # a shape
            spellings.append(re.sub("[x×]", ";", text))
        if re.fullmatch(r"[01\s,;()\[\]]+", text) and set(field.key) <= {0, 1}:  # one-hot, run together
            spellings.append(re.sub(r"(?<=\d)(?=\d)", ";", text))
    spaces = [False, True] if re.search(r"\d +\d", text) else [False]
    for spelling in spellings:
        for spaces_join in spaces:
            for commas_part in commas:
                for mark in marks:
                    yield spelling, Style(mark, commas_part, spaces_join)


def _scaled(entries: list[Entry], field: NumberField) -> tuple[Reading, ...]:
    """An entry that states no scale may be in the field's (82, 16.96 thousand) or in none (0.82, 16960)."""
    worth = _unit(field.unit)[2]
    asked = PERCENT if field.percent else worth
    if asked == 1:
        return (_reading(entries, ONE, ONE),)
    stored = ONE if field.percent else worth
    largest = max(abs(entry.value) for entry in entries)
    is_whole = largest <= 1 if asked < 1 else largest**2 > max(*map(abs, field.key), ONE) ** 2 * asked
    scales = (ONE, asked) if is_whole else (asked, ONE)
    return tuple(dict.fromkeys(_reading(entries, scale, stored) for scale in scales))


def _reading(entries: list[Entry], unstated: Fraction, stored: Fraction) -> Reading:
    values = []
    for entry in entries:
        factor = entry.factor or (FACTORS["million"] if _is_millions(entry, stored) else unstated)
        scale = ONE if factor is stored else factor / stored
        values.append(entry.value if scale is ONE else entry.value * scale)
    return Reading(tuple(values))


def _is_millions(entry: Entry, stored: Fraction) -> bool:
    return entry.nouns == "m" and (entry.money or stored > 1)


def _rescaled(entries: list[Entry], field: NumberField, question: Callable[[], str]) -> Iterator[Reading]:
    """What the entries mean if "m" is million, or if the wording sets a scale that the field does not."""
    if any(entry.nouns.split()[:1] == ["m"] for entry in entries):
        yield _reading(entries, FACTORS["million"], _unit(field.unit)[2])
    if field.percent or _unit(field.unit)[2] != 1:
        return
    if any(entry.factor or entry.value > 999 for entry in entries) and (worth := factor_in(searchable(question()))):
        yield _reading(entries, ONE, worth)


def _is_copied(fraction: str, question: str) -> bool:
    top, bottom = fraction.split("/")
    written = rf"(?<![\d.]){top} *(?:[/÷]|divided by|\\div) *{bottom}(?!\.?\d)|frac *\{{?{top}\}}? *\{{?{bottom}(?!\d)"
    return bool(re.search(written, question))


def _doubt(typed: str, bare: Bare, reading: Reading, field: NumberField) -> str:
    """Signs that an answer which reads as wrong was not meant that way."""
    text = bare.text
    if text.endswith("..") or re.search(r"\d[\u0304\u0305\u0307]", typed):  # a bar or a dot over a digit that recurs
        return "the digits trail off"
    if re.search(r":-|^- .*\n- ", typed):
        return "a dash may or may not be a minus sign"
    if len(field.key) == 1:
        return ""
    if len(reading.values) != len(field.key):
        if bare.steps > 1 or reading.values[::2] == tuple(range(1, len(field.key) + 1)):
            return "the work or the numbering cannot be told from the answer"
        if re.sub(r"[^\d-]", "", text) == re.sub(r"[^\d-]", "", field.key_text()):
            return "the right digits, but not parted as the key is"
    elif bare.has_names and field.accepts(_in_key_order(reading, field)):
        return "the labels may give another order"
    elif _LIST_AS_DATE.fullmatch(text) and abs(field.key[-1]) < 100:
        return "a spreadsheet may have made a date of it"
    return ""


def _in_key_order(reading: Reading, field: NumberField) -> tuple[Fraction, ...]:
    ranks = sorted(range(len(field.key)), key=field.key.__getitem__)
    return tuple(value for _, value in sorted(zip(ranks, sorted(reading.values), strict=True)))
