"""A quiz's output folder: its paths, its lock, the record with rulings applied, and the submissions."""

from quizgen.folder.quiz_folder import QuizFolder

__all__ = ["QuizFolder"]
