"""A roster that changes after sheets went out: through `build`, `grade` and `correct`."""

import random
import re

import pytest

import quizgen
from quizgen import QuizgenError
from quizgen.record import Student
from quizgen.students import enrol
from tests.support.classroom import DRAWN, Classroom, read_csv
from tests.support.commands import contents, refused, run

HEADER = "name,email,id\n"
OTHER = "Zoe Quinn,zoe@example.edu,99\n"
MARIA, MARIO = "Maria Lopez,maria@example.edu,", "Mario Lopez,mario@example.edu,"
TWO_PEOPLE = [
    (MARIA, MARIO),
    ("Maria Lopez,,", "Mario Lopez,,"),
    ("Maria Lopez,maria@example.edu,2", "Mario Lopez,mario@example.edu,2"),
    ("Maria Lopez,,2", "Mario Lopez,,2"),
    ("Maria Lopez,,2", "Maria Garcia,,2"),
    ("Maria Lopez,,2", "Tom Baker,,2"),
    ("Maria Lopez,maria@example.edu,20270002", "Tom Baker,tom@example.edu,20270002"),
    (",maria@example.edu,2", ",tom@example.edu,2"),
    ("Maria Lopez,lopez@example.org,", "Mario Lopez,lopez@example.org,"),
    ("Maria Lopez,family@example.org,2", "Pedro Lopez,family@example.org,2"),
    ("Jayden Smith,jsmith@example.org,", "Jaylen Smith,jsmith@example.org,"),
    ("Sam Smith,smiths@example.org,", "Samantha Smith,smiths@example.org,"),
    ("Wang Wei,wang@example.org,2", "Wang Fang,wang@example.org,2"),
    ("Maria Clara Silva,msilva@example.org,", "Maria Eduarda Silva,msilva@example.org,"),
    ("Ben Okafor,ben@example.org,", "Cleo Okafor,ben@example.org,"),
    ("Sam Lee,slee@example.edu,", "Sam Lee,slee2@example.edu,"),
    ("John Smith,jsmith@example.edu,", "John Smith,jasmith@example.edu,"),
    ("Sam Lee,,20270002", "Sam Lee,,20270077"),
    ("Ada Marsh,,", "Ada March,,"),
    ("Ana Chen,,2", "Ana Cheng,,2"),
]
ONE_PERSON = [
    ("Ada Abara,ada@example.edu,12", "Ada Abara,countess@example.org,12"),
    ("Ada Abara,ada@example.edu,12", "Ada Abara,ada@example.edu,21"),
    ("Ada Abara,ada@example.edu,", "Ada King,ada@example.edu,"),
    ("Ada Abara,s2041@example.edu,", "Ada King,s2041@example.edu,"),
    ("Ada Lovelace,ada@example.edu,12", "Augusta Lovelace,ada@example.edu,12"),
    ("Ada Lovelce,family@example.org,", "Ada Lovelace,family@example.org,"),
    ("Jon Smith,jsmith@example.edu,", "John Smith,jsmith@example.edu,"),
    ("Jon Smith,,20270031", "John Smith,,20270031"),
    ("Katherine Ng,katharine@example.edu,", "Katharine Ng,katharine@example.edu,"),
    ("Ada Abraa,ada@gmial.com,", "Ada Abara,ada@gmail.com,"),
    ("Ada Abara,,", "ABARA Ada,ada@example.edu,12"),
    ("Jose Nunez,,", "José Núñez,,"),
    (",ada@example.edu,", "Ada Abara,ada@example.edu,"),
]


class Room(Classroom):
    def __init__(self, home, *rows, **options):
        super().__init__(home, DRAWN, roster=self.roster(rows), **options)

    def roster(self, rows):
        return HEADER + "".join(f"{row}\n" for row in rows) + OTHER

    def relist(self, *rows, **options):
        roster = self.file(self.roster(rows), "roster.csv")
        built = quizgen.build(self.home / "quiz.toml", self.out, roster=roster, pdf=False, **options)
        self.record = built.record
        return "\n".join(built.notices)

    def answer(self, row, student=0, with_code=False):
        """A right answer to the version of the student in that place of the roster."""
        code = self.record.students[student].code
        (version,) = (version for version in self.record.versions if version.code == code)
        key = version.items()[0].fields[0].key_text()
        return f"name,email,id,code,Q1\n{row},{code if with_code else ''},{key}\n"

    def standings(self, *files):
        """In the roster's order, and then the withdrawn."""
        self.grade(*files)
        rows = [row for row in self.table("scores") if row["name"] != "Zoe Quinn"]
        return [f"{row['score']} {row['status']}".strip() for row in rows]


def suggested(notices):
    return re.findall(r'--same "(.*)"', notices)


@pytest.mark.parametrize(("leaver", "newcomer"), TWO_PEOPLE)
def test_a_score_passes_to_another_row_of_the_roster_only_on_her_word(tmp_path, leaver, newcomer):
    room = Room(tmp_path, leaver)
    assert room.standings(room.answer(leaver)) == ["2 graded"]
    same = suggested(room.relist(newcomer))
    assert room.standings() == ["missing", "withdrawn"]
    for _ in range(2):  # she runs the same command again
        room.relist(newcomer, same=same)
        assert room.standings() == ["2 graded"]


@pytest.mark.parametrize(("leaver", "newcomer"), TWO_PEOPLE)
def test_a_leavers_response_that_comes_later_does_not_land_on_the_newcomer(tmp_path, leaver, newcomer):
    room = Room(tmp_path, leaver)
    on_its_way = room.answer(leaver, with_code=True)
    same = suggested(room.relist(newcomer))
    assert room.standings(on_its_way) in (["missing", "withdrawn"], ["review"])
    room.relist(newcomer, same=same)
    assert room.standings() == ["2 graded"]


@pytest.mark.parametrize(("before", "after"), ONE_PERSON)
def test_a_certain_correction_keeps_the_score_unasked(tmp_path, before, after):
    room = Room(tmp_path, before)
    room.grade(room.answer(before))
    assert not suggested(room.relist(after))
    assert room.standings() == ["2 graded"]


def test_a_likely_correction_before_grading_keeps_the_version_and_counts_the_new_address(tmp_path):
    room = Room(tmp_path, "Sam Lee,slee@example.edu,")
    sheet = room.answer("Sam Lee,sam@example.org,", with_code=True)
    room.relist("Sam Lee,sam@example.org,")
    assert room.standings(sheet) == ["2 graded"]


@pytest.mark.parametrize(
    ("leaver", "newcomer", "row"),
    [
        ("Maria Lopez,,2", "Tom Baker,,2", ",,2"),
        ("Ana Ruiz,ruiz@example.org,", "Ava Ruiz,ruiz@example.org,", "A. Ruiz,ruiz@example.org,"),
        ("Sam Lee,,20270002", "Sam Lee,,20270077", "Sam Lee,,"),
        ("Sam Lee,slee@example.edu,", "Sam Lee,slee2@example.edu,", "Sam Lee,,"),
    ],
)
@pytest.mark.parametrize("versions", [None, 1])
def test_a_row_with_only_what_a_leaver_and_a_newcomer_share_waits(tmp_path, leaver, newcomer, row, versions):
    room = Room(tmp_path, leaver, versions=versions)
    on_its_way = room.answer(row)
    room.relist(newcomer)
    room.grade(on_its_way)
    assert room.outcomes() == ["review"]


def test_a_leaver_who_comes_back_has_her_score_and_her_stand_in_keeps_his(tmp_path):
    room = Room(tmp_path, MARIA + "2")
    room.grade(room.answer(MARIA))
    room.relist(MARIO + "2")
    room.grade(f"name,email,id,Q1\n{MARIO},5\n")
    assert "Maria Lopez (maria@example.edu, 2) is now" in room.relist(MARIA + "3", MARIO + "2")
    assert room.standings() == ["2 graded", "0 graded"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["Al Ng,al@x.org,", "Bo Li,bo@x.org,"], ["Al Ng,bo@x.org,", "Bo Li,al@x.org,"]),
        (["Al Ng,,20270001", "Bo Li,,20270002"], ["Al Ng,,20270002", "Bo Li,,20270001"]),
        (["Al Ng,,1", "Bo Li,,2"], ["Al Ng,,2", "Bo Li,,3", "Cy Eze,,1"]),
        (["Sam Lee,a@x.org,1", "Sam Lee,b@x.org,2"], ["Sam Lee,a@x.org,2", "Sam Lee,b@x.org,1"]),
    ],
)
def test_scores_stay_put_when_addresses_or_ids_change_hands(tmp_path, before, after):
    room = Room(tmp_path, *before)
    room.grade(room.answer(before[0]))
    room.relist(*after)
    assert room.standings() == ["2 graded", *["missing"] * (len(after) - 1)]


def test_a_ruling_by_row_number_reaches_whoever_has_it_now(tmp_path):
    room = Room(tmp_path, "Al Ng,,1", "Bo Li,,2")
    room.relist("Cy Eze,,1", "Al Ng,,2", "Bo Li,,3")
    room.grade("name,Q1\nZoe Quinn,1\n")
    room.correct(student="2", score=1)
    assert room.standings() == ["missing", "1 graded", "missing"]


def test_namesakes_are_not_told_apart_by_row_numbers_that_have_moved(tmp_path):
    room = Room(tmp_path, "Al Ng,,1", "Li Wei,,2", "Li Wei,,3", "Bo Li,,4")
    room.grade(room.answer("Li Wei,,2", student=1, with_code=True))
    for _ in range(2):
        room.relist("Li Wei,,1", "Li Wei,,2", "Bo Li,,3")
        assert room.standings() == ["missing"] * 3 + ["withdrawn"] * 3


@pytest.mark.parametrize("reissue", [False, True])
@pytest.mark.parametrize("sheet", ["old", "new"])
def test_confirming_later_keeps_both_codes_and_the_rulings_on_both(tmp_path, sheet, reissue):
    room = Room(tmp_path, MARIA, settings="due = 2027-03-01T18:00:00")
    sheets = {"old": room.answer(MARIO, with_code=True)}
    room.grade("name,Q1\nZoe Quinn,1\n")
    room.correct(student="Maria Lopez", extend="2027-03-09")
    room.relist(MARIO)
    sheets["new"] = room.answer(MARIA, with_code=True)
    room.correct(student="Mario Lopez", score=1)
    room.relist(MARIO, same={"Maria Lopez": "Mario Lopez"}, reissue=reissue)
    assert room.standings() == ["1 graded"]
    room.correct(undo=2)
    header, row = sheets[sheet].splitlines()
    assert room.standings(f"timestamp,{header}\n2027-03-05 10:00,{row}\n") == ["2 graded"]
    assert [row["name"] for row in read_csv(room.out / "instructor/students.csv")] == ["Mario Lopez", "Zoe Quinn"]


def test_with_two_versions_issued_a_new_row_without_a_code_is_not_marked_against_either(tmp_path):
    room = Room(tmp_path, MARIA)
    room.relist(MARIO)
    second = room.answer(MARIO)
    code = room.record.students[0].code
    room.relist(MARIO, same="Maria Lopez=Mario Lopez")
    assert room.standings(second) == ["review"]
    room.review(code)
    assert room.standings() == ["2 graded"]


def test_one_who_answered_only_as_the_newcomer_keeps_that_version_and_is_printed_once(tmp_path):
    room = Room(tmp_path, MARIA)
    room.relist(MARIO)
    room.grade(room.answer(MARIO))
    run("build", tmp_path / "quiz.toml", "-o", room.out, "--html", "--same", "maria@example.edu=Mario Lopez")
    assert room.standings() == ["2 graded"]
    printed = (room.out / "print.html").read_text(encoding="utf-8")
    assert [student.code in printed for student in room.record.students] == [True, True, False]


@pytest.mark.parametrize(
    ("same", "message"),
    [
        ("Maria Lopez", "OLD=NEW"),
        ("Maria Lopez=Nobody", "'Nobody' is not on the roster"),
        ("Mario Lopez=Maria Lopez", "'Maria Lopez' is not on the roster"),
        ("Zoe Quinn=Mario Lopez", "no 'Zoe Quinn' has left"),
        ("Maria Lopez=Sam Lee", "could be Sam Lee .a@x.org.*b@x.org"),
    ],
)
def test_a_confirmation_that_is_not_plain_changes_nothing(tmp_path, same, message):
    room = Room(tmp_path, MARIA)
    room.relist(MARIO, "Sam Lee,a@x.org,", "Sam Lee,b@x.org,")
    before = contents(room.out)
    assert re.search(message, refused("build", tmp_path / "quiz.toml", "-o", room.out, "--no-pdf", "--same", same))
    assert contents(room.out) == before


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("windows-1251", ["Анна Иванова", "Мария Чехова"]), ("windows-1250", ["Łucja Żak", "Jiří Dvořák"])],
)
@pytest.mark.parametrize("remedy", ["option", "saved again"])
def test_garbled_names_are_shown_and_mended_without_loss(tmp_path, encoding, names, remedy):
    roster, text = tmp_path / "class.csv", "\n".join(["name", *names])
    roster.write_bytes(text.encode(encoding))
    room = Classroom(tmp_path, DRAWN, roster=None, versions=2)

    def build(**options):
        return quizgen.build(tmp_path / "quiz.toml", room.out, roster=roster, pdf=False, **options)

    first = build()
    garbled, _ = first.record.students
    assert re.search(rf"read as (windows-|cp)1252: {garbled.name}\n.*--encoding", "\n".join(first.notices), re.I)
    responses = tmp_path / "responses.csv"
    responses.write_bytes(f"name,code,Q1\n{names[0]},{garbled.code},{room.keys[garbled.code][0]}\n".encode(encoding))
    room.grade(responses)
    if remedy == "option":
        build(encoding=encoding)
    else:
        roster.write_text(text, encoding="utf-8")
    students = build().record.students
    assert [(s.name, s.key, s.code) for s in students] == [
        (name, s.key, s.code) for name, s in zip(names, first.record.students, strict=True)
    ]
    room.grade()
    assert room.scores() == {names[0].split()[0]: "2 graded"}


def test_an_unknown_encoding_is_not_remembered(tmp_path):
    with pytest.raises(QuizgenError, match="klingon"):
        Room(tmp_path, MARIA, encoding="klingon")
    assert not (tmp_path / "out/instructor").exists()


GIVEN = ["Maria", "Mario", "Daniel", "Daniela", "Ana", "Ava", "Jon", "Joan", "Sam", "Tim", "Tom", "Wei"]
FAMILY = ["Lopez", "Lopes", "Marsh", "March", "Lee", "Chen", "Cheng"]


@pytest.mark.parametrize("seed", range(100))
def test_through_random_changes_no_graded_student_becomes_another_person(seed):
    rng = random.Random(seed)
    has_email, ids = rng.random() < 0.7, rng.choice(["none", "row", "own"])
    names = rng.sample([(given, family) for given in GIVEN for family in FAMILY], 24)
    emails = [rng.choice([f"{g}.{f}@x.edu", f"{g[0]}{f}{n}@x.edu", f"{f}s@y.org"]) for n, (g, f) in enumerate(names)]

    def listed(person, row):
        id_ = {"none": "", "row": str(row), "own": str(20270000 + person)}[ids]
        return Student(" ".join(names[person]), (emails[person].lower(),) if has_email else (), id_)

    known, owners, present = [], {}, list(range(8))
    for _ in range(8):
        roster = [listed(person, row) for row, person in enumerate(present, 1)]
        known, _ = enrol(known, roster, with_work=owners)
        for person, student in zip(present, known, strict=False):
            assert owners.setdefault(student.key, person) == person
        assert enrol(known, roster, with_work=owners) == (known, [])
        absent = [person for person in range(len(names)) if person not in present]
        for newcomer in rng.sample(absent, 2):
            present[rng.randrange(len(present))] = newcomer
        present.insert(rng.randrange(len(present)), present.pop())
    assert len(owners) == len(set(owners.values()))  # and nobody was split in two


@pytest.mark.parametrize(
    ("stored", "text"),
    [
        ("name\nanita\nBob Li\n", "identifier,github_username,name\nAna Ruiz,aruiz,anita\nRobert Li,bli,Bob Li\n"),
        ("name\naruiz\nbli\n", "NetID\naruiz\nbli\n"),
        ("name\nRuiz\nLi\n", "Legal first name,Last name\nAna,Ruiz\nRobert,Li\n"),
        ("name\nAna Ruiz aruiz\nRobert Li bli\n", "Legal name,NetID\nAna Ruiz,aruiz\nRobert Li,bli\n"),
        ("name\nAna Ruiz\nRobert Li\n", "name,role\nAna Ruiz,Coder\nRobert Li,Designer\n"),
    ],
)
def test_a_roster_that_format_1_read_differently_keeps_everyone_and_their_scores(tmp_path, stored, text):
    """`stored` has the students that such a folder holds for `text`."""
    room = Classroom(tmp_path, DRAWN, roster=stored)
    before = room.record.students
    room.grade(f"Name,Q1\n{before[0].name},{room.keys[before[0].code][0]}\n{before[1].name},0\n")
    for _ in range(2):
        room.build(DRAWN, roster=text)
        assert [(s.key, s.code, s.withdrawn) for s in room.record.students] == [(s.key, s.code, False) for s in before]
        room.grade()
        scores = {row["code"]: (row["score"], row["status"]) for row in room.table("scores")}
        assert scores == {before[0].code: ("2", "graded"), before[1].code: ("0", "graded")}


def test_a_row_marked_as_staff_adds_nobody(tmp_path):
    room = Classroom(tmp_path, DRAWN, roster="name,role\nAna Ruiz,Student\nRobert Li,TA\n")
    assert [student.name for student in room.record.students] == ["Ana Ruiz"]
