"""Turns typed text into the answers that it may mean. Nothing here gives credit, and nothing typed is evaluated."""

from quizgen.answers.reading.choices import read_choice
from quizgen.answers.reading.quantities import read_numbers
from quizgen.answers.reading.text import Reading, Readings, Unreadable, tidy
from quizgen.answers.reading.words import read_word

__all__ = ["Reading", "Readings", "Unreadable", "read_choice", "read_numbers", "read_word", "tidy"]
