"""The milliseconds that each problem type takes to draw, solve and word, and to print with its solution."""

from pathlib import Path
from statistics import median
from time import process_time

from quizgen.api.check import types_that_draw
from quizgen.issuing.items import Issuer, Order
from quizgen.issuing.quiz_file import read_quiz
from quizgen.printing.pages import Page
from quizgen.registry import Registry

DRAWS, PRINTED = 200, 8
OUTLIER = 3  # times the median


def costs(name: str, registry: Registry) -> tuple[float, float]:
    record = read_quiz({"title": name, "question": [{"type": name}]}, Path(), registry)
    issuer = Issuer(record, registry)
    start = process_time()
    versions = [issuer.draw(Order("", str(number))) for number in range(DRAWS)]
    drawn = process_time()
    page = Page("documents/preview.html", {"drawn": [version.items()[0] for version in versions[:PRINTED]]})
    page.pdf(record)  # loads the fonts
    warm = process_time()
    page.pdf(record)
    return (drawn - start) / DRAWS * 1000, (process_time() - warm) / PRINTED * 1000


if __name__ == "__main__":
    registry = Registry()
    table = {name: costs(name, registry) for name in types_that_draw(registry)}
    medians = [median(column) for column in zip(*table.values(), strict=True)]
    print(f"  {'ms a question':<30}{'draw':>7}{'print':>7}")
    for name, row in [*table.items(), ("median", medians)]:
        over = [
            f"{cost / middle:.1f}× median" for cost, middle in zip(row, medians, strict=True) if cost > OUTLIER * middle
        ]
        print(f"  {name:<30}{row[0]:7.2f}{row[1]:7.1f}  {', '.join(over)}".rstrip())
