"""How large a table may be. Each limit is well above what 100,000 responses need."""

from quizgen.core.errors import QuizgenError

FILE_BYTES = 100_000_000
UNPACKED_BYTES = 250_000_000
ROWS = 500_000
COLUMNS = 16_384  # a spreadsheet's own limit
CELLS = 20_000_000
CELL_CHARACTERS = 20_000


def require(amount: int, limit: int, unit: str, place: object) -> None:
    if amount > limit:
        raise QuizgenError(
            f"{place}: over the limit of {limit:,} {unit}. Check that it is the right file, or split it into several."
        )
