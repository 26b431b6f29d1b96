"""Decides whose a row is and which version it answers, or says what is in doubt."""

from quizgen.core.codes import tidy_code
from quizgen.folder.ledger import Ruling
from quizgen.record import Record, Student
from quizgen.responses.submissions import Submission, fields_of
from quizgen.students.claim import Claim
from quizgen.students.matcher import CODE_SHAPE, Match, Matcher
from quizgen.students.spelling import distance


class Identifier(Matcher):
    def __init__(self, record: Record) -> None:
        super().__init__(record)
        self._fields = [set(fields_of(issue)) for issue in record.issues]

    def match(self, row: Submission, ruling: Ruling | None, optional: set[str]) -> Match:
        claim = row.claim
        typed_code = self.known_code(claim.code) or self.known_code(claim.name)
        if typed_code and tidy_code(claim.name) == typed_code:
            claim = Claim("", claim.emails, claim.ids, typed_code)
        match = self.person(claim, typed_code) if self.directory.students else Match()
        if ruling:
            student = self.student(ruling.student) if ruling.student else match.student
            is_open = not student and match.suspects
            match = match if is_open else Match(student)
        if match.doubt:
            return match
        code, doubt = self._version(row, match.student, (ruling and ruling.code) or typed_code, is_ruled=bool(ruling))
        doubt = doubt or self._damage(row, code, optional, is_ruled=bool(ruling))
        if not doubt and not match.student and not (claim.name or claim.emails or claim.ids or claim.code):
            doubt = "It does not say who sent it."
        if doubt:
            return Match(match.student, code, doubt, (match.student.key,) if match.student else ())
        guess = match.guess or (f"code {claim.code!r} taken as {code}" if claim.code and not typed_code else "")
        return Match(match.student or self.guests.admit(claim, code), code, guess=guess, is_weak=match.is_weak)

    def _version(self, row: Submission, student: Student | None, code: str, *, is_ruled: bool) -> tuple[str, str]:
        """The code to grade against, and any doubt about it."""
        if row.versions:
            codes = [self.known_code(typed) for typed in row.versions.values() if typed.strip()]
            if not all(codes):
                return "", "It has questions from a version that was not issued here."
            if codes and not code:
                return codes[0], ""
        if code:
            holders = self.holders.get(code)
            if student and holders and student.key not in holders and not is_ruled and code not in self.sole:
                return code, f"{code} is another student's code."
            return code, ""
        issue, typed = row.origin.file.issue, row.claim.code
        own = [c for n in range(issue + 1) if (c := self.own_code(student, n) if student else self.sole[n])]
        near = [c for c in own if typed and distance(tidy_code(typed), c) <= 2] if own else self.near_codes(typed)
        if len(near) == 1:
            return near[0], ""
        if CODE_SHAPE.fullmatch(tidy_code(typed)) and not is_ruled:
            return "", f"{typed} is not {'a code of this quiz' if self.is_foreign(typed) else 'the code expected'}."
        if (student and len(own) == 1 and self.issue_of[own[0]] == issue) or (own and not issue):
            return own[0], ""
        return "", f"It has no known code, and {'the quiz was reissued' if issue else 'there are several versions'}."

    def _damage(self, row: Submission, code: str, optional: set[str], *, is_ruled: bool) -> str:
        if missing := self._fields[self.issue_of[code]].difference(row.origin.position, optional):
            return f"Its file has no column for {min(missing)}, which version {code} asks."
        if row.is_ragged and not is_ruled:
            return "It has more cells than the header, so its answers may be in the wrong columns."
        return ""
