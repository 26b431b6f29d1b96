"""The judgement of one answer."""

from typing import Literal, TypeAlias

from msgspec import Struct

from quizgen.core.exact import Fraction

Verdict: TypeAlias = Literal["correct", "carried", "rounding", "partial", "wrong", "blank", "review"]


class Mark(Struct, frozen=True, gc=False):
    """The judgement of one typed answer, before points and rulings."""

    verdict: Verdict
    share: Fraction  # of the field's points, by the scoring policy
    mistake: str = ""
    reading: str = ""  # the answer as understood, in one spelling, so that like answers group
    reason: str = ""  # why it is in doubt
