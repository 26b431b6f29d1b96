"""The issued questions as a JSON bank for other tools. Unlike the record, it names no student and holds no seed."""

from collections.abc import Iterable
from typing import Any

import msgspec

from quizgen.answers import ChoiceField, Field, NumberField, WordField
from quizgen.core.exact import Fraction, decimal_text, places_of
from quizgen.presenting.blocks import plain_text
from quizgen.record import Item, Record

FORMAT = 1


def json_bank(record: Record) -> bytes:
    settings = record.settings
    drawn: dict[int, list[msgspec.Raw]] = {question.number: [] for question in record.questions}
    for version in record.versions:
        for item in version.items():
            drawn[item.number].append(msgspec.Raw(msgspec.json.encode(_version(record, version.code, item))))
    bank = {
        "format": "quizgen-bank",
        "version": FORMAT,
        "title": settings.title,
        "course": settings.course,
        "language": settings.language,
        "decimal": settings.decimal,
        "instructions": settings.instructions,
        "questions": [
            {"number": q.number, "title": q.title, "points": _number(q.points), "versions": drawn[q.number]}
            for q in record.questions
        ],
        "assets": record.assets,
    }
    return msgspec.json.format(msgspec.json.encode(bank), indent=1) + b"\n"


def _version(record: Record, code: str, item: Item) -> dict[str, Any]:
    source, points = record.source(item), _number(record.question(item).field_points)
    return {
        "code": code,
        "type": source.type,
        "title": source.title,
        "topic": source.topic,
        "prompt": item.prompt,
        "prompt_text": plain_text(item.prompt),
        "formula": item.formula,
        "hint": item.hint,
        "solution": item.solution,
        "fields": [
            {
                "id": field.id,
                "points": points,
                "ask": field.ask,
                "how": field.how,
                "answer": field.key_text(record.settings.decimal),
                **_key(field),
                "mistakes": _mistakes(field, item),
            }
            for field in item.fields
        ],
    }


def _key(field: Field) -> dict[str, Any]:
    if isinstance(field, NumberField):
        form = {"shape": field.shape, "places": field.places, "percent": field.percent, "unit": field.unit}
        values = {"key": _numbers(field.key), "low": _numbers(field.low), "high": _numbers(field.high)}
        return {"kind": "number", **form, **values}
    if isinstance(field, ChoiceField):
        options = {"options": field.options, "options_html": field.markup}
        return {"kind": "choice", **options, "key": field.right, "select_all": field.select_all}
    return {"kind": "word", "key": field.accepted} if isinstance(field, WordField) else {"kind": "open", "key": []}


def _mistakes(field: Field, item: Item) -> list[dict[str, Any]]:
    written = _numbers if isinstance(field, NumberField) else list
    return [
        {"name": name, "gives": written(values), "feedback": item.feedback.get(name, "")}
        for name, values in getattr(field, "mistakes", {}).items()
    ]


def _numbers(values: Iterable[Fraction]) -> list[str]:
    return list(map(_number, values))


def _number(value: Fraction) -> str:
    """A string, since JSON's readers would make a float of it: a decimal where one is exact, else a fraction."""
    return str(value) if places_of(value) is None else decimal_text(value)
