"""Reads a quiz file into a record that has questions but no versions yet."""

from collections.abc import Iterator
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from quizgen.core.errors import QuizgenError, at, suggest
from quizgen.core.schema import Model, convert, keys_of, split_keys
from quizgen.files.inside import inside, read_text, read_toml
from quizgen.files.packaged import TEMPLATES
from quizgen.issuing.questions import Defaults, read_questions
from quizgen.issuing.shipped import shipped_quizzes
from quizgen.presenting.markdown import collect_images, image_asset, markdown
from quizgen.record import Record, Settings
from quizgen.registry import Registry


class _Files(Model, frozen=True):
    """Paths from the quiz's own folder."""

    templates: str = ""
    css: str = ""
    logo: str = ""


def find_quiz(quiz: str | Path) -> Path:
    """A file, or else a shipped quiz of that name."""
    if Path(quiz).is_file():
        return Path(quiz)
    shipped = shipped_quizzes()
    if str(quiz) in shipped:
        return shipped[str(quiz)]
    remedy = "Check the path." if Path(quiz).suffix else f"Nor is it a shipped quiz. {suggest(str(quiz), shipped)}"
    raise QuizgenError(f"{quiz}: there is no such quiz file. {remedy}")


def load_quiz(quiz: str | Path, registry: Registry) -> Record:
    path = find_quiz(quiz)
    with at(quiz):
        return read_quiz(read_toml(path), path.parent, registry)


def load_quiz_or_type(name: str | Path, registry: Registry, **options: Any) -> Record:
    """A quiz, or one question of the type of that name. `options` are set on the quiz, as defaults."""
    if not Path(name).is_file() and str(name) not in shipped_quizzes():
        if str(name) in registry:
            data = {"title": registry[str(name)].title, "question": [{"type": str(name)}]}
            with at(name):
                return read_quiz(data | options, Path(), registry)
        if not Path(name).suffix:
            known = [*shipped_quizzes(), *registry.names()]
            raise QuizgenError(f"{name}: there is no such quiz or problem type. {suggest(str(name), known)}")
    path = find_quiz(name)
    with at(name):
        return read_quiz(read_toml(path) | options, path.parent, registry)


def read_quiz(data: dict[str, Any], folder: Path, registry: Registry) -> Record:
    known = [*keys_of(Settings), *keys_of(Defaults), *keys_of(_Files), "question"]
    for key in data:
        if key not in known:
            raise QuizgenError(f"unknown key {key!r}. {suggest(key, known)}")
    if type(data.get("due")) is date:
        data = data | {"due": datetime.combine(data["due"], time(23, 59, 59))}
    settings = convert(split_keys(data, Settings)[0], Settings)
    files = convert(split_keys(data, _Files)[0], _Files)
    assets, logo = {}, ""
    if files.logo:
        name, data_uri = image_asset(files.logo, folder)
        logo, assets[name] = f"asset:{name}", data_uri
    record = Record(
        seed="",
        first_title=settings.title,
        settings=replace(settings, instructions=str(markdown(settings.instructions))),
        questions=(),
        assets=assets,
        templates=_own_templates(inside(folder, files.templates), folder, registry) if files.templates else {},
        css=_own_text(folder, files.css) if files.css else "",
        logo=logo,
    )
    defaults = {"hint": not settings.competition, "formula": not settings.competition} | split_keys(data, Defaults)[0]
    convert(defaults, Defaults)
    questions = read_questions(data.get("question"), defaults, record, registry, folder)
    prepared = [source.options for question in questions for source in question.sources]  # her banks are in these
    return replace(record, questions=questions, assets=assets | collect_images(_texts([data, prepared]), folder))


def _texts(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for value in data.values() if isinstance(data, dict) else data:
            yield from _texts(value)


def _own_text(folder: Path, name: str | Path) -> str:
    path = inside(folder, name)
    with at(name):
        return read_text(path)


def _own_templates(root: Path, folder: Path, registry: Registry) -> dict[str, str]:
    if not root.is_dir():
        raise QuizgenError(f"'templates': there is no folder {root}. Check the path.")
    files = {path.relative_to(root).as_posix(): path for path in sorted(root.rglob("*.*")) if path.is_file()}
    ours = {path.relative_to(TEMPLATES).as_posix() for path in TEMPLATES.rglob("*.*")}
    ours.update(f"problems/{name}.html" for name in registry.names())
    names = [name for name in files if Path(name).suffix in (".html", ".css", ".xml", ".gs", ".js", ".txt")]
    for name in names:
        if name not in ours and not Path(name).name.startswith(("_", ".")):
            remedy = suggest(name, ours)
            raise QuizgenError(f"'templates': {name} replaces none of quizgen's (start helpers with _). {remedy}")
    return {name: _own_text(folder, files[name]) for name in names if not Path(name).name.startswith(".")}
