"""Moved: import it from `quizgen.students`."""

from quizgen.students.likeness import distance

__all__ = ["distance"]
