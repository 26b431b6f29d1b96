"""Concept questions, scenarios and shipped quizzes."""
