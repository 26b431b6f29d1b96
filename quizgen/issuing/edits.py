"""Compares an edited quiz with what was issued: wording may change, numbers, keys and fields may not."""

from msgspec.structs import replace

from quizgen.core.errors import QuizgenError
from quizgen.core.schema import plain
from quizgen.issuing.items import refusal
from quizgen.record import Question, Record, Source
from quizgen.registry import Registry


def questions_to_reword(issued: Record, edited: Record, registry: Registry) -> frozenset[int]:
    """The numbers of the questions whose wording changed. Any deeper change is refused."""
    if issued.settings.decimal != edited.settings.decimal:
        raise refusal("'decimal' is not as issued")
    for old, new in zip(issued.questions, edited.questions, strict=False):
        if changed := _deep_change(old, new, registry):
            raise refusal(f"question {old.number} ({old.title}) is not as issued: its {changed} changed")
    counts = len(issued.questions), len(edited.questions)
    if counts[0] != counts[1]:
        raise refusal(f"question {min(counts) + 1} was {'added' if counts[0] < counts[1] else 'removed'}")
    has_new_templates = issued.templates != edited.templates
    pairs = zip(issued.questions, edited.questions, strict=True)
    return frozenset(old.number for old, new in pairs if has_new_templates or old.sources != new.sources)


def carried_over(issued: Record, edited: Record, registry: Registry) -> Record:
    """The edited quiz, with whatever its types keep from the issued one."""

    def source(old: Source, new: Source) -> Source:
        if old == new:
            return new
        problem = registry[new.type]
        return replace(new, options=plain(problem.carry_over(old.task(problem).options, new.task(problem).options)))

    pairs = zip(issued.questions, edited.questions, strict=True)
    questions = [replace(new, sources=tuple(map(source, old.sources, new.sources))) for old, new in pairs]
    return replace(edited, questions=tuple(questions))


def _deep_change(old: Question, new: Question, registry: Registry) -> str:
    if (old.pool_start, len(old.sources)) != (new.pool_start, len(new.sources)):
        return "pool"
    for before, after in zip(old.sources, new.sources, strict=True):
        if before.type != after.type:
            return "'type'"
        try:
            was, now = before.fixed(registry[before.type]), after.fixed(registry[after.type])
        except QuizgenError:  # the type no longer takes the options that were issued
            return "options"
        if changed := [name for name in now if was.get(name) != now[name]]:
            return f"'{changed[0]}'"
    return "parts" if old.fields != new.fields else ""
