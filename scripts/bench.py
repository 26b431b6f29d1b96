"""`make bench`: times quizgen in yardsticks (Y). `make bench ONLY="print types"` runs some sections."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

ROOT = Path(__file__).parent.parent
REPEATS = 3
A_THIRD_WRONG = 0.46  # the setting at which a third of the simulated answers differ from the key


def python(*arguments: object, cwd: Path = ROOT) -> tuple[float, float, str]:
    """Seconds, the peak megabytes of the largest process, and the output."""
    start = perf_counter()
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": ""}  # compiled, as when installed
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, cwd=cwd, env=environment, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output


def yardstick() -> float:
    return float(python("-m", "scripts.yardstick")[2])


class Bench:
    """It imports nothing large, since a child's peak memory starts from its parent's."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.y = yardstick()

    def time(self, command: str, *, repeats: int = 1, target: str = "", label: str = "") -> tuple[float, float]:
        """Median seconds and yardsticks. `{}` is the number of the repeat, so that each has a folder of its own."""
        runs = []
        for repeat in range(repeats):
            seconds, megabytes, _ = python("-m", "quizgen", *command.format(repeat).split(), cwd=self.folder)
            before = self.y
            if seconds > before / 2:  # a shared machine's speed drifts, so Y is taken on both sides of a long run
                self.y = yardstick()
            runs.append((seconds, 2 * seconds / (before + self.y), megabytes))
        seconds, ys, megabytes = map(median, zip(*runs, strict=True))
        self.report(label or command.replace("{}", ""), seconds, ys, f"{megabytes:5.0f} MB  {target}")
        return seconds, ys

    def report(self, label: str, seconds: float, ys: float, note: str = "") -> None:
        print(f"  {label:<66}{seconds:7.2f} s {ys:6.2f} Y {note}".rstrip(), flush=True)

    def call(self, code: str) -> str:
        return python("-c", f"from tests.support.simulate import *\n{code}", cwd=self.folder)[2]

    def print(self) -> None:
        small = self.time("build weekly --versions 30 -o p{}", repeats=REPEATS, target="target 1 Y")
        large = self.time("build weekly --versions 300 -o p300")
        print(f"  300 versions take {large[1] / small[1]:.1f} times as long as 30 (target 11)")
        self.time("build weekly --versions 31 -o p{}", repeats=REPEATS, label="one more version, added to the 30")
        self.time("--help", repeats=5, target="target 0.25 s")
        self.time("list", repeats=5, target="target 0.25 s")

    def banks(self) -> None:
        built = self.time("build weekly --versions 1000 --no-pdf -o b{}", repeats=REPEATS)
        exported = self.time("export b{} --to moodle", repeats=REPEATS)
        self.report(
            "both: a Moodle bank of 8,000 questions",
            *map(sum, zip(built, exported, strict=True)),
            " " * 10 + "target 4 Y, aiming for 2 Y",
        )
        for form in ("canvas", "json", "forms-csv", "forms-script", "slides"):
            self.time(f"export b0 --to {form}")

    def grading(self) -> None:
        times = []
        for size in (10_000, 100_000):
            python("-m", "quizgen", "build", "weekly", "--versions", 30, "--no-pdf", "-o", f"g{size}", cwd=self.folder)
            self.call(f"simulate('g{size}', '{size}.csv', students={size}, wrong={A_THIRD_WRONG})")
            self.y = yardstick()
            target = "target 2 Y" if size == 10_000 else "target 1000 MB"
            times.append(self.time(f"grade g{size} {size}.csv --no-feedback", target=target))
        print(f"  100,000 responses take {times[1][1] / times[0][1]:.1f} times as long as 10,000 (target 12)")

    def commands(self) -> None:
        """Every command on a small and a large class and quiz, through the command line and the API."""
        python("-m", "quizgen", "init", cwd=self.folder)
        for quiz, size in (("homework.toml", 10), ("competition-advanced", 100)):
            print(f" {quiz}, {size} students")
            self.call(f"write_roster('class.csv', {size})")
            for command, call in _commands(quiz):
                if command.startswith("grade"):
                    self.call(f"simulate('cli{size}', 'cli.csv'); simulate('api{size}', 'api.csv')")
                through_cli = python("-m", "quizgen", *command.replace("OUT", f"cli{size}").split(), cwd=self.folder)
                call = call.replace("OUT", f"'api{size}'")
                timed = f"import time, quizgen; t = time.perf_counter(); quizgen.{call}; print(time.perf_counter() - t)"
                through_api = float(python("-c", timed, cwd=self.folder)[2])
                self.report(
                    command,
                    through_cli[0],
                    through_cli[0] / self.y,
                    f"{through_cli[1]:5.0f} MB  API {through_api:.2f} s",
                )

    def types(self) -> None:
        print(python("-m", "scripts.bench_types")[2], end="")


def _commands(quiz: str) -> list[tuple[str, str]]:
    return [
        (f"preview {quiz}", f"preview('{quiz}')"),
        (f"formulas {quiz}", f"formulas('{quiz}')"),
        (f"check {quiz} --draws 200", f"check('{quiz}', draws=200)"),
        (f"build {quiz} --roster class.csv -o OUT", f"build('{quiz}', OUT, roster='class.csv')"),
        ("export OUT --to forms-script", "export(OUT, 'forms-script')"),
        ("export OUT --to handout", "export(OUT, 'handout')"),
        ("export OUT --to moodle", "export(OUT, 'moodle')"),
        ("grade OUT cli.csv", "grade(OUT, 'api.csv')"),
        ("correct OUT --drop Q1", "correct(OUT, drop='Q1')"),
        ("export OUT --to slides", "export(OUT, 'slides')"),
        ("practice OUT", "practice(OUT)"),
        ("term OUT", "term([OUT])"),
    ]


if __name__ == "__main__":
    for section in sys.argv[1:] or ["print", "banks", "grading", "types", "commands"]:
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(Path(scratch))
            print(f"\n{section}: Y = {bench.y:.2f} s on {os.cpu_count()} cores")
            getattr(bench, section)()
