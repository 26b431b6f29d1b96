"""The plugin of docs/plugins.md, as it is printed there."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.metrics import mean_absolute_error

import quizgen
from tests.support.classroom import read_csv
from tests.support.commands import pages_of, refused, run, write_quiz

PAGE = (Path(__file__).parents[1] / "docs/plugins.md").read_text(encoding="utf-8")
GIVEN = 'type = "mae"\ngiven = { actual = [10, 4, 9], predicted = [7, 8, 17] }'


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "mae.py").write_text(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], encoding="utf-8")
    return tmp_path / "mae.py"


def test_a_plugin_gets_worksheets_carried_credit_and_exports(tmp_path, plugin):
    out, responses = tmp_path / "out", tmp_path / "responses.csv"
    assert run("build", write_quiz(tmp_path, GIVEN), "-o", out, "--plugin", plugin).exit_code == 0
    assert "A model predicts 7, 8, 17." in pages_of(out / "print.pdf")[0]
    responses.write_text("ID,Q1a,Q1b\n101,3 4 8,5\n102,3 4 11,6\n103,3 4 8,15\n")
    assert run("grade", out, responses, "--no-feedback", "--plugin", plugin).exit_code == 0
    marks = [f"{row['verdict']} {row['mistake']}".strip() for row in read_csv(out / "results/answers.csv")]
    assert marks == ["correct", "correct", "partial", "carried", "correct", "wrong sum"]
    for kind in ("moodle", "forms-script", "json"):
        assert run("export", out, "--to", kind, "-o", tmp_path / kind).exit_code == 0
        assert "A model predicts 7, 8, 17." in (tmp_path / kind).read_text(encoding="utf-8")


def test_the_examples_keys_agree_with_scikit_learn_and_it_passes_the_check(tmp_path, plugin):
    quiz = write_quiz(tmp_path, 'type = "mae"')
    for version in quizgen.build(
        quiz, tmp_path / "out", versions=5, seed=1, pdf=False, plugins=[plugin]
    ).record.versions:
        (item,) = version.items()
        numbers = list(map(int, re.findall(r"\d+", item.prompt)))
        assert float(item.fields[1].key[0]) == pytest.approx(mean_absolute_error(numbers[:4], numbers[4:]))
    assert quizgen.check(quiz, draws=100, seed=1, plugins=[plugin]).faults == ()


@pytest.mark.parametrize("target", [re.search(r'^mae = "(.*)"', PAGE, re.MULTILINE)[1], "mae"])
def test_an_installed_plugin_needs_no_option(tmp_path, plugin, target):
    (package := tmp_path / "mae-1.0.dist-info").mkdir()
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: mae\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text(f"[quizgen.problems]\nmae = {target}\n")
    command = [
        sys.executable,
        "-m",
        "quizgen",
        "build",
        write_quiz(tmp_path, GIVEN),
        "-o",
        tmp_path / "out",
        "--no-pdf",
    ]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(tmp_path)}, check=True)
    assert [row["answer"] for row in read_csv(tmp_path / "out/instructor/key.csv")] == ["3, 4, 8", "5"]


def test_a_plugin_beside_the_quiz_is_not_loaded_unasked(tmp_path, plugin):
    assert "unknown type 'mae'" in refused("build", write_quiz(tmp_path, GIVEN), "-o", tmp_path / "out")
