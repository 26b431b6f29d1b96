"""Checks what the instructor asks for and makes it a ruling; puts a ruling into words."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time

from msgspec.structs import replace

from quizgen.answers import ChoiceField, Field, OpenField, with_key
from quizgen.core.errors import QuizgenError, suggest
from quizgen.core.exact import ONE, ZERO, Fraction, rounded, short_text
from quizgen.files.people import tidy
from quizgen.folder.keys import same_question
from quizgen.folder.ledger import Ledger, Ruling
from quizgen.grading.identity import Identifier
from quizgen.grading.scoring import Scorer, full_key
from quizgen.record import Item, Record, Student
from quizgen.responses.timestamps import read_stamp


def share_of(points: str, most: Fraction) -> Fraction:
    """`0.5`, `0,5`, `1/2` or `50%` as a share of `most` points."""
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)(?=[¼½¾⅓⅔])", " ", points)).replace("⁄", "/").replace(",", ".")
    number = r"(\d{1,6}\.?\d{0,17}|\.\d{1,17})"
    match = re.fullmatch(rf"\+?(?:(\d{{1,4}}) (?=\d+/))?{number}(?:/([1-9]\d{{0,4}}))? ?(%|pts?|points?)?", tidy(text))
    if match:
        if "/" in points and not match[1] and match[3] and int(match[3]) == most != 1:
            raise QuizgenError(
                f"{points[:40]!r} could be {match[2]} out of {match[3]}, or a fraction. Write one number, like 0.5."
            )
        value = int(match[1] or 0) + Fraction(match[2]) / int(match[3] or 1)
        value = value * most / 100 if match[4] == "%" else value
        if value == rounded(most, 2) and value:  # full marks as they are printed: 0.67 of 2/3
            return ONE
        if value <= most:
            return value / most if most else ZERO
    raise QuizgenError(f"{points[:40]!r} is not a number of points from 0 to {short_text(most)}. Write it like 0.5.")


def fields_named(name: str, record: Record) -> tuple[str, ...]:
    """`Q3a` is one field, and `Q3` all of that question's."""
    known = {f"Q{question.number}": question.fields for question in record.questions}
    known |= {field: (field,) for question in record.questions for field in question.fields}
    if found := known.get("Q" + name.strip().lower().removeprefix("q")):
        return found
    raise QuizgenError(f"this quiz has no question {name!r}. {suggest(name, known)}")


def one_field(name: str, record: Record) -> str:
    fields = fields_named(name, record)
    if len(fields) > 1:
        raise QuizgenError(f"{name} has several parts. Name one of them: {', '.join(fields)}.")
    return fields[0]


def code_named(typed: str, identifier: Identifier) -> str:
    if typed and not identifier.known_code(typed):
        raise QuizgenError(f"{typed!r} is not a code of this quiz. The codes are in instructor/key.csv.")
    return identifier.known_code(typed)


def about(student: Student, ruling: Ruling) -> Ruling:
    return replace(ruling, student=student.key, who=student.name or student.label)


def key_ruling(ruling: Ruling, name: str, scorer: Scorer, record: Record, points: str | None) -> Ruling:
    """A `key` or `accept` ruling, completed. Without a code, every version must ask the same question."""
    field_id = one_field(name, record)
    codes = [ruling.code] if ruling.code else (version.code for version in record.versions)
    asking = ((c, item, f) for c in codes for item in scorer.items(c) for f in item.fields if f.id == field_id)
    first: tuple[str, Item, Field] | None = next(asking, None)
    if first is None:
        raise QuizgenError(f"version {ruling.code} does not ask {field_id}. Name a version that does.")
    code, item, field = first
    answer = _spelt_out(field, ruling, record)
    for _, other_item, other in asking:
        if same_question(other_item) != same_question(item):
            raise QuizgenError(f"{field_id} is not the same in every version. Say which with --code or --student.")
        if _spelt_out(other, ruling, record) != answer:
            raise QuizgenError(f"{field_id}'s options are in another order in each version. Give the option's text.")
    share = None if points is None else share_of(points, record.question(item).field_points)
    return replace(ruling, fields=(field_id,), code=code, answer=answer, share=share)


def _spelt_out(field: Field, ruling: Ruling, record: Record) -> str:
    """The answer with an option's text in place of its letter. Raises if it cannot be a key."""
    if not ruling.answer.strip():
        raise QuizgenError(f"no answer is given for {field.id}. Write it after the sign, as in {field.id}=16.")
    if ruling.kind == "key" or isinstance(field, ChoiceField):
        keyed = with_key(field, ruling.answer, record.settings.decimal)
        return full_key(keyed, record) if isinstance(field, ChoiceField) else ruling.answer.strip()
    if isinstance(field, OpenField):
        raise QuizgenError(f"{field.id} is an open question. Give its points in results/review.csv.")
    return ruling.answer.strip()


def deadline(when: str | date) -> datetime:
    """A day alone means the end of that day."""
    if isinstance(when, datetime):
        return when
    with suppress(ValueError):
        return datetime.combine(when if isinstance(when, date) else date.fromisoformat(when.strip()), time(23, 59, 59))
    stamp = read_stamp(str(when))
    readings = {moment for moment in stamp if moment}
    if len(readings) != 1:
        raise QuizgenError(f'{when!r} is not one clear date. Write it as 2027-03-05 or "2027-03-05 18:00".')
    moment = readings.pop()
    return moment if ":" in str(when) else moment.replace(hour=23, minute=59, second=59)


def row_ruling(
    id_: str, identifier: Identifier, *, student: str = "", code: str = "", count: bool = False, ignore: bool = False
) -> Ruling:
    ruling = Ruling("ignore" if ignore else "count" if count else "assign", item=id_, code=code_named(code, identifier))
    return about(identifier.named(student), ruling) if student else ruling


def undo(number: int, ledger: Ledger) -> None:
    if not 1 <= number <= len(ledger.rulings) or ledger.rulings[number - 1].undone:
        raise QuizgenError(f"there is no ruling {number} in force. See the numbers with --list.")
    ledger.rulings[number - 1] = replace(ledger.rulings[number - 1], undone=True)


def describe(number: int, ruling: Ruling) -> str:
    fields, who, share = ", ".join(ruling.fields), ruling.who, ruling.share
    worth = "" if share is None else f"{short_text(share * 100)}% of the points"
    version = f" as version {ruling.code}" if ruling.code else ""
    words = {
        "key": f"The key of {fields} is {ruling.answer} in {ruling.code} and all versions that ask the same",
        "accept": f"{fields} accepts {ruling.answer}{worth and ' for '}{worth}",
        "drop": f"Dropped {fields}",
        "give": f"Everyone gets the points of {fields}",
        "score": f"{who} gets {f'{worth} of {fields}' if fields else short_text(ruling.points or ZERO)}",
        "extend": f"{who} has until {ruling.until}",
        "excuse": f"{who} is excused",
        "answer": f"{fields}: {ruling.answer[:40]!r} {f'gets {worth}' if worth else 'has a note'}",
        "count": f"{ruling.item} counts{who and ' for '}{who}{version}",
        "assign": f"{ruling.item} {f'is from {who}' if who else 'is graded' if version else 'has a note'}{version}",
        "ignore": f"{ruling.item} is left out",
        "floor": f"Scores kept from falling: {len(ruling.floors)}",
    }[ruling.kind]
    note = f" ({ruling.note})" if ruling.note else ""
    return f"Ruling {number}, {ruling.made}{', undone' * ruling.undone}: {words}{note}."
