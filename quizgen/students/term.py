"""Moved: import it from `quizgen.students`."""

from quizgen.students.enrolment import people_in

__all__ = ["people_in"]
