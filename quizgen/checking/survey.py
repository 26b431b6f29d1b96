"""Works out what to draw, shares the draws among the cores, and concludes from what they found."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from quizgen.checking.faults import Batch, Findings, Inspector, describe
from quizgen.checking.guesses import Guess
from quizgen.core.errors import QuizgenError
from quizgen.core.schema import convert
from quizgen.core.workers import Progress, in_parallel
from quizgen.files.packaged import shipped_quizzes
from quizgen.issuing.quiz_file import load_quiz_or_type
from quizgen.record import Record, Source
from quizgen.registry import Registry
from quizgen.solver.problem import DIFFICULTIES, AnyProblem
from quizgen.solver.solution import UNDEFINED
from quizgen.solver.work import Rejected

USUAL_CLASS = 30
_BATCH = 100


@dataclass(frozen=True)
class Fault:
    message: str
    seed: str  # with which `preview` shows it
    command: str  # that `preview` command


@dataclass(frozen=True)
class Checked:
    """One type at one difficulty, or one question of a quiz."""

    name: str
    faults: tuple[Fault, ...]
    draws: int = 0
    versions: int = 0  # distinct ones among the draws
    is_random: bool = True
    is_scarce: bool = False  # there are fewer versions than students
    best_guess: Guess | None = None


@dataclass(frozen=True)
class CheckResult:
    checked: tuple[Checked, ...]
    seed: str
    class_size: int

    @property
    def faults(self) -> tuple[Fault, ...]:
        return tuple(fault for each in self.checked for fault in each.faults)


@dataclass(frozen=True)
class _Subject:
    target: str
    difficulty: str | None  # None for a quiz
    plugins: tuple[str, ...]

    def name(self, number: int = 0, source: Source | None = None) -> str:
        if self.difficulty:
            return f"{self.target} ({self.difficulty})"
        return f"question {number} ({source.type})" if source else self.target

    def fault(self, message: str, seed: str) -> Fault:
        words = ["quizgen", "preview", self.target, "--seed", seed]
        words += ["--difficulty", self.difficulty] if self.difficulty else []
        return Fault(message, seed, shlex.join(words + [word for path in self.plugins for word in ("--plugin", path)]))


def check_all(
    quiz: str | Path | None,
    plugins: tuple[str, ...],
    draws: int,
    seed: str,
    class_size: int | None,
    progress: Progress | None,
) -> CheckResult:
    registry = Registry(plugins)
    loaded = {subject: _load(subject, registry, seed) for subject in _subjects(quiz, registry, plugins)}
    drawable = {subject: record for subject, record in loaded.items() if isinstance(record, Record)}
    records, seeds = list(drawable.values()), [f"{seed}-{number}" for number in range(1, draws + 1)]
    batches = [
        Batch(index, numbers, seeds[start : start + _BATCH])
        for index, record in enumerate(records)
        for numbers in _independent_groups(record)
        for start in range(0, draws, _BATCH)
    ]
    results = in_parallel(Inspector(records, registry), batches, doing="Drawing", progress=progress)
    found: dict[_Subject, defaultdict[tuple[int, int], Findings]] = {each: defaultdict(Findings) for each in drawable}
    totals = list(found.values())
    for batch, result in zip(batches, results, strict=True):
        for place, findings in result.items():
            totals[batch.subject][place].add(findings)
    checked = []
    for subject, record in loaded.items():
        if isinstance(record, Checked):
            checked.append(record)
            continue
        for (number, index), findings in sorted(found[subject].items()):
            source = record.questions[number - 1].sources[index]
            checked.append(_concluded(subject, number, source, registry[source.type], findings, class_size))
    return CheckResult(tuple(checked), seed, class_size or USUAL_CLASS)


def _subjects(quiz: str | Path | None, registry: Registry, plugins: tuple[str, ...]) -> Iterator[_Subject]:
    if quiz is None:
        names = types_that_draw(registry)
    elif Path(quiz).is_file() or str(quiz) in shipped_quizzes() or str(quiz) not in registry:
        yield _Subject(str(quiz), None, plugins)
        return
    elif _draws_unaided(registry[str(quiz)]):
        names = [str(quiz)]
    else:
        raise QuizgenError(f"{quiz}: this type draws nothing without options. Put it in a quiz file and check that.")
    yield from (_Subject(name, difficulty, plugins) for name in names for difficulty in DIFFICULTIES)


def types_that_draw(registry: Registry) -> list[str]:
    """Those that make random questions with no options set."""
    return [name for name in registry.names() if _draws_unaided(registry[name])]


def _draws_unaided(problem: AnyProblem) -> bool:
    try:
        return problem.is_random(convert(problem.prepare({}, Path()), problem.options_type))
    except QuizgenError:
        return False


def _load(subject: _Subject, registry: Registry, seed: str) -> Record | Checked:
    """Loading tries each question once. If that fails it is a fault; a file that cannot be read is bad input."""
    try:
        return load_quiz_or_type(
            subject.target, registry, **({"difficulty": subject.difficulty} if subject.difficulty else {})
        )
    except Exception as error:
        is_in_a_draw = isinstance(error.__cause__, (Rejected, *UNDEFINED))
        if isinstance(error, QuizgenError) and not subject.difficulty and not is_in_a_draw:
            raise
        cause = describe(error).removeprefix(f"{subject.target}: ")
        if subject.difficulty:  # a type is loaded as a quiz of one question
            cause = cause.removeprefix("question 1: ")
        return Checked(subject.name(), (subject.fault(cause, seed),))


def _independent_groups(record: Record) -> list[tuple[int, ...]]:
    """A draw depends on the earlier ones of its type, since no worksheet asks a question twice."""
    groups: list[tuple[set[str], list[int]]] = []
    for question in record.questions:
        types, numbers = {source.type for source in question.sources}, [question.number]
        for group in [group for group in groups if group[0] & types]:
            groups.remove(group)
            types, numbers = types | group[0], numbers + group[1]
        groups.append((types, numbers))
    return [tuple(sorted(numbers)) for _, numbers in groups]


def _concluded(
    subject: _Subject, number: int, source: Source, problem: AnyProblem, findings: Findings, class_size: int | None
) -> Checked:
    tally, options = findings.tally, source.task(problem).options
    faults = [
        subject.fault(
            f"{message.rstrip('.')} (in {times} {'draw' if times == 1 else 'draws'})", findings.seeds[message]
        )
        for message, times in findings.faults.most_common(5)
    ]
    if not tally.draws:
        return Checked(subject.name(number, source), tuple(faults))
    is_random = source.given is None and problem.is_random(options)
    # A mistake of her own need not show in every draw, but it must in some.
    own = source.options.get("mistakes", ()) if tally.draws >= _BATCH or not is_random else ()
    for name in sorted(findings.named - findings.shown):
        if source.parts is None and source.answer_as == "typed" and (name in own or problem.must_show(name, options)):
            faults.append(subject.fault(f"the mistake '{name}' cannot be told from the key", findings.seeds[""]))
    guesses = list(tally.guesses()) if is_random else []
    for guess in guesses:
        if guess.is_too_good:
            faults.append(subject.fault(f"{guess.how} is right {guess.share:.0%} of the time", guess.seed))
    versions = len(tally.versions)
    is_scarce = is_random and tally.has_fewer_versions_than(class_size or USUAL_CLASS)
    if is_scarce and class_size:
        faults.append(
            subject.fault(f"there are only {versions} versions for {class_size} students", findings.seeds[""])
        )
    best = guesses[0] if guesses else None
    return Checked(subject.name(number, source), tuple(faults), tally.draws, versions, is_random, is_scarce, best)
