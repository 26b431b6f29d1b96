"""What the Moodle and Canvas exports share: which versions stand for each question, and a question's wording."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from html import escape
from typing import Any, NamedTuple, TypeAlias, TypeVar

from msgspec.structs import replace

from quizgen.answers import ChoiceField, Field, NumberField
from quizgen.core.errors import at
from quizgen.core.exact import ZERO, Fraction
from quizgen.core.rng import digest
from quizgen.exporting.lms.portable import Portable
from quizgen.exporting.lms.restating import Part, Target
from quizgen.presenting.environment import environment, explained
from quizgen.record import Item, Question, Record, Version, boxes

T = TypeVar("T")
Spread: TypeAlias = Callable[[Callable[[Version], Any], Sequence[Version]], Iterable[Any]]  # map, on several cores

_SLOT = "<slot>"  # where the templates leave room for a box
_NOT_XML = bytes(set(range(32)) - set(b"\t\n\r"))


class Variant(NamedTuple):
    code: str
    item: Item


class Prompt(NamedTuple):
    """One box of a quiz that only collects answers."""

    name: str
    html: str
    points: Fraction


def variants(
    record: Record, versions: Sequence[Version], write: Callable[[Question, Variant], T], spread: Spread = map
) -> list[tuple[Question, list[T]]]:
    """What `write` makes of each variant, by question.

    An LMS picks for each question on its own. So that nobody gets one twice, each stands under one number only.
    """
    found: dict[int, list[T]] = {}
    owners: dict[Hashable, int] = {}
    for items in spread(partial(_written, for_workers(record), write), versions):
        for number, identity, written in items:
            if owners.setdefault(identity, number) == number or number not in found:
                found.setdefault(number, []).append(written)
    return [(question, found[question.number]) for question in record.questions if question.number in found]


def for_workers(record: Record) -> Record:
    return replace(record, versions=(), students=())


def _written(
    record: Record, write: Callable[[Question, Variant], T], version: Version
) -> list[tuple[int, Hashable, T]]:
    items = []
    for item in version.items():
        question = record.question(item)
        with explained(record.templates), at(f"question {item.number}"):
            items.append((item.number, _identity(question, item), write(question, Variant(version.code, item))))
    return items


def _identity(question: Question, item: Item) -> Hashable:
    if question.pool_start is not None:
        return question.pool_start, item.source
    options = [frozenset(f.options) for f in item.fields if isinstance(f, ChoiceField) and not f.calculated]
    return item.prompt, frozenset(field.ask for field in item.fields), frozenset(options)


def issue_id(record: Record) -> str:
    """Tells this issue from a quiz of the same title, and from its own reissues."""
    return f"{digest(record.seed, record.first_title, len(record.earlier), 'lms'):064x}"[:16]


def macros(record: Record, name: str) -> Any:
    return environment(record.templates).get_template(f"exports/{name}").module


def pattern(macro: Callable[..., str]) -> Callable[..., Callable[..., str]]:
    """Renders a macro once for each set of arguments, to a function that fills in its {words in braces}.

    Rendering a template for each of thousands of questions would take several times as long.
    """
    return cache(lambda *form: str(macro(*form)).format)


def xml_bytes(xml: str) -> bytes:
    """Without the control characters that XML forbids even when escaped."""
    return xml.replace("\ufffe", "").replace("\uffff", "").encode(errors="replace").translate(None, _NOT_XML)


class _Row(NamedTuple):
    """One part of a question, for the template."""

    label: str
    ask: str
    how: str
    listed: tuple[tuple[str, str, str], ...]  # each option's letter, text and HTML
    boxes: int
    columns: int
    is_list: bool  # its box is a list of options, which cannot stand inside a paragraph


class Wording:
    """Words questions for one LMS. The images that they use gather in `portable.files`."""

    def __init__(self, record: Record, target: Target, folder: str) -> None:
        self._record, self._target = record, target
        self.text = macros(record, "lms.html")
        self.portable = Portable(record.assets, folder, self.text.styles[target])
        self._how = cache(lambda *form: " ".join(self.text.how_to_fill(*form).split()))
        self._asking = lru_cache(maxsize=1024)(self._asked)  # it is the same in most versions

    def question(self, variant: Variant, parts: Sequence[Part], slots: Iterable[str] | None) -> str:
        """`slots` is the LMS's own syntax for each box, or None where it puts the one box under the text itself."""
        item = variant.item
        rows = tuple([self._row(part, len(parts) > 1, slots is not None) for part in parts])
        percents = [field.percent for field in item.fields if isinstance(field, NumberField)]
        (first, *rest), files = self._asking(item.formula, item.hint, rows, bool(percents), any(percents))
        self.portable.files |= files
        opening = self.portable(self.text.opening.format(tag=boxes.bank_tag(item.number, variant.code)) + item.prompt)
        return opening + first + "".join([slot + text for slot, text in zip(slots or (), rest, strict=True)])

    def solution(self, item: Item) -> str:
        """The working, then the keys."""
        keys = [self.text.key.format(field=f.id, key=key) for f in item.fields if (key := self._key(f))]
        return self.portable(item.solution + (self.text.keys.format(keys="&emsp;".join(keys)) if keys else ""))

    def prompts(self) -> Iterator[Prompt]:
        """The boxes of a quiz for homework done on paper: the code, then each field."""
        yield Prompt(boxes.CODE_BOX, str(self.text.code_prompt(boxes.worksheet_tag(boxes.CODE_BOX))), ZERO)
        hows: dict[str, set[str]] = {}
        for version in self._record.versions:
            for field in (field for item in version.items() for field in item.fields):
                hows.setdefault(field.id, set()).add(field.how)
        which_quiz = " " + boxes.quiz_tag(self._record.quiz_codes[-1])  # in the first line, which no report cuts off
        for question in self._record.questions:
            for name, label in zip(question.fields, question.labels, strict=True):
                if name in hows:
                    how = min(hows[name]) if len(hows[name]) == 1 else ""
                    html = self.text.field_prompt(boxes.worksheet_tag(name) + which_quiz, label, how)
                    which_quiz = ""
                    yield Prompt(name, self.portable(str(html)), question.field_points)

    def _row(self, part: Part, is_labelled: bool, is_inline: bool) -> _Row:
        field, kind = part.field, part.boxes[0].kind
        how, columns = field.how, 1
        listed: tuple[tuple[str, str, str], ...] = ()
        if isinstance(field, NumberField):
            how = self._how("number", field.shape, field.places, field.percent, field.unit)
            columns = field.shape[-1] if field.shape else 1
        elif isinstance(field, ChoiceField) and part.lists_options:
            listed = tuple(zip(boxes.letters_of(field), field.options, _options_html(field), strict=True))
            how = self._how("letters" if field.select_all else "letter") if kind == "text" else how
        is_list = is_inline and kind in ("choice", "several") and self._target == "moodle"
        label = boxes.part_label(field) if is_labelled else ""
        return _Row(label, field.ask, how, listed, len(part.boxes) * is_inline, columns, is_list)

    def _asked(
        self, formula: str, hint: str, rows: Sequence[_Row], has_numbers: bool, has_percent: bool
    ) -> tuple[list[str], dict[str, bytes]]:
        """The text around the boxes, and the images in it."""
        wants_point = self._target == "moodle" and self._record.settings.decimal == "comma"
        html = self.text.asking({"formula": formula, "hint": hint}, rows, has_numbers, has_percent, wants_point)
        gathered = self.portable.take_files()
        pieces, files = self.portable(str(html)).split(_SLOT), self.portable.take_files()
        self.portable.files = gathered
        return pieces, files

    def _key(self, field: Field) -> str:
        if isinstance(field, ChoiceField):
            options = _options_html(field)
            joint: str = self.text.all_of if field.select_all else self.text.any_of
            return joint.join([options[index] for index in field.right])
        text = field.key_text(self._record.settings.decimal)
        return text.replace("-", "−") if isinstance(field, NumberField) else escape(text)


def _options_html(field: ChoiceField) -> Sequence[str]:
    return field.markup or [escape(option) for option in field.options]
