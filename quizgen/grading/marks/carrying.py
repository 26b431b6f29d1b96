"""Carried credit: an answer that is right given the student's own earlier ones loses nothing more."""

from collections.abc import Sequence

from msgspec.structs import replace

from quizgen.answers import CORRECT, TWO_READINGS, WRONG, ChoiceField, Credit, Field, Judged, Mark, NumberField, Reading
from quizgen.core.exact import ZERO, Vector
from quizgen.grading.marks.basis import Basis
from quizgen.grading.marks.reworking import ARITHMETIC_FAILS, Answers, CannotRework, Reworker
from quizgen.record import Settings


def carry(
    fields: Sequence[Field], judged: Sequence[Judged], settings: Settings, reworker: Reworker
) -> tuple[Mark, ...]:
    """The marks of one question's answers, each judged again in the light of those before it."""
    earlier: list[Judged] = []
    for field, answer in zip(fields, judged, strict=True):
        is_open_to_credit = answer.reading is not None and answer.mark.verdict != "correct"
        if earlier and is_open_to_credit and isinstance(field, NumberField | ChoiceField):
            answer = _Rejudging(fields, earlier, answer, settings, reworker).result()
        earlier.append(answer)
    return tuple([answer.mark for answer in earlier])


class _Rejudging:
    """One answer that is not the key, and the answers before it."""

    def __init__(
        self,
        fields: Sequence[Field],
        earlier: Sequence[Judged],
        answer: Judged,
        settings: Settings,
        reworker: Reworker,
    ) -> None:
        assert answer.reading is not None and answer.readings is not None
        self._fields, self._earlier, self._settings, self._reworker = fields, earlier, settings, reworker
        self._index, self._field = len(earlier), fields[len(earlier)]
        self._answer, self._reading, self._readings = answer, answer.reading, answer.readings
        self._made = dict.fromkeys(name for each in earlier for name in each.mistakes)

    def result(self) -> Judged:
        field, mistakes = self._field, self._answer.mistakes
        is_calculated = isinstance(field, ChoiceField) and field.calculated
        if mistakes:
            name = next((name for name in self._made if name in mistakes), min(mistakes, key=self._shows_earlier))
            self._answer = self._named(name, *mistakes)
            if name in self._made and (is_calculated or self._was_made_throughout(name)):
                is_exact = not isinstance(field, NumberField) or field.matches(
                    self._reading.values, field.mistakes[name]
                )
                earned = CORRECT if is_exact else Credit("rounding", self._settings.scoring.rounding)
                return self._carried(self._reading, earned, name) if self._improves(earned) else self._answer
        try:
            return self._answer if is_calculated else self._reworked(Basis(self._fields, self._earlier))
        except CannotRework as cause:
            mark, reason = self._answer.mark, f"it may follow from an earlier answer, but {cause}"
            return replace(self._answer, mark=Mark("review", ZERO, mark.mistake, mark.reading, reason))

    def _shows_earlier(self, mistake: str) -> bool:
        return any(mistake in field.mistakes for field in self._fields[: self._index])

    def _was_made_throughout(self, mistake: str) -> bool:
        return all(
            mistake in each.mistakes if mistake in field.mistakes else each.mark.verdict == "correct"
            for field, each in zip(self._fields, self._earlier, strict=False)
            if each.reading is not None
        )

    def _reworked(self, basis: Basis) -> Judged:
        reworker, index = self._reworker, self._index
        again = [name for name in self._made if name in self._answer.mistakes]
        differs = basis.differs or min(reworker.replaced, default=index) < index
        own, fails, follows = self._answer, False, False
        for mistake in dict.fromkeys([*again, None, *self._made]) if differs or again else ():
            for answers in basis.ways:
                if self._answer.mark.verdict == "carried":
                    break
                if (target := reworker.outcome(index, answers, mistake)) == reworker.keys[index]:
                    break  # nothing earlier matters here
                fails = fails or (target is None and mistake is None)
                if target is not None and self._is_near(target):
                    follows = self._try(basis, answers, mistake) or follows
        if self._answer is not own:
            if index in reworker.replaced:
                raise CannotRework("this field's key was replaced")
            return self._answer
        if fails:
            raise CannotRework(ARITHMETIC_FAILS)
        if basis.unknown and basis.rests_on_unknown(reworker):
            raise CannotRework("that answer is in doubt")
        if follows:  # from an invented answer: no credit, but no mistake was made here
            return self._named()
        return self._with_new_mistake(basis.as_typed) if basis.differs and not own.mistakes else own

    def _try(self, basis: Basis, answers: Answers, mistake: str | None) -> bool:
        """Give what the answer earns on this basis, if that is more. Says whether it follows with no mistake."""
        reading, earned = self._earned(answers, mistake)
        follows = earned is CORRECT and mistake is None
        if self._improves(earned) and (kept := basis.without_invented(answers, mistake, self._reworker)) != answers:
            reading, earned = self._earned(kept, mistake)
        if self._improves(earned):
            self._answer = self._carried(reading, earned, mistake or "")
        return follows

    def _is_near(self, target: Vector) -> bool:
        """A quick test, which saves working out the allowance for rounding where it cannot matter."""
        field, readings = self._field, (*self._readings.meant, *self._readings.possible)
        if not isinstance(field, NumberField):
            return any(set(each.values) <= set(target) for each in readings)
        return any(
            (gap := abs(value - aim)) <= 20 * (high - low) or 10 * gap <= max(abs(aim), 1)
            for each in readings
            for value, aim, low, high in zip(each.values, target, field.low, field.high, strict=False)
            if value is not None
        )

    def _earned(self, answers: Answers, mistake: str | None) -> tuple[Reading, Credit]:
        field = self._reworker.field(self._index, answers, mistake)
        reading, earned = field.best(self._readings.meant, self._settings.scoring)
        if self._readings.possible and field.best(self._readings.possible, self._settings.scoring)[1].beats(earned):
            raise CannotRework(TWO_READINGS)
        return reading, earned

    def _with_new_mistake(self, answers: Answers) -> Judged:
        """Name a mistake that was made on top of an earlier slip."""
        reworker, field = self._reworker, self._field
        followed: Vector = reworker.outcome(self._index, answers)
        if followed == reworker.keys[self._index]:  # the slip changes nothing here, so the record has all there is
            return self._answer
        elsewhere = {name for each in self._fields for name in each.mistakes}
        for name in reworker.mistakes:
            if name in field.mistakes or name not in elsewhere:
                target = reworker.outcome(self._index, answers, name)
                if target not in (None, followed) and field.gives(self._reading, target, roughly=True):
                    return self._named(name)
        return self._answer

    def _named(self, *mistakes: str) -> Judged:
        mark = replace(self._answer.mark, mistake=mistakes[0] if mistakes else "")
        return replace(self._answer, mark=mark, mistakes=mistakes)

    def _discounted(self, earned: Credit) -> Credit:
        verdict = "carried" if earned.verdict == "correct" else earned.verdict
        return Credit(verdict, earned.share * self._settings.scoring.carried)

    def _improves(self, earned: Credit) -> bool:
        return earned is not WRONG and self._discounted(earned).beats(self._answer.credit)

    def _carried(self, reading: Reading, earned: Credit, mistake: str) -> Judged:
        earned = self._discounted(earned)
        mark = Mark(earned.verdict, earned.share, mistake, self._field.spelled(reading))
        again = [name for name in (mistake, *self._answer.mistakes) if name in self._made]
        return Judged(mark, reading, self._readings, tuple(again))
