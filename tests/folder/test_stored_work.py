"""Nothing stored is deleted or replaced on a guess."""

import os
import shutil
import subprocess
import sys
import tempfile
import traceback
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

import quizgen
from quizgen import QuizgenError
from quizgen.api.correct import rulings
from quizgen.files.transaction import Transaction
from tests.support.classroom import FIXED, ROSTER, Classroom, read_csv
from tests.support.commands import contents

HEADER = "name,Q1,Q2\n"
FIRST = f"{HEADER}Ada Lovelace,16,0.5 2.5\nBen Okafor,16 or 0,\n"
SECOND = f"{HEADER}Cleo Okafor,61,\nJosé Núñez,16,\n"


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path)
    room.grade(room.file(FIRST, "responses.csv"))
    return room


COMMANDS = {
    "grade": lambda room: room.grade(SECOND),
    "correct": lambda room: room.correct(drop="Q1"),
    "build": lambda room: room.build(),
    "reissue": lambda room: room.build(reissue=True),
    "export": lambda room: quizgen.export(room.out, "moodle"),
    "practice": lambda room: quizgen.practice(room.out, pdf=False),
    "term": lambda room: quizgen.term([room.out], room.home / "term"),
}


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("name", ["grading", "record"])
def test_a_renamed_record_or_ledger_is_refused_and_its_likely_copy_named(room, name, command):
    lost = room.out / f"instructor/{name}.json"
    copy = lost.rename(lost.with_name("Ana's conflicted copy.json"))
    before = room.snapshot()
    with pytest.raises(QuizgenError, match=rf"{name}\.json is missing.*conflicted copy\.json looks like it"):
        COMMANDS[command](room)
    assert room.snapshot() == before
    copy.rename(lost)
    COMMANDS[command](room)


@pytest.mark.parametrize("lost", ["instructor/record.json", "instructor"])
def test_sheets_that_are_left_show_that_a_quiz_was_issued(tmp_path, lost):
    quizgen.build("weekly", tmp_path / "out", html=True)
    (tmp_path / "out/instructor/.written.json").unlink()
    (tmp_path / "out" / lost).rename(tmp_path / "elsewhere")
    with pytest.raises(QuizgenError, match=r"record\.json is missing"):
        quizgen.build("weekly", tmp_path / "out", html=True)


def test_a_folder_of_her_own_files_is_no_sign_of_earlier_work(tmp_path):
    for name in ("students/photos.txt", "instructor/notes.json", "results/plan.txt"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("{}")
    assert quizgen.build("weekly", tmp_path, pdf=False).added == 1


def test_a_ledger_that_held_only_rulings_is_missed_too(tmp_path):
    room = Classroom(tmp_path)
    room.correct(drop="Q1")
    (room.out / "instructor/grading.json").unlink()
    with pytest.raises(QuizgenError, match=r"grading\.json is missing"):
        room.grade(FIRST)
    room.grade(FIRST, recover=True)
    assert room.scores()["Ada"] == "4 graded"


def test_a_ledger_that_is_lost_for_good_is_made_again_from_the_stored_files(room):
    room.correct(student="Ben", score=3)
    room.grade(SECOND)
    (room.out / "instructor/grading.json").unlink()
    room.grade(recover=True)
    assert room.scores() == {"Ada": "4 graded", "Ben": "0 review", "Cleo": "0 graded", "José": "2 graded"}
    assert len(list(room.out.glob("instructor/received/*"))) == 2
    with zipfile.ZipFile(room.out / "instructor/superseded/before-recovery-1.zip") as kept:
        assert b"Ben Okafor,family@example.org," + room.codes["Ben"].encode() + b",3," in kept.read(
            "results/scores.csv"
        )
    with pytest.raises(QuizgenError, match="--recover is for a folder that has lost"):
        room.grade(recover=True)


def test_the_record_does_not_pass_for_a_ledger(room):
    shutil.copy(room.out / "instructor/record.json", room.out / "instructor/grading.json")
    with pytest.raises(QuizgenError, match="damaged"):
        room.grade(SECOND)


def test_an_older_ledger_that_is_put_back_deletes_no_file_and_names_those_that_it_lacks(room):
    older = (room.out / "instructor/grading.json").read_bytes()
    room.grade(room.file(SECOND, "second.csv"))
    (room.out / "instructor/grading.json").write_bytes(older)
    stored = room.out / "instructor/received/2-second.csv"
    said = room.grade(room.file(f"{HEADER}Ada Lovelace,16,0.5 2.5\n", "second.csv")).lines
    assert f"{stored} is not among the files graded. To count it, give it to 'quizgen grade'." in said
    room.grade(stored)
    assert (room.scores()["José"], stored.read_text("utf-8")) == ("2 graded", SECOND)


def test_a_mended_file_replaces_only_its_own_namesake_which_can_be_brought_back(room):
    path = room.file(SECOND, "responses.csv")
    room.grade(path)
    room.grade(room.file(SECOND.replace("61", "16"), "responses.csv"), forget=path)
    assert room.scores() == {"Ada": "4 graded", "Ben": "0 review", "Cleo": "2 graded", "José": "2 graded"}
    (kept,) = room.out.glob("instructor/forgotten/*")
    assert kept.read_text("utf-8") == SECOND
    room.grade(kept, forget=path)
    assert room.scores()["Cleo"] == "0 graded"


def test_a_mended_download_replaces_the_earlier_ones_that_it_holds_whole(room):
    path = room.file(FIRST + "Cleo Okafor,61,\n", "responses.csv")
    room.grade(path)
    room.grade(room.file(FIRST.replace("16 or 0", "16") + "Cleo Okafor,61,\n", "responses.csv"), forget=path)
    assert (room.scores()["Ben"], room.outcomes()) == ("2 graded", ["counted"] * 3)


def test_a_mended_file_that_is_like_none_of_its_namesakes_is_refused(room):
    room.grade(room.file(f"{HEADER}Cleo Okafor,61,\n", "responses.csv"))
    path, before = room.file(f"{HEADER}José Núñez,16,\n", "responses.csv"), room.snapshot()
    with pytest.raises(QuizgenError, match=r"several files of that name.*1-responses\.csv, 2-responses\.csv"):
        room.grade(path, forget=path)
    assert room.snapshot() == before


def test_a_forgotten_file_comes_back_with_its_rulings(room):
    room.review("1")
    room.grade()
    before = room.scores()
    said = room.grade(forget="responses.csv").lines
    kept = room.out / "instructor/forgotten/1-responses.csv"
    assert (room.scores(), f"To bring it back, give {kept}" in said[0]) == ({}, True)
    room.grade(kept)
    assert room.scores() == before == {"Ada": "4 graded", "Ben": "1 graded"}


@pytest.mark.parametrize("damage", [lambda path: path.write_text(FIRST[:36]), Path.unlink])
def test_a_stored_file_that_is_damaged_is_noticed_and_mended(room, damage):
    stored = room.out / "instructor/received/1-responses.csv"
    damage(stored)
    with pytest.raises(QuizgenError, match=r"1-responses\.csv is .*Give responses\.csv again"):
        room.grade()
    assert "is mended" in room.grade(room.home / "responses.csv").lines[0]
    room.grade()
    assert (stored.read_text("utf-8"), room.scores()["Ada"]) == (FIRST, "4 graded")


def test_a_stored_file_that_she_edited_on_purpose_can_replace_the_original(room):
    stored = room.out / "instructor/received/1-responses.csv"
    stored.write_text(FIRST.replace("16 or 0", "16"), "utf-8")
    room.grade(stored, forget=stored)
    room.grade()
    assert room.scores()["Ben"] == "2 graded"


def test_a_reissue_keeps_the_sheets_and_keys_that_it_replaces(tmp_path):
    quizgen.build("weekly", tmp_path, html=True)
    before = contents(tmp_path)
    quizgen.build("weekly", tmp_path, html=True, reissue=True)
    with zipfile.ZipFile(tmp_path / "instructor/superseded/before-reissue-1.zip") as kept:
        assert all(kept.read(name) == data for name, data in before.items() if data and name.endswith(".html"))


def test_runs_at_once_take_turns_whatever_their_temporary_folders(room, tmp_path):
    def started(number, name):
        (scratch := tmp_path / f"tmp{number}").mkdir()
        command = [sys.executable, "-m", "quizgen", "correct", room.out, "--student", name, "--score", "1"]
        return subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}, stdout=subprocess.DEVNULL)

    runs = [started(*pair) for pair in enumerate(["Ada", "Ben", "Cleo", "José"])]
    assert [run.wait() for run in runs] == [0] * 4
    assert (len(rulings(room.out)), set(room.scores().values())) == (4, {"1 graded"})
    assert sorted(path.name for path in room.out.glob(".*")) == []


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can act as another account")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_accounts_that_share_a_folder_can_each_grade_in_it(request):
    home = Path(tempfile.mkdtemp())  # pytest's own folders are closed to other accounts
    request.addfinalizer(lambda: shutil.rmtree(home))
    home.chmod(0o755)
    (home / "out").mkdir()
    (home / "out").chmod(0o777)
    room = Classroom(home)
    files = {1: room.file(FIRST), 2: room.file(SECOND)}
    quizgen.grade(shutil.copytree(room.out, home / "trial"), files.values())  # loads all that is needed
    for account in (1, 2):
        if not (child := os.fork()):
            try:
                os.setgid(5000 + account)
                os.setuid(5000 + account)
                room.grade(files[account])
                os._exit(0)
            except BaseException:
                traceback.print_exc()
                os._exit(1)
        assert os.waitpid(child, 0)[1] == 0
    assert len(room.scores()) == 4


def save_as_workbook(room, *points):
    rows = room.table("review")
    for row, typed in zip(rows, points, strict=False):
        row["points"] = typed
    with xlsxwriter.Workbook(room.out / "results/review.xlsx") as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate([rows[0].keys(), *(row.values() for row in rows)]):
            sheet.write_row(number, 0, list(cells))
    return rows


@pytest.mark.parametrize("age", [-1000, 1000])
def test_no_ruling_depends_on_the_time_of_a_review_file(room, age):
    def grade():
        time = (room.out / "results/review.csv").stat().st_mtime + age
        os.utime(room.out / "results/review.xlsx", (time, time))
        room.grade()
        return room.scores()["Ben"]

    save_as_workbook(room, 0)
    assert grade() == "0 graded"
    room.review("2")
    assert (grade(), grade()) == ("2 graded", "2 graded")
    room.correct(undo=[1, 2])
    assert grade() == "0 review"
    save_as_workbook(room, 0)
    assert grade() == "0 graded"


def test_a_review_file_that_stayed_open_does_not_bring_an_old_ruling_back(room):
    room.review("1")
    room.grade()
    stale = (room.out / "results/review.csv").read_bytes()
    room.review("2")
    room.grade()
    (room.out / "results/review.csv").write_bytes(stale)
    room.grade()
    assert room.scores()["Ben"] == "2 graded"


def test_two_review_files_that_disagree_are_refused(room):
    save_as_workbook(room, 0)
    room.review("2")
    with pytest.raises(QuizgenError, match=r"ruled on twice in review\.csv and review\.xlsx"):
        room.grade()


@pytest.mark.parametrize(
    "saved",
    [
        lambda header, row: f"{header}\n{row};2",
        lambda header, row: f"{header};\n{row};2",
        lambda header, row: f'"{header}";\n"{row}";2',
        lambda header, row: f"{header}\n{row},2",
    ],
)
def test_points_typed_beside_a_review_file_that_opened_in_one_column_get_a_message(room, saved):
    (row,) = room.table("review")
    room.file(
        saved(",".join(row), ",".join(cell.replace("\n", " ").replace(",", "") for cell in row.values())),
        "out/results/review.csv",
    )
    with pytest.raises(QuizgenError, match="one column"):
        room.grade()


@pytest.mark.parametrize("command", ["grade", "export", "practice", "term", "correct", "build"])
def test_any_command_finishes_the_keys_after_a_killed_ruling(tmp_path, monkeypatch, command):
    room = Classroom(tmp_path, FIXED, html=True)
    room.grade(FIRST)
    land = Transaction._land

    def dying(self, staged, name):
        land(self, staged, name)
        if name == "instructor/grading.json":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Transaction, "_land", dying)
        room.correct(key={"Q1": "1717"})
    assert read_csv(room.out / "instructor/key.csv")[0]["answer"] == "16"
    COMMANDS[command](room)
    assert read_csv(room.out / "instructor/key.csv")[0]["answer"] == "1717"
    assert room.scores()["Ada"] == "2 graded"
    pages = [room.out / "instructor/key.html", *room.out.glob("instructor/solutions/*")]
    assert [("1717" in page.read_text("utf-8")) for page in pages] == [True] * 5


def test_of_two_markers_files_a_mended_copy_replaces_the_one_with_the_same_boxes(tmp_path):
    room = Classroom(tmp_path)
    names = ["Ada Lovelace", "Ben Okafor", "Cleo Okafor"]

    def typed(half, count):
        return room.file("Name,Email,Code,Q1,Q2\n" + "".join(f"{n},,,{half}\n" for n in names[:count]), "responses.csv")

    room.grade(typed("16,", 3))
    room.grade(typed(",0.5 25", 2))
    room.grade(path := typed(",0.5 2.5", 3), forget=path)
    assert list(room.scores().values()) == ["4 graded"] * 3


def test_a_mended_copy_that_was_first_given_without_forget_still_replaces_its_original(room):
    path = room.file(FIRST.replace("16 or 0", "16"), "responses.csv")
    room.grade(path)
    for _ in range(2):
        room.grade(path, forget=path)
        assert (room.scores()["Ben"], room.outcomes()) == ("2 graded", ["counted"] * 2)


def test_a_ruling_on_a_row_holds_when_its_file_is_mended_or_read_in_another_encoding(tmp_path):
    room = Classroom(tmp_path, roster="name,email\nАнна Иванова,a@x.org\n")
    text = (
        "Timestamp,name,email,Q1,Q2\n2026-03-01 10:00,Анна,a@x.org,16,0.5 2.5\n2026-03-01 11:00,Анна,a@x.org,1.30,7 7\n"
    )
    path = tmp_path / "responses.csv"
    path.write_text(text, "cp1251")
    room.grade(path)
    room.correct(row=room.table("rows")[1]["id"], ignore=True)
    room.grade(encoding="windows-1251")
    assert room.outcomes() == ["counted", "ignored"]
    room.grade(room.file(text.replace("1.30", "1.3"), path.name), forget=path)
    room.grade()
    assert (room.scores(), room.outcomes()) == ({"Анна": "4 graded"}, ["counted", "ignored"])


@pytest.mark.parametrize("change", [{"reissue": True}, {"roster": ROSTER + "Dev Patel,dev@example.edu,0099\n"}])
def test_a_record_from_before_the_last_build_is_refused_until_that_is_run_again(room, change):
    older = (room.out / "instructor/record.json").read_bytes()
    room.build(**change)
    name, code = room.record.students[-1].name, room.record.students[-1].code
    room.grade(f"name,code,Q1,Q2\n{name},{code},16,\n")
    before = room.scores()
    (room.out / "instructor/record.json").write_bytes(older)
    with pytest.raises(QuizgenError, match="older than the work that was graded"):
        room.grade()
    room.build(**change)
    room.grade()
    assert room.scores() == before
