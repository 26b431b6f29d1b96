"""Losses from outside the course, each with the ways to misread its formula."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from quizgen.core.exact import Fraction
from quizgen.core.maths import relu

Name: TypeAlias = Literal["mae", "squared-hinge", "huber", "pinball", "epsilon-insensitive"]
Loss: TypeAlias = Callable[[Fraction, Fraction], Fraction]  # of the actual value y and the prediction p


def loss_and_mistakes(name: Name, threshold: Fraction, quantile: Fraction) -> tuple[Loss, dict[str, Loss]]:
    def curve(y: Fraction, p: Fraction) -> Fraction:
        return (y - p) ** 2 / 2

    def line(y: Fraction, p: Fraction) -> Fraction:
        return threshold * (abs(y - p) - threshold / 2)

    def pinball(y: Fraction, p: Fraction) -> Fraction:
        return max(quantile * (y - p), (1 - quantile) * (p - y))

    losses: dict[Name, tuple[Loss, dict[str, Loss]]] = {
        "mae": (
            lambda y, p: abs(y - p),
            {"sign-kept": lambda y, p: y - p, "squared-instead": lambda y, p: (y - p) ** 2},
        ),
        "squared-hinge": (
            lambda y, p: relu(1 - y * p) ** 2,
            {"not-squared": lambda y, p: relu(1 - y * p), "no-max": lambda y, p: (1 - y * p) ** 2},
        ),
        "huber": (
            lambda y, p: curve(y, p) if abs(y - p) <= threshold else line(y, p),
            {"always-first-rule": curve, "always-second-rule": line},
        ),
        "pinball": (
            pinball,
            {"sides-swapped": lambda y, p: pinball(p, y), "always-first-rule": lambda y, p: quantile * (y - p)},
        ),
        "epsilon-insensitive": (
            lambda y, p: relu(abs(y - p) - threshold),
            {"no-max": lambda y, p: abs(y - p) - threshold, "sign-kept": lambda y, p: relu(y - p - threshold)},
        ),
    }
    return losses[name]
