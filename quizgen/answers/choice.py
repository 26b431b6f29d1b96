"""An answer that is one option or several, given by letter, by text, or both."""

import re
from functools import lru_cache
from typing import Self

from msgspec.structs import replace

from quizgen.answers.base import CORRECT, WRONG, BaseField, Credit, Reading, Readings, Shares, Values, Wording
from quizgen.answers.number import NumberField
from quizgen.answers.phrases import is_another_term, is_slip, spelling, tokens, without_opening
from quizgen.answers.text import Unreadable, refuse_spreadsheet_error, tidy
from quizgen.answers.vocabulary import HEDGES
from quizgen.core.exact import DecimalMark, Fraction

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
MAX_PIECES = 60

_NAMED = r"(?:(?:option|choice|letter|answer|ans)\b[ :=]*)?"
_LETTER = re.compile(rf"{_NAMED}[(\[\"']?([a-z])[)\]\"'.:!]*", re.IGNORECASE)
_LETTER_AND_TEXT = re.compile(rf"{_NAMED}[(\[]?([a-z])(?:[)\].:]+| [-=] | )\s*(\S.*)", re.IGNORECASE | re.DOTALL)
_SEPARATOR = re.compile(r"\s*(?:(?:[;,&+/\n]|\band\b)\s*)+|(?<=\b[a-z][ ).]) *(?=\(?[a-z]\b)", re.IGNORECASE)
_LOOK_ALIKES = str.maketrans("АВСЕасеΑΒΕ", "ABCEaceABE")
_SMALL_WORDS = frozenset(["the", "has", "and", "for", "with", "its", "are", "was", "that", "this", "all"])
_DENIALS = HEDGES | {"no", "without", "none"}
_ANY_NUMBER = NumberField(part="", key=(Fraction(0),), low=(), high=())


class ChoiceField(BaseField, kw_only=True, frozen=True, tag="choice"):
    """Options in the order printed. With several `right`, all are needed if `select_all`, and else any one will do."""

    options: tuple[str, ...]  # plain text
    right: tuple[int, ...]
    select_all: bool = False
    markup: tuple[str, ...] = ()  # the options as HTML, where plain text does not do them justice
    calculated: bool = False  # the options are values of a calculation that was asked as a choice
    mistakes: dict[str, tuple[int, ...]] = {}

    def accepts(self, values: Values) -> bool:
        return set(values) == set(self.right) if self.select_all else bool(values) and set(values) <= set(self.right)

    def text(self, values: Values, decimal: DecimalMark = "point") -> str:
        return "; ".join(self.options[index] for index in (values if self.select_all else values[:1]))

    def key_text(self, decimal: DecimalMark = "point") -> str:
        return self.text(self.right)

    def full_key(self, decimal: DecimalMark = "point") -> str:
        """All the right options, and no letters."""
        return self.spelled(Reading(self.right))

    def spelled(self, reading: Reading) -> str:
        return "; ".join(sorted(self.options[index] for index in reading.values))

    def mistake_text(self, name: str, decimal: DecimalMark = "point") -> str:
        """Where the mistake leaves a tie with the key, the student picks the wrong option."""
        return self.text(tuple(sorted(self.mistakes[name], key=self.right.__contains__)))

    def issued_key(self) -> tuple[object, ...]:
        return self.key_text(), self.options

    @property
    def is_calculation(self) -> bool:
        return self.calculated

    def credit(self, reading: Reading, shares: Shares) -> Credit:
        if self.accepts(reading.values):
            return CORRECT
        if self.select_all and set(reading.values) < set(self.right):
            return Credit("partial", shares.partial * len(reading.values) / len(self.right))
        return WRONG

    def gives(self, reading: Reading, target: Values, *, roughly: bool) -> bool:
        chosen = set(reading.values)
        if not self.select_all:
            return chosen <= set(target)
        wrong = set(target) - set(self.right)
        return chosen == set(target) or (roughly and bool(wrong) and wrong <= chosen)

    def _keyed(self, text: str, decimal: DecimalMark) -> Self:
        return replace(self, right=self.read(text, decimal).meant[0].values)

    def read(self, text: str, decimal: DecimalMark, wording: Wording = str) -> Readings:
        text = re.sub(r"\s+", lambda gap: "\n" if "\n" in gap[0] else " ", text)
        options = _Options(self, decimal, wording)
        ways = options.chosen(text, roughly=False) or options.chosen(text, roughly=True)
        if not ways:
            refuse_spreadsheet_error(text)
            raise Unreadable("not one of the options")
        first, *others = [Reading(tuple(sorted(set(way)))) for way in ways]
        is_hedged = len(first.values) > 1 and not self.select_all and not set(first.values).isdisjoint(self.right)
        return Readings((first,), tuple(others), "several options, where one was asked for" if is_hedged else "")


@lru_cache(maxsize=4096)
def _forms(options: tuple[str, ...]) -> tuple[list[str], list[tuple[str, ...]], list[str]]:
    texts = [" ".join(tidy(option).split()) for option in options]
    words = [tokens(text) for text in texts]
    return texts, words, [spelling(each) for each in words]


class _Options:
    def __init__(self, field: ChoiceField, decimal: DecimalMark, question: Wording) -> None:
        self._field, self._decimal, self._question = field, decimal, question
        self._texts, self._words, self._spellings = _forms(field.options)

    def chosen(self, text: str, roughly: bool) -> list[tuple[int, ...]]:
        """The sets of options that the text may name, the likeliest first."""
        pieces = [tidy(piece) for piece in text.split("; ")]
        if text not in self._texts and all(piece in self._texts for piece in pieces):
            return [tuple(map(self._texts.index, pieces)), *self._several(text, roughly)]
        return [(index,) for index in self._named_by(text, roughly)] or self._several(text, roughly)

    def _named_by(self, text: str, roughly: bool) -> list[int]:
        """The one option meant, then any other that could be. An option's own text comes before a letter."""
        found = self._by_text(text) or self._by_text(without_opening(text))
        if letter := _LETTER.fullmatch(text.translate(_LOOK_ALIKES)) or _LETTER.fullmatch(without_opening(text)):
            name = letter[1].upper()
            called = [i for i, option in enumerate(self._texts) if option == name or option.endswith(" " + name)]
            lettered = self._by_letter(name)
            is_bare = len(text) == 1 or text in self._texts
            return list(dict.fromkeys(found + lettered if is_bare and found else lettered + found + called))
        if found:
            return found
        if both := _LETTER_AND_TEXT.fullmatch(text):
            said = self._by_text(both[2]) or (self._roughly(both[2]) if roughly else [])
            if said and said == self._by_letter(both[1].upper()):
                return said
            if said and not re.match("an? ", text, re.IGNORECASE):
                return []
        return self._roughly(without_opening(text)) if roughly else []

    def _several(self, text: str, roughly: bool) -> list[tuple[int, ...]]:
        """The ways to cut the text into options, fewest cuts first. An option may hold separators itself."""
        text = text.strip("[]{} .;,") if text[0] in "[{" else text.rstrip(" ;,")
        if re.fullmatch("[A-Z]+|[a-z]+", text) and len(set(text)) == len(text):
            chosen = [index for letter in text.upper() for index in self._by_letter(letter)]
            is_word = text.islower() and chosen != sorted(chosen)
            return [tuple(chosen)] if len(chosen) == len(text) and not is_word else []
        cuts = [match.span() for match in _SEPARATOR.finditer(text)]
        if len(cuts) > MAX_PIECES + sum(len(_SEPARATOR.findall(option)) for option in self._texts):
            return []
        starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
        longest = max(map(len, self._texts)) + 20
        ways: list[list[tuple[int, ...]]] = [[()]]  # by the number of pieces used
        for last, end in enumerate(ends):
            reached = [
                (*way, index)
                for first in range(last + 1)
                if ways[first] and 0 < end - starts[first] <= longest
                for index in self._named_by(text[starts[first] : end].strip(), roughly)
                for way in ways[first]
            ]
            ways.append(sorted(dict.fromkeys(reached), key=len)[:8])
        return ways[-1]

    def _by_letter(self, letter: str) -> list[int]:
        return [index] if 0 <= (index := LETTERS.find(letter)) < len(self._texts) else []

    def _by_text(self, text: str) -> list[int]:
        text = " ".join(text.split())
        if text in self._texts:
            return [self._texts.index(text)]
        typed = spelling(tokens(text))
        return _only([index for index, option in enumerate(self._spellings) if typed and option == typed])

    def _roughly(self, text: str) -> list[int]:
        """The same number written another way, one slip, or the start of a text that only one option has."""
        typed = tokens(text)
        slips = [index for index, words in enumerate(self._words) if is_slip(typed, words)]
        if slips:
            return [index for index in _only(slips) if not is_another_term(typed, self._words[index], self._question)]
        if any(map(str.isdecimal, text)) and (value := self._value(text)) is not None:
            nouns = {word for word in typed if word.isalpha()}
            return _only(
                [
                    index
                    for index, option in enumerate(self._texts)
                    if nouns <= set(self._words[index])
                    and value in (self._value(option), self._value(option.removesuffix("%")))
                ]
            )
        holders = [index for index, words in enumerate(self._words) if _holds(words, typed)]
        return [index for index in _only(holders) if _is_short_for(typed, self._words[index])]

    def _value(self, text: str) -> tuple[Fraction, ...] | None:
        try:
            return _ANY_NUMBER.read(text, self._decimal).meant[0].values
        except Unreadable:
            return None


def _only(indices: list[int]) -> list[int]:
    return indices if len(indices) == 1 else []


def _holds(option: tuple[str, ...], typed: tuple[str, ...]) -> bool:
    """Whether the typed words stand together in the option. The last may be cut short, unless it is a number."""
    phrase = " " + " ".join(typed) + ("" if typed and typed[-1].isalpha() else " ")
    return phrase in f" {' '.join(option)} "


def _is_short_for(typed: tuple[str, ...], option: tuple[str, ...]) -> bool:
    if not _DENIALS.isdisjoint(set(option) - set(typed)) or (len(typed[-1]) < 3 and typed[-1] not in option):
        return False
    if len(option) > 4:  # a sentence: a word or two of it might have come from anywhere
        return len(typed) >= 3 or typed[0] == option[0] in ("yes", "no", "true", "false")
    return any(word.isalpha() and word not in _SMALL_WORDS and (len(word) > 2 or word == "no") for word in typed)
