"""What the instructor can decide. Each kind is stored under its tag, and says itself in words."""

from datetime import date, datetime
from typing import TypeAlias

from msgspec import Struct, field

from quizgen.core.exact import ONE, Fraction, short_text


class _Ruling(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="kind"):
    made: date = field(default_factory=date.today)
    note: str = ""  # students see it
    undone: bool = False


class _OnKey(_Ruling, frozen=True, kw_only=True):
    field: str
    code: str  # a version that has the question; the ruling holds for all that ask the same
    answer: str


class NewKey(_OnKey, frozen=True, kw_only=True, tag="key"):
    def __str__(self) -> str:
        return f"The key of {self.field} is {self.answer} in {self.code} and all versions that ask the same"


class Accept(_OnKey, frozen=True, kw_only=True, tag="accept"):
    share: Fraction = ONE

    def __str__(self) -> str:
        return f"{self.field} accepts {self.answer}" + ("" if self.share == 1 else f" for {_worth(self.share)}")


class _Waiver(_Ruling, frozen=True, kw_only=True):
    fields: tuple[str, ...]
    issue: int = 0  # whose fields they are


class Drop(_Waiver, frozen=True, kw_only=True, tag="drop"):
    def __str__(self) -> str:
        return f"Dropped {', '.join(self.fields)}"


class Give(_Waiver, frozen=True, kw_only=True, tag="give"):
    def __str__(self) -> str:
        return f"Everyone gets the points of {', '.join(self.fields)}"


class _OnStudent(_Ruling, frozen=True, kw_only=True):
    student: str  # a student's key
    who: str  # that student, for people to read


class Total(_OnStudent, frozen=True, kw_only=True, tag="total"):
    """A score set by hand. Where full marks change later, it keeps its percentage."""

    points: Fraction
    out_of: Fraction

    def __str__(self) -> str:
        return f"{self.who} gets {short_text(self.points)} of {short_text(self.out_of)}"


class FieldPoints(_OnStudent, frozen=True, kw_only=True, tag="points"):
    """Points set by hand for one answer. Another answer that the student sends later is marked as usual."""

    field: str
    share: Fraction
    code: str = ""  # with `answer`, what she saw; empty in a ruling from format 1, which holds for any answer
    answer: str = ""
    is_rise: bool = False  # so it leaves alone a score that was kept from falling

    def __str__(self) -> str:
        return f"{self.who} gets {_worth(self.share)} of {self.field}"


class Extension(_OnStudent, frozen=True, kw_only=True, tag="extend"):
    until: datetime

    def __str__(self) -> str:
        return f"{self.who} has until {self.until}"


class Excuse(_OnStudent, frozen=True, kw_only=True, tag="excuse"):
    def __str__(self) -> str:
        return f"{self.who} is excused"


class Reviewed(Struct, frozen=True, omit_defaults=True):
    """The answers behind one line of review.csv."""

    field: str
    key: str
    answer: str  # one of them, as typed
    groups: tuple[str, ...] = ()  # each is all that mean the same in the same situation, those yet to come included
    # What each student typed in that question, as a digest. By this a ruling outlives a change in how it is read.
    shown: dict[str, str] = {}


class AnswerPoints(_Ruling, frozen=True, kw_only=True, tag="answer"):
    item: str  # its ID in review.csv
    reviewed: Reviewed
    share: Fraction | None = None  # None for a note alone

    def __str__(self) -> str:
        decision = "has a note" if self.share is None else f"gets {_worth(self.share)}"
        return f"{self.reviewed.field}: {self.reviewed.answer[:40]!r} {decision}"


class _OnRow(_Ruling, frozen=True, kw_only=True):
    item: str  # its ID in rows.csv
    student: str = ""
    who: str = ""
    code: str = ""  # the version to grade it against

    @property
    def _version(self) -> str:
        return f" as version {self.code}" if self.code else ""


class CountRow(_OnRow, frozen=True, kw_only=True, tag="count"):
    def __str__(self) -> str:
        return f"{self.item} counts" + (f" for {self.who}" if self.who else "") + self._version


class AssignRow(_OnRow, frozen=True, kw_only=True, tag="assign"):
    """Says whose a row is, or which version it answers. With neither, it is only a note."""

    def __str__(self) -> str:
        if self.who:
            return f"{self.item} is from {self.who}{self._version}"
        return f"{self.item} is graded{self._version}" if self.code else f"{self.item} has a note"


class IgnoreRow(_OnRow, frozen=True, kw_only=True, tag="ignore"):
    def __str__(self) -> str:
        return f"{self.item} is left out"


class Floor(_Ruling, frozen=True, kw_only=True, tag="floor"):
    floors: dict[str, Fraction]  # the least share of full marks, by "student row"

    def __str__(self) -> str:
        return f"Scores kept from falling: {len(self.floors)}"


Waiver: TypeAlias = Drop | Give
PersonalRuling: TypeAlias = Total | FieldPoints | Extension | Excuse
RowRuling: TypeAlias = CountRow | AssignRow | IgnoreRow
Ruling: TypeAlias = NewKey | Accept | Waiver | PersonalRuling | AnswerPoints | RowRuling | Floor


def describe(number: int, ruling: Ruling) -> str:
    state = ", undone" if ruling.undone else ""
    note = f" ({ruling.note.rstrip('.')})" if ruling.note else ""
    return f"Ruling {number}, {ruling.made}{state}: {ruling}{note}."


def _worth(share: Fraction) -> str:
    return f"{short_text(share * 100)}% of the points"
