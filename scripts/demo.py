"""`make demo`: a week's homework for a made-up class, from quiz file to scores."""

import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.simulate import simulate, write_roster

DEMO = Path("demo")
CLASS_SIZE = 24


def quizgen(*arguments: object) -> None:
    print("\n$ quizgen", *arguments, flush=True)
    subprocess.run([sys.executable, "-m", "quizgen", *map(str, arguments)], check=True)


def main() -> None:
    out, roster, responses = DEMO / "out", DEMO / "roster.csv", DEMO / "responses.csv"
    shutil.rmtree(out, ignore_errors=True)
    DEMO.mkdir(exist_ok=True)
    write_roster(roster, CLASS_SIZE)
    quizgen("build", "weekly", "--roster", roster, "-o", out)
    quizgen("export", out, "--to", "forms-script")
    simulate(out, responses, students=CLASS_SIZE - 1)
    print(f"\nSimulated the class's answers, with typical slips, in {responses}")
    quizgen("grade", out, responses)
    print("\nThe students are made up. Look at:")
    for what, pattern in {
        "a worksheet": "students/*.pdf",
        "its worked solutions": "instructor/solutions/*.pdf",
        "the key": "instructor/key.pdf",
        "the class report": "results/report.html",
        "the scores": "results/scores.csv",
        "a student's feedback": "results/feedback/*.html",
    }.items():
        print(f"  {what:<22}{min(out.glob(pattern))}")


if __name__ == "__main__":
    main()
