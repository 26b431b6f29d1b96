"""Learning rates."""

from quizgen.core.exact import Fraction


def step_places(rate: Fraction) -> int:
    """Enough decimal places to show a step: two, and one more for each zero after the rate's point."""
    return next((places for places in range(2, 8) if rate * 10 ** (places - 1) >= 1), 8)
