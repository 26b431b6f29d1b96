"""Carried credit: an answer that is right given the student's own earlier ones loses nothing more."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from quizgen.core.exact import ONE, ZERO, Fraction, Vector
from quizgen.core.fields import ChoiceField, Field, NumberField
from quizgen.grading.answering import TWO_READINGS, Judged, best, spelled
from quizgen.grading.judging import CORRECT, WRONG, Credit, gives, is_uniform
from quizgen.grading.reading import Reading
from quizgen.grading.results import Mark
from quizgen.grading.reworking import Answers, CannotRework, Reworker
from quizgen.record import Settings

LARGEST = 10**6  # times the key, or 1: beyond it a student's number is not handed to a solver


def carry(
    fields: Sequence[Field], judged: Sequence[Judged], settings: Settings, reworker: Callable[[], Reworker]
) -> tuple[Mark, ...]:
    """The marks of one question's answers, each judged again in the light of those before it."""
    paper = _Working(fields, settings, reworker)
    for answer in judged:
        paper.add(answer)
    return tuple([answer.mark for answer in paper.earlier])


class _Working:
    """One student's answers to one question, up to the field being marked."""

    def __init__(self, fields: Sequence[Field], settings: Settings, reworker: Callable[[], Reworker]) -> None:
        self._fields, self._settings, self._reworker = fields, settings, reworker
        self.earlier: list[Judged] = []
        self._made: dict[str, None] = {}  # named mistakes, in order

    def add(self, answer: Judged) -> None:
        if answer.reading is not None and answer.mark.verdict != "correct" and self.earlier:
            answer = self._in_context(answer)
        if answer.mark.mistake:
            self._made.update(dict.fromkeys((answer.mark.mistake, *answer.mistakes)))
        self.earlier.append(answer)

    def _in_context(self, answer: Judged) -> Judged:
        index = len(self.earlier)
        field = self._fields[index]
        if not isinstance(field, NumberField | ChoiceField):
            return answer
        is_calculated = isinstance(field, ChoiceField) and field.calculated
        if answer.mistakes:
            name = min(answer.mistakes, key=lambda name: (name not in self._made, self._shows_earlier(name)))
            answer = replace(answer, mark=replace(answer.mark, mistake=name))
            if name in self._made and (is_calculated or self._made_throughout(name)):
                exact = not isinstance(field, NumberField) or field.matches(_values(answer), field.mistakes[name])
                earned = CORRECT if exact else Credit("rounding", self._settings.scoring.rounding)
                return self._carried(answer, earned, name) or answer
        if is_calculated:
            return answer
        try:
            return self._reworked(answer, index)
        except CannotRework as cause:
            reason = f"it may follow from an earlier answer, but {cause}"
            return Judged(Mark("review", ZERO, answer.mark.mistake, answer.mark.reading, reason), answer.reading)

    def _shows_earlier(self, mistake: str) -> bool:
        return any(mistake in getattr(field, "mistakes", ()) for field in self._fields[: len(self.earlier)])

    def _made_throughout(self, mistake: str) -> bool:
        return all(
            mistake in answer.mistakes
            if mistake in getattr(field, "mistakes", ())
            else answer.mark.verdict == "correct"
            for field, answer in zip(self._fields, self.earlier, strict=False)
            if answer.reading is not None
        )

    def _reworked(self, answer: Judged, index: int) -> Judged:
        bases = self._bases()
        made = [name for name in answer.mistakes if name in self._made]
        for answers in bases or [()] * bool(made):
            for mistake in (*made, None, *(name for name in self._made if name not in made)):
                if carried := self._following(answer, index, answers, mistake):
                    return carried
        self._require_earlier_answers_known(index)
        if not bases:
            return answer
        if isinstance(self._fields[index], ChoiceField) and self._earned(answer, index, bases[-1], None)[1] is CORRECT:
            return replace(answer, mark=replace(answer.mark, mistake=""), mistakes=())  # the numbers led there
        return answer if answer.mistakes else self._with_new_mistake(answer, index, bases[-1])

    def _bases(self) -> list[Answers]:
        """What the student may have gone on with: right values in full or as typed, and slips as typed."""
        in_full: list[tuple[int, Vector]] = []
        as_typed: list[tuple[int, Vector]] = []
        differs = False
        for index, (field, answer) in enumerate(zip(self._fields, self.earlier, strict=False)):
            if not self._carries(field, answer):
                continue
            values, verdict = _values(answer), answer.mark.verdict
            as_typed.append((index, values))
            if verdict != "carried":
                in_full.append(
                    (index, field.key if verdict == "correct" and isinstance(field, NumberField) else values)
                )
            differs = differs or verdict != "correct" or _is_a_departure(field, values)
        return list(dict.fromkeys([tuple(in_full), tuple(as_typed)])) if differs else []

    def _carries(self, field: Field, answer: Judged) -> bool:
        if answer.reading is None:
            return False
        values = answer.reading.values
        if isinstance(field, ChoiceField):
            return len(values) == 1 and not field.calculated
        if not isinstance(field, NumberField) or len(values) != len(field.key) or _is_huge(field, values):
            return False
        return _is_honest(answer) or not (is_uniform(values) or all(value in (0, 1, -1) for value in values))

    def _following(self, answer: Judged, index: int, answers: Answers, mistake: str | None) -> Judged | None:
        reading, earned = self._earned(answer, index, answers, mistake)
        if not self._improves(answer, earned):
            return None
        kept = tuple([pair for pair in answers if not self._is_invented(pair[0], index, answers, mistake)])
        if kept != answers:
            reading, earned = self._earned(answer, index, kept, mistake)
            if not self._improves(answer, earned):
                return None
        if self._reworker().is_replaced(index):
            raise CannotRework("this field's key was replaced")
        named = mistake or next((name for name in answer.mistakes if name in self._made), "")
        mark = replace(answer.mark, reading=spelled(self._fields[index], reading))
        return self._carried(replace(answer, mark=mark, reading=reading), earned, named)

    def _earned(self, answer: Judged, index: int, answers: Answers, mistake: str | None) -> tuple[Reading, Credit]:
        assert answer.readings is not None
        field = self._reworker().field(index, answers, mistake)
        if field is None:
            if mistake is None:
                raise CannotRework("the arithmetic fails with that answer")
            return answer.readings.meant[0], WRONG
        reading, earned = best(field, answer.readings.meant, self._settings)
        if answer.readings.possible and best(field, answer.readings.possible, self._settings)[1].beats(earned):
            raise CannotRework(TWO_READINGS)
        return reading, earned

    def _discounted(self, earned: Credit) -> Credit:
        verdict = "carried" if earned.verdict == "correct" else earned.verdict
        return Credit(verdict, earned.share * self._settings.scoring.carried)

    def _improves(self, answer: Judged, earned: Credit) -> bool:
        return earned is not WRONG and self._discounted(earned).beats(answer.credit)

    def _carried(self, answer: Judged, earned: Credit, mistake: str) -> Judged | None:
        if not self._improves(answer, earned):
            return None
        earned = self._discounted(earned)
        mark = Mark(earned.verdict, earned.share, mistake, answer.mark.reading)
        return replace(answer, mark=mark, mistakes=tuple([name for name in answer.mistakes if name in self._made]))

    def _is_invented(self, earlier: int, index: int, answers: Answers, mistake: str | None) -> bool:
        """Whether a slip can be nudged, one way or the other, without changing the field being marked."""
        if not isinstance(self._fields[earlier], NumberField) or _is_honest(self.earlier[earlier]):
            return False
        values, outcome = dict(answers)[earlier], self._reworker().outcome
        return outcome(index, answers, mistake) in (
            outcome(index, _replacing(answers, earlier, _nudged(values, way)), mistake) for way in (1, -1)
        )

    def _require_earlier_answers_known(self, index: int) -> None:
        """An earlier answer that waits for review, or is too large to work with, may be where this one came from."""
        for earlier, (field, answer) in enumerate(zip(self._fields, self.earlier, strict=False)):
            if not isinstance(field, NumberField):
                continue
            if answer.reading is None:
                is_unknown = answer.mark.verdict == "review" and any(map(str.isdecimal, answer.mark.reading))
            else:
                is_unknown = _is_huge(field, answer.reading.values)
            if is_unknown:
                outcome = self._reworker().outcome
                moved = [outcome(index, ((earlier, _nudged(field.key, way)),)) for way in (100, -100)]
                if any(values != outcome(index, ()) for values in moved):
                    raise CannotRework("that answer is in doubt")

    def _with_new_mistake(self, answer: Judged, index: int, answers: Answers) -> Judged:
        """Name a mistake that was made on top of an earlier slip."""
        assert answer.reading is not None
        reworker, field = self._reworker(), self._fields[index]
        followed = reworker.outcome(index, answers)
        for name in reworker.mistakes:
            target = reworker.outcome(index, answers, name)
            if target is None or target == followed:
                continue
            if isinstance(field, NumberField):
                is_shown = gives(field, answer.reading, target, roughly=True)
            else:
                is_shown = set(answer.reading.values) <= set(target)
            if is_shown:
                return replace(answer, mark=replace(answer.mark, mistake=name), mistakes=(name,))
        return answer


def _values(answer: Judged) -> Vector:
    assert answer.reading is not None
    return answer.reading.values


def _is_honest(answer: Judged) -> bool:
    """Whether the answer is known to have been worked for."""
    return bool(answer.mistakes) or answer.mark.verdict in ("correct", "carried", "rounding")


def _is_a_departure(field: Field, values: Vector) -> bool:
    """Whether going on from a right answer could lead outside what the later fields already accept."""
    if isinstance(field, ChoiceField):
        return len(field.right) > 1
    assert isinstance(field, NumberField)
    return values != field.key and ((field.value_places or 0) < 2 or values != field.as_asked(field.key))


def _is_huge(field: NumberField, values: Vector) -> bool:
    largest = max(map(abs, values))
    return largest > LARGEST and largest > LARGEST * max(map(abs, field.key))


def _nudged(values: Vector, way: int) -> Vector:
    """Each entry by a different amount, since softmax and scaling ignore a common shift. Whole numbers stay whole."""
    step = way * (ONE if all(value.denominator == 1 for value in values) else Fraction(1, 1000))
    return tuple([value + step * (1 + position**2 % 7) for position, value in enumerate(values)])


def _replacing(answers: Answers, index: int, values: Vector) -> Answers:
    return tuple([(each, values if each == index else old) for each, old in answers])
