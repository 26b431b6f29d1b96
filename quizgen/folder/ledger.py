"""What grading remembers between runs: the files received, the rulings, and the scores last given.

It is one JSON file, so that it changes all at once. Every later release must open it: add keys, never change one.
"""

from datetime import date, datetime
from pathlib import Path
from typing import Literal, TypeAlias

from msgspec import Struct, field

from quizgen.core.exact import ZERO, Fraction
from quizgen.core.schema import to_json
from quizgen.files.stored import load_stored
from quizgen.grading.results import Status
from quizgen.responses.received import DateOrder, Received

LEDGER_FILE = "instructor/grading.json"
RECEIVED = "instructor/received/"
FORMAT = 1

Kind: TypeAlias = Literal[
    "key", "accept", "drop", "give", "score", "extend", "excuse", "answer", "count", "assign", "ignore", "floor"
]


class Ruling(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    made: date = field(default_factory=date.today)
    fields: tuple[str, ...] = ()
    issue: int = 0  # whose fields they are
    code: str = ""  # key, accept: a version that has the question; count, assign: the version to grade against
    student: str = ""  # a student's key
    who: str = ""  # that student, for people to read
    item: str = ""  # an ID from review.csv or rows.csv
    key: str = ""  # answer: the key that it was judged against
    answer: str = ""
    share: Fraction | None = None  # accept, answer, a field's score: of the field's points
    points: Fraction | None = None  # score
    until: datetime | None = None  # extend
    floors: dict[str, Fraction] = field(default_factory=dict)  # the least share of full marks, by "student row"
    note: str = ""
    undone: bool = False


class Asked(Struct, frozen=True, array_like=True, gc=False):
    """What an ID in review.csv stands for: a group of like answers or, without a field, a row."""

    field: str = ""
    key: str = ""
    answer: str = ""
    max_points: Fraction = ZERO


class Standing(Struct, frozen=True, array_like=True, gc=False):
    """A student's result at the last run."""

    status: Status
    score: Fraction | None
    max_score: Fraction
    row: str  # the ID of the row that counted
    batch: int  # the last that had arrived when the student was first graded; 0 before that
    points: str  # for each field: "1/1 0.5/1"


class Change(Struct, frozen=True, array_like=True, gc=False):
    made: date
    student: str
    name: str
    before: str
    after: str
    why: str


class Ledger(Struct, kw_only=True):
    format: int = FORMAT
    batches: int = 0
    columns: dict[str, str] = field(default_factory=dict)  # for files yet to come; so is `dates`
    dates: DateOrder = ""
    gradebook_column: str | None = None
    hide_names: bool = False
    feedback: Literal["html", "pdf"] = "html"
    files: list[Received] = field(default_factory=list)
    rulings: list[Ruling] = field(default_factory=list)  # numbered from 1, and never removed
    review_read: str = ""  # the digest of the last review.csv whose decisions were stored
    asked: dict[str, Asked] = field(default_factory=dict)
    standings: dict[str, Standing] = field(default_factory=dict)  # by student key
    changes: list[Change] = field(default_factory=list)

    def in_force(self, *kinds: Kind) -> list[Ruling]:
        return [ruling for ruling in self.rulings if ruling.kind in kinds and not ruling.undone]

    def decisions(self) -> dict[str, tuple[int, Ruling]]:
        """The latest ruling on each ID, with its number."""
        return {r.item: (number, r) for number, r in enumerate(self.rulings, 1) if r.item and not r.undone}

    def encode(self) -> bytes:
        return to_json(self)


def load_ledger(folder: Path) -> Ledger:
    path = folder / LEDGER_FILE
    return load_stored(path, Ledger, FORMAT, "list of rulings") if path.is_file() else Ledger()
