import pytest

import quizgen
from tests.support.classroom import FIXED, ROSTER, Classroom
from tests.support.reports import handed_in, page, text_of

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (501)
    Points Possible,,,,,10
"Zuse, Ada",3011,S1,ada,Sec A,8.5
"de la Cruz, Ben",3012,,ben,Sec B,
"Émery, Cleo",3013,S3,cleo,Sec A,
"""
RACE = """Timestamp,Name,Q1,Q2
2026-03-02 10:00:05,Ada Lovelace,16,"0.5, 2.5"
2026-03-02 10:00:01,Ben Okafor,16,"0.5, 2.5"
2026-03-02 10:00:05,Cleo Okafor,16,"0.5, 2.5"
2026-03-02 09:00:00,José Núñez,16,
"""


def lines(room, name):
    return (room.out / f"results/{name}.csv").read_text(encoding="utf-8-sig").splitlines()


def test_canvas_gets_back_its_own_columns_with_the_one_that_she_names(tmp_path):
    room = Classroom(tmp_path, roster=CANVAS)
    room.grade(handed_in(room, Ada={"Q2": "0.5, 9"}), gradebook_column="Quiz 1 (501)")
    room.correct(student="Ben de la Cruz", excuse=True)
    assert lines(room, "gradebook-canvas") == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (501)",
        "    Points Possible,,,,,4",
        '"Zuse, Ada",3011,S1,ada,Sec A,3',
        '"de la Cruz, Ben",3012,,ben,Sec B,EX',
    ]
    assert [row["name"] for row in room.table("gradebook-classroom")] == ["Ben de la Cruz", "Cleo Émery", "Ada Zuse"]


def test_canvas_is_given_no_id_or_login_that_could_be_someone_elses(tmp_path):
    room = Classroom(tmp_path)
    room.grade(handed_in(room, Ada={}, Ben={}))
    assert lines(room, "gradebook-canvas")[2:4] == ["Ada Lovelace,,0012,ada@example.edu,,4", "Ben Okafor,,0034,,,4"]


@pytest.mark.parametrize(
    ("column", "title"), [("Final Score 2", "Final score 2"), ("ID", "ID score"), ("=1+1", "'=1+1")]
)
def test_a_column_name_that_would_be_misread_is_changed(tmp_path, column, title):
    room = Classroom(tmp_path)
    room.grade(handed_in(room, Ada={}), gradebook_column=column)
    assert lines(room, "gradebook-canvas")[0].endswith(f",Section,{title}")


def test_moodle_is_matched_by_id_where_siblings_share_an_address(tmp_path):
    room = Classroom(tmp_path)
    room.grade(handed_in(room, Ada={}, Ben={"Q1": "1"}))
    assert lines(room, "gradebook-moodle") == [
        "ID number,Name,Homework",
        "0012,Ada Lovelace,4",
        "0034,Ben Okafor,2",
    ]


def test_moodle_never_gets_a_blank_or_shared_key(tmp_path):
    roster = "name,email\nAda A,ada@example.edu\nBen B,\nCleo C,family@example.org\nDev C,family@example.org\n"
    room = Classroom(tmp_path, roster=roster)
    graded = room.grade(handed_in(room, Ada={}, Ben={}, Cleo={}))
    assert lines(room, "gradebook-moodle") == ["Email address,Name,Homework", "ada@example.edu,Ada A,4"]
    assert any(line.endswith("of their own: Ben B; Cleo C.") for line in graded.lines)


def test_scores_out_of_different_totals_are_put_on_one_scale_and_the_withdrawn_left_out(tmp_path):
    room = Classroom(tmp_path)
    room.grade(handed_in(room, Ada={"Q1": "1"}))
    room.build(FIXED.replace("points = 2", "points = 5"), reissue=True, roster=ROSTER.rsplit("José", 1)[0])
    room.grade(handed_in(room, Ben={}))
    assert [(row["score"], row["max_score"]) for row in room.table("gradebook-classroom")] == [
        ("5", "10"),
        ("10", "10"),
        ("", "10"),
    ]


def test_a_tie_goes_to_whoever_was_first_and_is_otherwise_shared(tmp_path):
    room = Classroom(tmp_path, settings="competition = true")
    room.grade(RACE)
    assert [(row["rank"], row["name"], row["score"]) for row in room.table("leaderboard")] == [
        ("1", "Ben Okafor", "4"),
        ("2", "Ada Lovelace", "4"),
        ("2", "Cleo Okafor", "4"),
        ("4", "José Núñez", "2"),
    ]
    assert "whoever handed in first" in text_of(page(room.out / "results/leaderboard.html").body)


def test_right_answers_break_a_tie_before_time_does(tmp_path):
    room = Classroom(tmp_path, FIXED.replace("2.5]\npoints = 2", "2.5]\npoints = 4"), settings="competition = true")
    room.grade('Timestamp,Name,Q1,Q2\n2026-03-02 10:00,Ada Lovelace,1,"0.5, 9"\n2026-03-02 11:00,Ben Okafor,16,\n')
    assert [(row["name"], row["score"]) for row in room.table("leaderboard")] == [
        ("Ben Okafor", "2"),
        ("Ada Lovelace", "2"),
    ]


def test_hidden_names_are_known_only_to_her_and_to_each_entrant(tmp_path):
    room = Classroom(tmp_path, settings="competition = true")
    quizgen.grade(room.out, room.file(RACE), hide_names=True)
    public = "".join(path.read_text(encoding="utf-8") for path in room.out.glob("results/leaderboard.*"))
    assert not any(secret in public for secret in ("Ada", "Okafor", "example.", *room.codes.values()))
    winner = room.table("leaderboard")[0]["name"]
    assert f"1,{winner},family@example.org,Ben Okafor" in (room.out / "instructor/entrants.csv").read_text("utf-8")
    assert f"you are {winner}" in text_of(page(next(room.out.glob("results/feedback/Ben*"))))
    room.build()
    room.grade()
    assert not [*room.out.glob("results/leaderboard.*"), *room.out.glob("instructor/entrants.csv")]


def test_a_leaderboard_is_provisional_while_whole_entries_wait(tmp_path):
    room = Classroom(tmp_path, settings="competition = true")
    room.grade("name,Q1,Q2\nAda Lovelace,16,\nZed Stranger,16,0.5 2.5\nOkafor,16,0.5 2.5\n")
    text = text_of(page(room.out / "results/leaderboard.html").body)
    assert "Provisional leaderboard" in text and "2 entries are still being checked" in text
    assert [row["ranking"] for row in room.table("leaderboard")] == ["provisional"]
    room.review(f"count {room.codes['José']}", "Ben Okafor")
    room.grade()
    assert "rovisional" not in text_of(page(room.out / "results/leaderboard.html").body)
    assert [row["ranking"] for row in room.table("leaderboard")] == ["final"] * 3


def test_files_to_import_leave_out_those_with_no_score_and_the_list_to_type_keeps_them(tmp_path):
    room = Classroom(tmp_path)
    room.grade("name,code,Q1,Q2\nAda Lovelace,,1,\nBen Okafor,K7M4XP,16,\nCleo Okafor," + room.codes["Cleo"] + ",,\n")
    room.correct(student="José", excuse=True)
    assert [line.split(",", 1)[1] for line in lines(room, "gradebook-moodle")[1:]] == [
        "Ada Lovelace,0",
        "Cleo Okafor,0",
    ]
    assert [line.rpartition(",")[2] for line in lines(room, "gradebook-canvas")[2:]] == ["0", "0", "EX"]
    assert len(room.table("gradebook-classroom")) == 4
