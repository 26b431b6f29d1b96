"""`quizgen list`"""

import inspect
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, TypedDict, get_args, get_origin

import msgspec

from quizgen.core.schema import to_json
from quizgen.files.packaged import shipped_quizzes
from quizgen.problems.concepts._banks import shipped_banks
from quizgen.registry import Registry, topic_of
from quizgen.solver.problem import DIFFICULTIES, AnyProblem

_DRAWS_TO_MEET_EVERY_MISTAKE = 12


class Catalogue(TypedDict):
    types: list[dict[str, Any]]
    banks: list[dict[str, Any]]
    quizzes: list[dict[str, Any]]


class Key(TypedDict):
    name: str
    required: bool
    default: Any
    choices: list[Any]
    note: str


class Description(TypedDict):
    name: str
    title: str
    topic: str
    summary: str
    options: list[Key]
    given: list[Key]
    parts: dict[str, list[str]]  # by difficulty; empty where the instructor writes the question
    mistakes: dict[str, str]  # their feedback


def catalogue(word: str = "", *, plugins: Iterable[str | Path] = ()) -> Catalogue:
    """The problem types, concept banks and shipped quizzes whose entries mention `word`."""
    registry = Registry(plugins)
    quizzes = {name: tomllib.loads(path.read_text(encoding="utf-8")) for name, path in shipped_quizzes().items()}

    def matching(entries: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
        return [entry for entry in entries if any(word.casefold() in str(text).casefold() for text in entry.values())]

    return Catalogue(
        types=matching(_heading(registry[name]) for name in registry.names()),
        banks=matching(bank._asdict() for bank in shipped_banks()),
        quizzes=matching({"name": name, "title": quiz["title"]} for name, quiz in quizzes.items()),
    )


def describe(name: str, *, plugins: Iterable[str | Path] = ()) -> Description:
    """One problem type: its options, the keys of its `given`, its parts and its mistakes."""
    from quizgen.core.rng import Rng
    from quizgen.presenting.wording import template_of
    from quizgen.solver.draws import draw
    from quizgen.solver.solution import Task

    problem = Registry(plugins)[name]
    options = [key for key in _keys(problem.options_type) if key["name"] not in problem.filled_in]
    sentences = getattr(template_of(problem), "feedback", {})  # leaves out those that belong to one question
    parts: dict[str, list[str]] = {}
    mistakes: dict[str, str] = {}
    for difficulty in () if any(option["required"] for option in options) else DIFFICULTIES:
        task = Task(problem, problem.options_type(difficulty=difficulty))
        for seed in range(_DRAWS_TO_MEET_EVERY_MISTAKE):
            solved = draw(task, Rng(seed))
            parts[difficulty] = [field.part for field in solved.fields]
            mistakes |= {mistake: str(sentences[mistake]) for mistake in solved.mistakes if mistake in sentences}
    return Description(
        name=problem.name,
        title=problem.title,
        topic=topic_of(problem),
        summary=_heading(problem)["summary"],
        options=options,
        given=[key for key in _keys(problem.given_type) if key["name"] != "setting"] if parts else [],
        parts=parts,
        mistakes=mistakes,
    )


def _heading(problem: AnyProblem) -> dict[str, Any]:
    summary = (type(problem).__doc__ or "").strip().partition("\n")[0]
    return {"name": problem.name, "title": problem.title, "topic": topic_of(problem), "summary": summary}


def _keys(model: type[msgspec.Struct]) -> list[Key]:
    """A key's note is the comment at the end of its line, so that it is written once."""
    source = "".join(
        inspect.getsource(cls)
        for cls in model.__mro__
        if "__annotations__" in vars(cls) and cls.__module__ != "msgspec"
    )
    notes = dict(re.findall(r"^    (\w+): .*  # (.*)$", source, re.MULTILINE))
    return [
        Key(
            name=field.encode_name,
            required=field.required,
            default=None if field.default is msgspec.NODEFAULT else msgspec.json.decode(to_json(field.default)),
            choices=_choices(field.type),
            note=notes.get(field.name, ""),
        )
        for field in msgspec.structs.fields(model)
    ]


def _choices(kind: Any) -> list[Any]:
    if get_origin(kind) is Literal:
        return list(get_args(kind))
    return [choice for inner in get_args(kind) for choice in _choices(inner)]
