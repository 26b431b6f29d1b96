"""The workflows, one module each. Import them from `quizgen`."""
