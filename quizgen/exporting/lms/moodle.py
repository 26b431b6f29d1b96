"""A record as Moodle XML: a category for each question, holding its versions."""

from base64 import b64encode
from collections.abc import Iterable, Iterator

from quizgen.answers import NumberField
from quizgen.core.errors import QuizgenError
from quizgen.core.exact import ZERO, Fraction, short_text
from quizgen.exporting.lms import cloze
from quizgen.exporting.lms.bank import (
    Spread,
    Variant,
    Wording,
    for_workers,
    issue_id,
    macros,
    pattern,
    variants,
    xml_bytes,
)
from quizgen.exporting.lms.portable import text_as_html
from quizgen.exporting.lms.restating import Answer, Box, restate
from quizgen.presenting.environment import explained
from quizgen.record import Question, Record

_KINDS = {
    "number": "numerical",
    "choice": "multichoice",
    "several": "multichoice",
    "text": "shortanswer",
    "essay": "essay",
}
# The only grades, in percent, that an answer may have outside a cloze question.
_GRADES = "0 5 10 11.11111 12.5 14.28571 16.66667 20 25 30 33.33333 40 50 60 66.66667 70 75 80 83.33333 90 100"
_SHARES = {Fraction(grade) / 100: grade for grade in _GRADES.split()}
_NO_TEXT = "<text></text>"


def moodle(record: Record, *, answers_only: bool, max_bytes: int, spread: Spread = map) -> list[bytes]:
    """Files of at most `max_bytes`, unless one question is larger. Importing them all gives the whole bank."""
    with explained(record.templates):
        bank = _Bank(record)
        entries = bank.answer_boxes() if answers_only else bank.questions(spread)
        return list(_packed(entries, xml_bytes(bank.xml.opening), xml_bytes(bank.xml.closing), max_bytes))


def _packed(entries: Iterable[tuple[bytes, bytes]], opening: bytes, closing: bytes, max_bytes: int) -> Iterator[bytes]:
    """`entries` are questions, each after its category, which every file must name anew."""
    room = max_bytes - len(opening) - len(closing)
    held: list[bytes] = []
    size, current = 0, b""
    for category, question in entries:
        if held and size + len(question) + len(category) * (category != current) > room:
            yield b"".join([opening, *held, closing])
            held, size, current = [], 0, b""
        held.append(question if category == current else category + question)
        size, current = size + len(held[-1]), category
    yield b"".join([opening, *held, closing])


class _Bank:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._wording = Wording(record, "moodle", "@@PLUGINFILE@@")
        self.xml = macros(record, "moodle.xml")
        self._question_xml, self._answer_xml = pattern(self.xml.question), pattern(self.xml.answer)

    def __reduce__(self) -> tuple[type, tuple[Record]]:
        return _Bank, (for_workers(self._record),)

    def questions(self, spread: Spread) -> Iterator[tuple[bytes, bytes]]:
        if instructions := self._record.settings.instructions:
            text = self._rich(self._wording.portable(instructions))
            yield self._category("Instructions"), self._unmarked("description", "Instructions", text, ZERO)
        digits = len(str(len(self._record.questions)))  # Moodle sorts names as text
        for question, found in variants(self._record, self._record.versions, self._question, spread):
            points = f"{short_text(question.points, 4)} point{'s' * (question.points != 1)}"
            category = self._category(f"Q{question.number:0{digits}} {question.title[:150]} ({points})")
            yield from [(category, xml) for xml in found]

    def answer_boxes(self) -> Iterator[tuple[bytes, bytes]]:
        """Essays, since Moodle cannot know whose worksheet an answer is from and must not mark it."""
        category = self._category("Answers from worksheets")
        for place, prompt in enumerate(self._wording.prompts()):
            yield category, self._unmarked("essay", f"{place:03} {prompt.name}", self._rich(prompt.html), prompt.points)

    def _unmarked(self, kind: str, name: str, text: str, points: Fraction) -> bytes:
        xml = self._question_xml(kind, short_text(points, 7))
        return xml_bytes(xml(name=name, text=text, solution=_NO_TEXT, answers=""))

    def _category(self, name: str) -> bytes:
        quiz = f"{self._record.settings.title} ({issue_id(self._record)[:4]})"
        return xml_bytes(self.xml.category("/".join(part.lstrip("/").replace("/", "//") for part in (quiz, name))))

    def _question(self, question: Question, variant: Variant) -> bytes:
        parts = restate(variant.item, self._record.settings, "moodle")
        field, box = parts[0].field, parts[0].boxes[0]
        is_cloze = len(parts) > 1 or len(parts[0].boxes) > 1
        slots = cloze.slots(parts, question.points, self._feedback) if is_cloze else None
        text = self._rich(self._wording.question(variant, parts, slots))
        solution = self._rich(self._wording.solution(variant.item))
        kind = "cloze" if is_cloze else _KINDS[box.kind]
        is_percent = kind == "numerical" and isinstance(field, NumberField) and field.percent
        xml = self._question_xml(kind, short_text(question.points, 7), box.kind == "choice", is_percent)
        answers = "" if is_cloze else "".join(self._answers(kind, box))
        return xml_bytes(xml(name=f"Q{question.number} {variant.code}", text=text, solution=solution, answers=answers))

    def _answers(self, kind: str, box: Box) -> Iterator[str]:
        grades = _ticked_grades(box) if box.kind == "several" else [_grade(answer.share) for answer in box.answers]
        xml = self._answer_xml(kind)
        for grade, answer in zip(grades, box.answers, strict=True):
            feedback = _cdata(self._feedback(answer))
            if box.kind == "number":
                for value, tolerance in cloze.tolerances(answer):
                    yield xml(grade=grade, text=value, tolerance=tolerance, feedback=feedback)
            else:
                text = cloze.without_wildcards(answer.text) if box.kind == "text" else text_as_html(answer.text)
                yield xml(grade=grade, text=_cdata(text), feedback=feedback)

    def _feedback(self, answer: Answer) -> str:
        text = self._wording.text
        is_rough = answer.share and answer.share < 1
        return text_as_html(text.rough if is_rough else text.alternatively.join(answer.feedback))

    def _rich(self, html: str) -> str:
        """The text, and beside it the images that it uses."""
        files = self._wording.portable.take_files().items()
        stored = [self.xml.file.format(name=name, data=b64encode(data).decode()) for name, data in files]
        return f"<text>{_cdata(html)}</text>{''.join(stored)}"


def _grade(share: Fraction) -> str:
    return _SHARES.get(share) or _SHARES[min(_SHARES, key=lambda allowed: abs(allowed - share))]


def _ticked_grades(box: Box) -> list[str]:
    """The right options share 100%, and any wrong one loses it all."""
    count = int(sum((answer.share for answer in box.answers), ZERO))
    if count > 20:
        raise QuizgenError("Moodle cannot share a question among more than 20 right options. Split the question.")
    shares = iter([_grade(Fraction(1, count))] * count if count <= 10 else ["10"] * (20 - count) + ["5"] * count)
    return [next(shares) if answer.share else "-100" for answer in box.answers]


def _cdata(text: str) -> str:
    return f"<![CDATA[{text.replace(']]>', ']]]]><![CDATA[>')}]]>" if text else ""
