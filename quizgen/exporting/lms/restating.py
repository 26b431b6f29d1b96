"""Restates a question's fields as boxes that an LMS can mark: a number, a choice, a text or an essay."""

from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Literal, TypeAlias

from msgspec import Struct

from quizgen.answers import ChoiceField, Field, NumberField, OpenField, WordField
from quizgen.core.errors import QuizgenError
from quizgen.core.exact import ONE, ZERO, Fraction, decimal_text, fits, rounded, truncated
from quizgen.exporting.lms.spellings import letter_spellings, number_spellings, word_spellings
from quizgen.record import Item, Settings
from quizgen.record.boxes import are_dropdowns, box_count, is_picked_by_letter, letters_of, part_label

Target: TypeAlias = Literal["moodle", "canvas"]

CANVAS_PLACES = 4  # its numeric box rounds what is typed to these
SPARE_PLACES = 4  # bounds are written this much finer than anyone is asked to answer


class Span(Struct, frozen=True, gc=False):
    """From low to high, in units of the last of `places`."""

    low: int
    high: int
    places: int

    def text(self, units: int, over: int = 1) -> str:
        return decimal_text(Fraction(units, over * 10**self.places), self.places + 1).rstrip("0").rstrip(".")


class Answer(Struct, frozen=True, gc=False):
    """The first of a box's answers that matches counts."""

    text: str
    share: Fraction = ONE
    feedback: tuple[str, ...] = ()  # of each named mistake that gives it; plain text
    span: Span | None = None  # the numbers that match, where the text's own is not the only one


class Box(Struct, frozen=True, gc=False):
    name: str
    kind: Literal["number", "choice", "several", "text", "essay"]
    answers: list[Answer] = []


class Part(Struct, frozen=True, gc=False):
    field: Field
    boxes: list[Box]
    lists_options: bool = False  # the question's text has them, by letter


def restate(item: Item, settings: Settings, target: Target) -> list[Part]:
    """One part for each field. All of them go into one question of the LMS, and so stay on the same numbers."""
    if len(item.fields) > 1 and any(isinstance(field, OpenField) for field in item.fields):
        raise QuizgenError(
            "an LMS cannot hold an open part beside other parts. Make it a question of its own, or use --answers-only."
        )
    as_text = target == "canvas" and needs_blanks(item, settings)
    return [_part(field, item, settings, target, as_text) for field in item.fields]


def needs_blanks(item: Item, settings: Settings) -> bool:
    """Whether Canvas has nothing for this question but blanks that it compares as text."""
    field = item.fields[0]
    if len(item.fields) > 1 or box_count(field) > 1:
        return not are_dropdowns(item.fields)
    if not isinstance(field, NumberField):
        return False
    # Its numeric box reads 0,75 as 75 unless the student's own language is set to match.
    return settings.decimal == "comma" or not fits(field.as_asked(field.key)[0], CANVAS_PLACES)


def _part(field: Field, item: Item, settings: Settings, target: Target, as_text: bool) -> Part:
    if isinstance(field, NumberField):
        names = [field.id] if len(field.key) == 1 else [f"{field.id}_{n + 1}" for n in range(len(field.key))]
        if as_text:
            spelled = [number_spellings(field, index, settings.decimal) for index in range(len(names))]
            return Part(field, [Box(name, "text", [*map(Answer, s)]) for name, s in zip(names, spelled, strict=True)])
        rough_share = settings.scoring.rounding if len(names) == 1 else ZERO
        feedback = _own_mistakes_first(field, item)
        boxes = [Box(name, "number", _numbers(field, n, feedback, rough_share)) for n, name in enumerate(names)]
        return Part(field, boxes)
    if isinstance(field, ChoiceField):
        if as_text:
            return Part(field, [Box(field.id, "text", [*map(Answer, _typed_choices(field))])], lists_options=True)
        # Canvas's report leaves out a menu that was skipped, so each option says which part it answers.
        prefix = part_label(field) + " " if target == "canvas" and len(item.fields) > 1 else ""
        box = Box(field.id, "several" if field.select_all else "choice", [*_options(field, item.feedback, prefix)])
        return Part(field, [box], is_picked_by_letter(field))
    if isinstance(field, WordField):
        return Part(field, [Box(field.id, "text", _words(field, item.feedback))])
    return Part(field, [Box(field.id, "essay")])


def _own_mistakes_first(field: NumberField, item: Item) -> dict[str, str]:
    """Feedback by mistake. One from an earlier part may end up anywhere, so it must not hide one that is made here."""
    earlier = {
        name for other in takewhile(lambda f: f is not field, item.fields) for name in getattr(other, "mistakes", ())
    }
    return {
        name: item.feedback[name] for name in sorted(field.mistakes, key=earlier.__contains__) if name in item.feedback
    }


def _numbers(field: NumberField, index: int, feedback: Mapping[str, str], rough_share: Fraction) -> list[Answer]:
    """What one entry's box accepts, what earns a share as badly rounded, and what the named mistakes give."""
    key, low, high, places = field.key[index], field.low[index], field.high[index], field.value_places
    answers = _written(field, key, low, high, ONE)
    if rough_share and places is not None:
        for near in dict.fromkeys(cut(key, fewer) for fewer in range(places + 1) for cut in (rounded, truncated)):
            if not low <= near <= high and field.is_rough(near, key):
                answers += _written(field, near, near, near, rough_share)
    said: dict[Fraction, tuple[str, ...]] = {}
    for name, sentence in feedback.items():
        if len(values := field.mistakes[name]) == len(field.key) and not low <= values[index] <= high:
            said[values[index]] = (*said.get(values[index], ()), sentence)
    for value, sentences in said.items():
        slack = ZERO if low == high and value.denominator == 1 else field.slack(index, value)
        answers += _written(field, value, value - slack, value + slack, ZERO, sentences)
    # Of answers that are not right, "1" is 1% before it is 100%.
    return answers[:2] + answers[2::2] + answers[3::2] if field.percent else answers


def _written(
    field: NumberField, value: Fraction, low: Fraction, high: Fraction, share: Fraction, feedback: tuple[str, ...] = ()
) -> list[Answer]:
    """Where a percentage is asked, 82 and 0.82 are the same answer. Bounds are rounded inwards."""
    values = (value * 100, value) if field.percent else (value,)
    if low == high:
        return [Answer(decimal_text(each), share, feedback) for each in values]
    asked = 2 if field.places is None else field.places
    unit = 10 ** (asked + 2 * field.percent + SPARE_PLACES)
    least, most = -(-low.numerator * unit // low.denominator), high.numerator * unit // high.denominator
    return [
        Answer(decimal_text(each, places), share, feedback, Span(least, most, places + SPARE_PLACES))
        for each, places in zip(values, (asked, asked + 2), strict=False)
    ]


def _options(field: ChoiceField, feedback: Mapping[str, str], prefix: str) -> Iterator[Answer]:
    texts = letters_of(field) if is_picked_by_letter(field) else field.options
    for index, text in enumerate(texts):
        if index in field.right:
            yield Answer(prefix + text)
        else:
            made = [feedback[name] for name, chosen in field.mistakes.items() if index in chosen and name in feedback]
            yield Answer(prefix + text, ZERO, tuple(made))


def _typed_choices(field: ChoiceField) -> list[str]:
    letters = letters_of(field)
    if field.select_all:
        return letter_spellings([letters[index] for index in sorted(field.right)])
    texts = [
        field.options[index]
        for index in field.right
        if not field.options[index].isalpha() or len(field.options[index]) > 1
    ]
    typed = [letters[index] + ending for index in field.right for ending in ("", ".", ")")]
    return list(dict.fromkeys(typed + texts + [text.replace("−", "-") for text in texts]))


def _words(field: WordField, feedback: Mapping[str, str]) -> list[Answer]:
    wrong = [(word, feedback[name]) for name, words in field.mistakes.items() if name in feedback for word in words]
    right = [Answer(text) for text in word_spellings(field.accepted)]
    return right + [Answer(text, ZERO, (sentence,)) for word, sentence in wrong for text in word_spellings([word])]
