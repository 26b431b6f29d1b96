"""Which of a student's earlier answers later work may build on, and which look invented."""

from collections.abc import Sequence

from quizgen.answers import ChoiceField, Field, Judged, NumberField, is_uniform
from quizgen.core.exact import ONE, Fraction, Vector
from quizgen.grading.marks.reworking import Answers, Reworker

LARGEST = 10**6  # times the key, or times 1: beyond it a student's number is not handed to a solver


class Basis:
    """The answers before one field."""

    def __init__(self, fields: Sequence[Field], earlier: Sequence[Judged]) -> None:
        self._fields, self._earlier = fields, earlier
        self.differs = False  # from the key, enough to change a later answer
        self.unknown: list[int] = []  # numbers that wait for review, or are too large to work with
        as_typed, in_full = [], []
        slips = [
            each.reading.values
            for field, each in zip(fields, earlier, strict=False)
            if isinstance(field, NumberField) and each.reading is not None and not _was_worked_for(each)
        ]
        for index, (field, answer) in enumerate(zip(fields, earlier, strict=False)):
            verdict = answer.mark.verdict
            if verdict != "correct" and _is_unknown(field, answer):
                self.unknown.append(index)
            elif answer.reading is not None and _carries(field, answer, values := answer.reading.values, slips):
                as_typed.append((index, values))
                if verdict != "carried":
                    in_full.append(
                        (index, field.key if verdict == "correct" and isinstance(field, NumberField) else values)
                    )
                self.differs = self.differs or verdict != "correct" or _is_a_departure(field, values)
        self.as_typed: Answers = tuple(as_typed)
        # A student may also go on with all the calculator's digits, wherever there was no slip.
        self.ways: list[Answers] = [self.as_typed] + [tuple(in_full)] * (in_full != as_typed)

    def without_invented(self, answers: Answers, mistake: str | None, reworker: Reworker) -> Answers:
        """Without the slips that can be nudged, one way or the other, and leave the next field's answer as it is."""
        index = len(self._earlier)

        def can_be_nudged(slip: int) -> bool:
            moved = [tuple([(at, _nudged(old, way) if at == slip else old) for at, old in answers]) for way in (1, -1)]
            return any(
                reworker.outcome(index, each, mistake) == reworker.outcome(index, answers, mistake) for each in moved
            )

        def is_invented(at: int, values: Vector) -> bool:
            field = self._fields[at]
            if not isinstance(field, NumberField) or _was_worked_for(self._earlier[at]):
                return False
            right = sum(low <= value <= high for low, value, high in zip(field.low, values, field.high, strict=True))
            return 2 * right <= len(values) and can_be_nudged(at)  # nobody invents a list that is mostly right

        return tuple([answer for answer in answers if not is_invented(*answer)])

    def rests_on_unknown(self, reworker: Reworker) -> bool:
        index = len(self._earlier)
        return any(
            reworker.outcome(index, ((at, _nudged(reworker.keys[at], way)),)) != reworker.keys[index]
            for at in self.unknown
            for way in (100, -100)
        )


def _was_worked_for(answer: Judged) -> bool:
    return bool(answer.mistakes) or answer.mark.verdict in ("correct", "carried", "rounding")


def _carries(field: Field, answer: Judged, values: Vector, slips: list[Vector]) -> bool:
    if isinstance(field, ChoiceField):
        return len(values) == 1 and not field.calculated
    if not isinstance(field, NumberField) or len(values) != len(field.key):
        return False
    if _was_worked_for(answer):
        return True
    return not (all(value in (0, 1, -1) for value in values) or is_uniform(values) or slips.count(values) > 1)


def _is_unknown(field: Field, answer: Judged) -> bool:
    if not isinstance(field, NumberField):
        return False
    if answer.reading is None:
        return any(map(str.isdecimal, answer.mark.reading))
    if answer.reading.has_holes:
        return True
    largest = max(map(abs, answer.reading.values))
    return bool(largest > LARGEST and largest > LARGEST * max(map(abs, field.key)))


def _is_a_departure(field: Field, values: Vector) -> bool:
    """Whether going on from a right answer could lead outside what the later fields already accept."""
    if not isinstance(field, NumberField):
        return isinstance(field, ChoiceField) and len(field.right) > 1
    return values != field.key and ((field.value_places or 0) < 2 or values != field.as_asked(field.key))


def _nudged(values: Vector, way: int) -> Vector:
    """Entries move by different amounts, since softmax and scaling ignore a common shift. Whole numbers stay whole."""
    step = way * (ONE if all(value.denominator == 1 for value in values) else Fraction(1, 1000))
    return tuple([value + step * (1 + position**2 % 7) for position, value in enumerate(values)])
