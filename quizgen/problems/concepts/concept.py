from collections.abc import Collection, Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from quizgen.answers import LETTERS, DecimalMark
from quizgen.core.authoring.prose import plain_text
from quizgen.core.errors import QuizgenError, at
from quizgen.core.rng import Rng
from quizgen.core.schema import Model, plain
from quizgen.files.inside import inside
from quizgen.problems.authored._options import require_distinct
from quizgen.problems.concepts._banks import Entry, bank_title, bank_topic, identity_of, read_bank, shipped_bank
from quizgen.solver.problem import DIFFICULTIES, BaseOptions, Problem
from quizgen.solver.work import Work

_MIX = ("medium", "easy", "hard")


class Options(BaseOptions, frozen=True, kw_only=True):
    bank: str = "learning"  # a shipped bank's name, or your own .toml file
    questions: tuple[Entry, ...] = ()  # filled in from your own bank
    spare: tuple[Entry, ...] = ()  # filled in: what your bank has lost since it was issued
    bank_title: str = ""  # filled in from your own bank
    decimal: DecimalMark = "point"  # set at the top of the quiz, not here


class Given(Model, frozen=True):
    """The whole question as it was asked, so that no later edit of its bank can change it."""

    text: str
    options: tuple[str, ...]
    right: int  # the right option's place, counted from 0
    explanation: str = ""

    def __post_init__(self) -> None:
        if not 0 <= self.right < len(self.options) or not 2 <= len(self.options) <= len(LETTERS):
            raise ValueError(f"it needs 2 to {len(LETTERS)} 'options', and 'right' must be the place of one")


class Concept(Problem[Given, Options]):
    """Multiple-choice questions from a bank, shipped or your own. `count` asks several, and repeats none."""

    name = "concept"
    title = "Concept check"
    wording = ("questions", "spare", "bank_title")
    filled_in = ("decimal", *wording)

    def prepare(self, options: dict[str, Any], folder: Path) -> dict[str, Any]:
        bank = options.get("bank")
        if not isinstance(bank, str) or not bank.lower().endswith(".toml"):
            return options
        path = inside(folder, bank)
        with at(bank):
            return options | {"questions": plain(read_bank(path, options["decimal"])), "bank_title": bank_title(path)}

    def carry_over(self, issued: Options, edited: Options) -> Options:
        """A bank that has shrunk must still fill a late student's sheet."""
        before, kept = (*issued.questions, *issued.spare), {entry.text for entry in edited.questions}
        lost = sorted((entry for entry in before if entry not in edited.questions), key=lambda e: e.text in kept)
        return replace(edited, spare=tuple(lost[: max(len(before) - len(edited.questions), 0)]))

    def draw(self, rng: Rng, o: Options) -> Given:
        return self.draw_unused(rng, o, ())

    def draw_unused(self, rng: Rng, o: Options, used: Collection[Hashable]) -> Given:
        bank = o.questions or shipped_bank(o.bank)
        left = _unused(bank, used) or _unused(o.spare, used)
        if not left:
            raise QuizgenError(f"the bank {o.bank!r} has only {len(bank)} questions. Add some, or ask for fewer.")
        # A medium quiz takes the levels in turn, so that every version gets the same mix.
        level = _MIX[(len(bank) - len(left)) % len(_MIX)] if o.difficulty == "medium" else o.difficulty
        gaps = [abs(DIFFICULTIES.index(entry.difficulty) - DIFFICULTIES.index(level)) for entry in left]
        nearest = min(gaps)
        entry = rng.pick([entry for entry, gap in zip(left, gaps, strict=True) if gap == nearest])
        options = rng.shuffled(entry.options)
        return Given(entry.text, options, options.index(entry.options[0]), entry.explanation)

    def identity(self, g: Given) -> Hashable:
        return identity_of(g.text, g.options)

    def solve(self, g: Given, o: Options, work: Work) -> None:
        options = [plain_text(option) for option in g.options]
        require_distinct(options)
        work.choose("answer", options, g.right)


def subject(options: Mapping[str, Any]) -> str:
    """What a concept question is about, from its options as a record stores them."""
    return bank_topic(options.get("bank", Options().bank), options.get("bank_title", ""))


def _unused(entries: Sequence[Entry], used: Collection[Hashable]) -> Sequence[Entry]:
    return [entry for entry in entries if identity_of(entry.text, entry.options) not in used] if used else entries
