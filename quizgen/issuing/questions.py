"""Turns the [[question]] entries of a quiz file into numbered questions, trying each one out on the way."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import replace

from quizgen.answers import LETTERS
from quizgen.core.errors import QuizgenError, at, suggest
from quizgen.core.exact import Fraction
from quizgen.core.rng import Rng
from quizgen.core.schema import Model, convert, keys_of, plain, split_keys
from quizgen.issuing.items import solve_source
from quizgen.presenting.markdown import markdown_inline
from quizgen.presenting.wording import word
from quizgen.record import Question, Record, Scoring, Settings, Source
from quizgen.registry import Registry, topic_of
from quizgen.solver.problem import Difficulty

MAX_QUESTIONS = 200
MAX_POINTS = 10_000
MAX_GIVEN_VALUES = 1000


class Defaults(Model, frozen=True):
    """What any question takes, and the top of the quiz can set for all."""

    difficulty: Difficulty = "medium"
    points: Fraction | None = None  # one for each field
    count: Annotated[int, Meta(ge=1, le=MAX_QUESTIONS)] = 1
    places: Annotated[int, Meta(ge=0, le=10)] | None = None
    hint: bool | str = True
    formula: bool = True
    answer_as: Literal["typed", "choice"] = "typed"

    def __post_init__(self) -> None:
        if self.points is not None and not 0 <= self.points <= MAX_POINTS:
            raise ValueError(f"'points' must be from 0 to {MAX_POINTS}")


class Entry(Defaults, frozen=True, kw_only=True):
    type: str
    title: Annotated[str, Meta(max_length=200)] = ""
    topic: Annotated[str, Meta(max_length=200)] = ""
    parts: Annotated[tuple[str, ...], Meta(min_length=1)] | None = None
    given: dict[str, Any] | None = None


class _Pool(Model, frozen=True):
    pool: Annotated[list[dict[str, Any]], Meta(min_length=1, max_length=MAX_QUESTIONS)]
    pick: Annotated[int, Meta(ge=1)] = 1


class OwnFiles(Model, frozen=True):
    """Paths from the quiz's own folder."""

    templates: str = ""
    css: str = ""
    logo: str = ""


def misplaced(key: str) -> str:
    """Where a key belongs, if it is one of the quiz file's. TOML gives each line to the last heading above it."""
    if key in keys_of(Scoring):
        return f"{key!r} belongs under a line that reads [scoring]. Put both at the end of the file."
    if key in (*keys_of(Settings), *keys_of(OwnFiles), *keys_of(Defaults)):
        return f"{key!r} is for the whole quiz. Move it to the top of the file, above every [heading]."
    if key in keys_of(Entry):
        return f"{key!r} belongs to a question. Put a line that reads [[question]] above it."
    return ""


def read_questions(
    entries: Any, defaults: Mapping[str, Any], record: Record, registry: Registry, folder: Path
) -> tuple[Question, ...]:
    if not entries or not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise QuizgenError("there are no questions. Start each one with a line that reads [[question]].")
    reader = _Reader(record, registry, folder)
    questions: list[Question] = []
    for place, entry in enumerate(entries, 1):
        with at(f"question {place}"):
            read = reader.pool if entry.keys() & keys_of(_Pool) else reader.single
            questions.extend(read(entry, defaults, len(questions) + 1))
        if len(questions) > MAX_QUESTIONS:
            raise QuizgenError(f"there are more than {MAX_QUESTIONS} questions. Split the quiz.")
    return tuple(questions)


class _Reader:
    def __init__(self, record: Record, registry: Registry, folder: Path) -> None:
        self._record, self._registry, self._folder = record, registry, folder

    def single(self, data: dict[str, Any], defaults: Mapping[str, Any], first: int) -> Iterator[Question]:
        entry, source, parts = self._source(data, defaults)
        labels = [source.title] if len(parts) == 1 else [f"{source.title}: {_spoken(part)}" for part in parts]
        for number in range(first, first + entry.count):
            yield _question(number, (source,), labels, entry.points)

    def pool(self, data: dict[str, Any], defaults: Mapping[str, Any], first: int) -> Iterator[Question]:
        own, shared = split_keys(data, _Pool)
        pool = convert(own, _Pool)
        if pool.pick > len(pool.pool):
            raise QuizgenError(f"'pick' is {pool.pick} but the pool holds {len(pool.pool)}. Add to it or pick fewer.")
        members = []
        for place, member in enumerate(pool.pool, 1):
            with at(f"pool entry {place}"):
                members.append(self._source(shared | member, defaults))
        entries, sources, parts = zip(*members, strict=True)
        if any(entry.count > 1 for entry in entries):
            raise QuizgenError("a pool takes no 'count'. Say how many to ask with 'pick'.")
        if len({(entry.points, len(names)) for entry, _, names in members}) > 1:
            raise QuizgenError(
                "the pool's questions differ in points or in number of parts, and all versions must match. "
                "Set 'points' beside 'pick', and choose with 'parts' which to ask."
            )
        for number in range(first, first + pool.pick):
            question = _question(number, sources, [""] * len(parts[0]), entries[0].points)
            yield replace(question, labels=(question.title,) * len(parts[0]), pool_start=first)

    def _source(self, data: dict[str, Any], defaults: Mapping[str, Any]) -> tuple[Entry, Source, list[str]]:
        own, options = split_keys(data, Entry)
        entry = convert({**defaults, **own}, Entry)
        problem = self._registry[entry.type]
        known = [*keys_of(Entry), *(key for key in keys_of(problem.options_type) if key not in problem.filled_in)]
        for key in options:
            if key not in known:
                unknown = f"unknown key {key!r} for the type '{entry.type}'. {suggest(key, known)}"
                raise QuizgenError(misplaced(key) or unknown)
        if "draw" in options and "{{" in str(entry.hint):
            raise QuizgenError("'hint' is the same for everyone, so it takes no {{ blank }}. Move that into 'text'.")
        if "decimal" in keys_of(problem.options_type):  # for a type that writes numbers into text itself
            options["decimal"] = self._record.settings.decimal
        options = problem.prepare(options | {"difficulty": entry.difficulty}, self._folder)
        if entry.given is not None and _size(entry.given) > MAX_GIVEN_VALUES:
            raise QuizgenError(f"'given' holds more than {MAX_GIVEN_VALUES} values. Use fewer.")
        with at("'given'"):
            given = None if entry.given is None else plain(convert(entry.given, problem.given_type))
        source = Source(
            type=entry.type,
            options=plain(convert(options, problem.options_type)),
            given=given,
            parts=entry.parts and tuple(sorted({part.replace("-", "_") for part in entry.parts})),
            places=entry.places,
            answer_as=entry.answer_as,
            title=entry.title or problem.title,
            topic=entry.topic or topic_of(problem),
            hint=str(markdown_inline(entry.hint)) if isinstance(entry.hint, str) else entry.hint,
            formula=entry.formula,
        )
        task = source.task(problem)
        solved = solve_source(source, task, Rng("trial"))
        if not 0 < len(solved.fields) <= len(LETTERS):
            raise QuizgenError(f"it has {len(solved.fields)} parts, not 1 to {len(LETTERS)}. Choose some with 'parts'.")
        word(task, solved, self._record.settings.decimal, self._record.templates)
        return entry, source, [field.part for field in solved.fields]


def _question(number: int, sources: tuple[Source, ...], labels: list[str], points: Fraction | None) -> Question:
    ids = [f"Q{number}{letter}" for letter in LETTERS[: len(labels)].lower()] if len(labels) > 1 else [f"Q{number}"]
    return Question(number, sources, tuple(ids), tuple(labels), Fraction(len(ids)) if points is None else points)


def _spoken(part: str) -> str:
    """split1.weighted_sd → split 1 weighted SD"""
    words = re.findall(r"[^\W\d_]+|\d+", part)
    return " ".join(word.upper() if word in ("sd", "mse", "auc") else word for word in words)


def _size(data: Any) -> int:
    if isinstance(data, dict | list):
        return sum(map(_size, data.values() if isinstance(data, dict) else data))
    return 1
