import pytest

from quizgen import QuizgenError
from quizgen.grading.identity import Identifier
from quizgen.responses.received import Received
from quizgen.responses.submissions import read_submissions
from tests.support.classroom import DRAWN, ROSTER, Classroom, read_csv

HEADER = "email,name,id,code,Q1\n"
LARGER = ROSTER + "Maria Lopez,mlopez@example.edu,\nSam Lee,pupil12@example.edu,\nSam Lee,pupil13@example.edu,\n"


@pytest.fixture(scope="module")
def whose(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("class"), DRAWN, roster=LARGER)
    codes = room.codes | {
        "ada": f" {room.codes['Ada'].lower()}",
        "Ad": room.codes["Ada"][:-1],
        "Be": room.codes["Ben"][1:],
    }

    def identify(cells):
        data = f"{HEADER}{cells.format(**codes)},1".encode()
        ((_, (row,)),) = read_submissions(Received("file", "file", "", 1, 0, None), data, room.record, set())
        match = Identifier(room.record).match(row, None, set())
        assert match.doubt or match.code == match.student.code
        return None if match.doubt else match.student.name.split()[0]

    return identify


@pytest.mark.parametrize(
    ("cells", "name"),
    [
        (" ADA@Example.edu ,,,", "Ada"),
        ("ada@exmaple.edu,,,", "Ada"),
        (",lovelace  ADA,,", "Ada"),
        (",Ada Lovelase,,", "Ada"),
        (",Ada Byron Lovelace,,", "Ada"),
        (",AdaLovelace,,", "Ada"),
        (",Ada L.,,", "Ada"),
        (",Ada,,", "Ada"),
        (",,12,", "Ada"),
        (",,,{ada}", "Ada"),
        ("ada@example.edu,,,{Ad}", "Ada"),
        ("ada@example.edu,,,I lost it", "Ada"),
        ("uncle@example.com,Ada Lovelace,,{Ada}", "Ada"),
        ("uncle@example.com,Addie Lovelace,,{Ada}", "Ada"),
        ("mama@example.org,jose nunez,,", "José"),
        ("family@example.org,Cleo,,", "Cleo"),
        ("family@example.org,Benjamin Okafor,,", "Ben"),
        ("family@example.org,,,{Ben}", "Ben"),
        ("family@example.org,,,{Be}", "Ben"),
        ("mlopes@example.edu,,,", "Maria"),
        (",Sam Lee,,{Sam}", "Sam"),
    ],
)
def test_a_row_that_leaves_no_doubt_finds_its_student(whose, cells, name):
    assert whose(cells) == name


@pytest.mark.parametrize(
    "cells",
    [
        "zed@example.com,Zed Stranger,,",
        ",Zed Stranger,,{Ada}",
        ",Zed Lovelace,,{Ada}",
        ",Zed Lovelace,,",
        "ada@example.edu,,,{Ben}",
        "ada@example.edu,,,K7M4XP",
        "ada@example.edu,Ben Okafor,,{Ben}",
        "ada@example.edu,Cleo,,",
        "family@example.org,,,",
        "family@example.org,Cleo Okafor,,{Ben}",
        ",Okafor,,",
        ",Sam Lee,,",
        ",Mario Lopez,,",
        "jlopez@example.edu,,,",
        "pupil14@example.edu,,,",
        ",,13,",
        ",,,",
    ],
)
def test_a_row_that_could_be_someone_elses_waits_for_review(whose, cells):
    assert whose(cells) is None


def test_a_stranger_cannot_replace_a_students_own_submission(tmp_path):
    room = Classroom(tmp_path, DRAWN)
    room.grade(f"{HEADER}ada@example.edu,,,,{room.key('Ada')}\nzed@example.com,Ada Lovelace,,,5\n")
    assert (room.scores(), room.outcomes()) == ({"Ada": "2 review"}, ["counted", "review"])


@pytest.mark.parametrize(
    ("decision", "scores"),
    [
        ("count", {"Ada": "2 graded"}),
        ("{Ada}", {"Ada": "0 graded"}),
        ("Ben Okafor", {"Ben": "2 graded"}),
        ("ignore", {}),
    ],
)
def test_a_row_with_another_students_code_is_settled_in_the_review_file(tmp_path, decision, scores):
    room = Classroom(tmp_path, DRAWN)
    room.grade(f"{HEADER}ada@example.edu,,,{room.codes['Ben']},{room.key('Ben')}\n")
    assert room.scores() == {"Ada": "review"}
    assert f"2 as {room.codes['Ben']}, 0 as {room.codes['Ada']}" in room.table("review")[0]["why"]
    room.review(decision.format(**room.codes))
    assert room.grade().waiting == 0
    room.grade()
    assert room.scores() == scores


def test_a_corrected_address_still_finds_its_student_and_a_withdrawn_one_is_not_scored(tmp_path):
    room = Classroom(tmp_path, DRAWN)
    rows = f"{HEADER}ada@example.edu,,,,{room.key('Ada')}\n,Ben Okafor,,,{room.key('Ben')}\n"
    room.build(DRAWN, roster=ROSTER.replace("ada@", "countess@").replace("Ben Okafor,family@example.org,0034\n", ""))
    room.grade(rows)
    assert room.scores() == {"Ada": "2 graded", "Ben": "withdrawn"}


def test_after_a_reissue_old_codes_and_earlier_files_still_grade_but_no_code_waits(tmp_path):
    room = Classroom(tmp_path, DRAWN)
    room.grade(f"{HEADER},Cleo Okafor,,,{room.key('Cleo')}\n")
    old = f",Ada Lovelace,,{room.codes['Ada']},{room.key('Ada')}\n"
    room.build(DRAWN.replace("+ 1", "+ 2"), reissue=True)
    room.grade(f"{HEADER}{old},Ben Okafor,,{room.codes['Ben']},{room.key('Ben')}\n,José Núñez,,,{room.key('José')}\n")
    assert room.scores() == {"Ada": "2 graded", "Ben": "2 graded", "Cleo": "2 graded", "José": "review"}


def test_with_dealt_versions_a_code_alone_names_no_one(tmp_path):
    room = Classroom(tmp_path, DRAWN, versions=2)
    room.grade(f"{HEADER},Ada Lovelace,,,{room.key('Ada')}\n,,,{room.codes['Ben']},{room.key('Ben')}\n")
    assert (room.scores(), room.outcomes()) == ({"Ada": "2 graded"}, ["counted", "review"])


def test_the_key_of_dealt_versions_names_every_student_and_scores_full_marks_typed_back(tmp_path):
    room = Classroom(tmp_path, DRAWN, versions=2, roster="name\nAda\nBen\nCleo\n")
    key = read_csv(room.out / "instructor/key.csv")
    room.grade("student,code,Q1\n" + "".join(f"{row['student']},{row['code']},{row['answer']}\n" for row in key))
    assert room.scores() == dict.fromkeys(["Ada", "Ben", "Cleo"], "2 graded")


def test_a_ruling_takes_part_of_a_name_that_fits_one_student_but_no_misspelling(tmp_path):
    identifier = Identifier(Classroom(tmp_path, DRAWN).record)
    assert [identifier.named(part).id for part in ("jose", "Lovelace")] == ["0078", "0012"]
    for text, message in [("Okafor", "could be"), ("Ada Lovelase", "Did you mean"), ("?", "no student")]:
        with pytest.raises(QuizgenError, match=message):
            identifier.named(text)


@pytest.mark.parametrize("title", ["student", "id"])
@pytest.mark.parametrize("roster", [None, "id\n1-11\n11-1\n111\n"])
def test_ids_with_the_same_digits_are_different_people(tmp_path, title, roster):
    room = Classroom(tmp_path, roster=roster, versions=roster and 1)
    room.grade(f"{title},Q1,Q2\n1-11,16,0.5 2.5\n11-1,16,\n111,5,\n")
    assert room.scores() == {"1-11": "4 graded", "11-1": "2 graded", "111": "0 graded"}


def test_an_id_may_be_typed_with_or_without_its_gaps(tmp_path):
    room = Classroom(tmp_path, roster="name,id\nAda,20-345\nBen,20678\n")
    room.grade("id,Q1,Q2\n20345,16,\n20 678,5,\n")
    assert room.scores() == {"Ada": "2 graded", "Ben": "0 graded"}


def test_names_without_letters_are_still_names(tmp_path):
    room = Classroom(tmp_path, roster=None)
    room.grade("name,Q1,Q2\n😀,16,\n😎,5,\n=1+1,16,\n+1+1,5,\n")
    assert [row["score"] for row in room.table("scores")] == ["2", "0", "2", "0"]


def test_without_a_roster_anyone_may_answer_and_siblings_stay_apart(tmp_path):
    room = Classroom(tmp_path, DRAWN, roster=None, versions=3)
    code, (key,) = next(iter(room.keys.items()))
    people = ["m@x.org,Al Li", "m@x.org,Bo Li", "M@x.org,al  li", "other@x.org,Al Li", ","]
    room.grade(
        HEADER + "".join(f"{who},,{code},{key if n else 5}\n" for n, who in enumerate(people)) + "z@x.org,,,,5\n"
    )
    labels = ["m@x.org", "m@x.org", "other@x.org", code]
    assert [(row["student"], row["score"]) for row in room.table("scores")] == [(label, "2") for label in labels]
    assert room.outcomes() == ["not counted", "counted", "counted", "counted", "counted", "review"]


def test_an_inexact_match_that_was_graded_is_not_replaced_by_a_later_exact_one(tmp_path):
    room = Classroom(tmp_path, DRAWN)
    room.grade(f"{HEADER}ada@exmaple.edu,,,,5\n")
    room.grade(f"{HEADER}ada@example.edu,,,,{room.key('Ada')}\n")
    assert room.scores() == {"Ada": "0 review"}


def test_a_canvas_roster_has_no_addresses_so_its_logins_stand_in_for_them(tmp_path):
    room = Classroom(tmp_path, DRAWN, roster='Section,Student,ID,SIS Login ID\nA,"Test, Ada",3011,atest\n')
    room.grade(f"{HEADER}atest@example.edu,,,,{room.key('Ada')}\n")
    assert room.scores() == {"Ada": "2 graded"}
