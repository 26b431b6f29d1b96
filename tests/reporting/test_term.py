import pytest

import quizgen
from quizgen.problems.concepts._banks import shipped_banks
from quizgen.problems.concepts.concept import subject
from quizgen.record import Student
from quizgen.registry import Registry, topic_of
from quizgen.students import people_in
from tests.support.classroom import ROSTER, Classroom, read_csv
from tests.support.commands import refused, run
from tests.support.reports import WITH_MISTAKES, handed_in, page, text_of


def week(home, name, **options):
    (home / name).mkdir()
    room = Classroom(home / name, WITH_MISTAKES, **options)
    room.out = room.out.rename(home / name / name)
    return room


def test_weeks_and_topics_are_summed_for_each_student(tmp_path):
    one = week(tmp_path, "one", roster=ROSTER.replace("Ada Lovelace,ada@", "Ada Lovelce,aad@").rsplit("José", 1)[0])
    one.grade(handed_in(one, Ada={"Q2": "10"}, Ben={}))
    two = week(tmp_path, "two")
    two.grade(handed_in(two, Ada={}, Cleo={"Q1": "1"}, José={}))
    two.correct(student="Ben Okafor", excuse=True)
    ungraded = week(tmp_path, "three")
    result = run("term", one.out, two.out, two.out, ungraded.out, "-o", tmp_path / "term")
    assert "three is left out" in result.output
    assert (tmp_path / "term/term.csv").read_text(encoding="utf-8-sig").splitlines() == [
        "student,name,Homework (one),Homework (two),points,max_points,percent,missing",
        "ada@example.edu,Ada Lovelace,50,100,3,4,75,0",
        "jose@example.edu,José Núñez,,100,2,2,100,0",
        "family@example.org,Ben Okafor,100,excused,2,2,100,0",
        "family@example.org,Cleo Okafor,missing,50,1,4,25,1",
    ]
    mastery = [(row["Training"], row["Images"]) for row in read_csv(tmp_path / "term/mastery.csv")]
    assert mastery == [("100", "50"), ("100", "100"), ("100", "100"), ("0", "100")]
    topics = page(tmp_path / "term/term.html").select("#topics tbody tr")
    assert list(map(text_of, topics)) == ["Training 80%", "Images 80%"]


def test_a_possible_namesake_has_two_rows_until_the_earlier_week_confirms_him(tmp_path):
    before, after = (f"name,email\nSam Lee,{user}@example.edu\n" for user in ("slee", "sam.lee"))
    one, two = week(tmp_path, "one", roster=before), week(tmp_path, "two", roster=after)

    def points():
        for room in (one, two):
            room.grade(handed_in(room, Sam={}))
        return [row["points"] for row in read_csv(quizgen.term([one.out, two.out], tmp_path / "t").folder / "term.csv")]

    assert points() == ["2", "2"]
    one.build(WITH_MISTAKES, roster=after, same=["slee@example.edu=sam.lee@example.edu"])
    assert points() == ["4"]


def test_a_formula_for_a_name_stays_text(tmp_path):
    room = week(tmp_path, "one", roster=None)
    room.grade("Name,Q1,Q2\n=1+1,1,25\n")
    out = quizgen.term(room.out, tmp_path / "term").folder
    assert [read_csv(out / name)[0]["name"] for name in ("term.csv", "mastery.csv")] == ["'=1+1", "'=1+1"]


def test_nothing_is_written_when_no_folder_is_graded(tmp_path):
    assert "none of these folders is graded" in refused("term", week(tmp_path, "one").out, "-o", tmp_path / "term")
    assert "no quiz was issued here" in refused("term", tmp_path, "-o", tmp_path / "term")
    assert not (tmp_path / "term").exists()


def student(text):
    """`name|email|id|former`, with `?` in front for one who is on no roster."""
    name, email, id_, former = [*text.lstrip("?").split("|"), "", "", ""][:4]
    key = f"guest:{text}" if text.startswith("?") else text
    return Student(name, (email,) * bool(email), id_, key=key, former=(former,) * bool(former))


@pytest.mark.parametrize(
    ("first", "second", "people"),
    [
        ("Jon Smith|j@x.org", "John Smith|j@x.org", 1),
        ("Sam Lee|s@x.org", "Samuel Lee|s@x.org", 1),
        ("Ana Ruiz|a@x.org", "Ana Costa|a@x.org", 1),
        ("Ana Ruiz|ana@gmial.com", "Ana Ruiz|ana@gmail.com", 1),
        ("Ana Ruiz|a@x.org; Bo Li|b@x.org", "Ana Ruiz|new@y.org; Bo Li|b@x.org", 3),
        ("Ana Ruiz|a@x.org|7", "Ana Ruiz|new@y.org|7", 1),
        ("Ana Ruiz|a@x.org", "Ana Ruiz|new@y.org||a@x.org", 1),
        ("Ana Ruiz|a@x.org; Bo Li|b@x.org", "Ana Ruiz|b@x.org; Bo Li|a@x.org", 2),
        ("Àííà Èâàíîâà", "Анна Иванова", 1),
        ("Maria Lopez|maria@x.org", "Mario Lopez|mario@x.org", 2),
        ("Maria Lopez||2", "Mario Lopez||2", 2),
        ("Maria Lopez||2|3", "Tom Baker||2|3", 2),
        ("Maria Lopez||2", "Maria Garcia||2", 2),
        ("Maria Lopez|maria@x.org|20270002", "Tom Baker|tom@x.org|20270002", 2),
        ("Ana Ruiz|ruiz@x.org", "Ava Ruiz|ruiz@x.org", 2),
        ("Ana Ruiz|a@x.org", "Bo Ruiz|a@x.org||Ana Ruiz", 1),
        ("?ruiz ana", "Ana Ruíz|a@x.org|7", 1),
        ("?|a@x.org", "Ana Ruiz|a@x.org", 1),
        ("Ana Ruiz|f@x.org", "Ben Ruiz|f@x.org", 2),
        ("Maria Ruiz|f@x.org", "Mario Ruiz|f@x.org", 2),
        ("?Ana Ruiz|f@x.org", "?Ava Ruiz|f@x.org", 2),
        ("Ana Ruiz|f@x.org; Ava Ruiz|f@x.org", "Ava Ruiz|f@x.org", 2),
        ("Ana Ruiz|f@x.org; Ben Ruiz|f@x.org", "?|f@x.org", 3),
        ("Li Wei|a@x.org", "Li Wei|other@y.org", 2),
        ("Li Wei||1; Li Wei||2", "Li Wei||2; Li Wei||1; ?Li Wei", 3),
        ("Ana Ruiz||1; Bo Li||2; Cy Eze||3", "Bo Li||1; Cy Eze||2", 3),
    ],
)
def test_students_are_followed_through_corrections_and_others_kept_apart(first, second, people):
    classes = [[student(text) for text in listed.split("; ")] for listed in (first, second)]
    found = people_in(classes)
    assert len(found) == people
    assert sum(len(person.seats) for person in found) == sum(map(len, classes))


def test_one_who_was_away_for_a_week_is_followed_and_her_stand_in_is_only_suspected():
    weeks = ["Maria Lopez|maria@x.org|2", "Mario Lopez|mario@x.org|2", "?Maria Lopez", "Maria Lopez|maria@x.org|9"]
    maria, mario = people_in([[student(text)] for text in weeks])
    assert (list(maria.seats), list(mario.seats)) == ([0, 2, 3], [1])
    assert (maria.suspect, mario.suspect.name) == (None, "Maria Lopez")


def test_a_week_without_addresses_does_not_join_two_namesakes():
    weeks = ["Li Wei|a@x.org", "?Li Wei", "Li Wei|other@y.org"]
    assert [list(person.seats) for person in people_in([[student(text)] for text in weeks])] == [[0, 1], [2]]


def test_concept_questions_are_reported_by_subject(tmp_path):
    bank = '[[question]]\ntext = "Which is fair?"\nanswer = "This"\nwrong = ["That"]\n'
    (tmp_path / "week3.toml").write_text(bank, encoding="utf-8")
    (tmp_path / "week4.toml").write_text(f'title = "Ethics"\n{bank.replace("fair", "kind")}', encoding="utf-8")
    banks = ['"cnns"', '"gans"', '"week3.toml"', '"week4.toml"', '"trees"\ntopic = "Forests"']
    questions = "".join(f'[[question]]\ntype = "concept"\nbank = {bank}\n' for bank in banks)
    room = Classroom(tmp_path, f'{questions}[[question]]\ntype = "pooling"\n')
    room.grade(handed_in(room, Ada={"Q1": ""}))
    quizgen.term(room.out, tmp_path / "term")
    (ada,) = (row for row in read_csv(tmp_path / "term/mastery.csv") if row["name"] == "Ada Lovelace")
    subjects = {"Convolutional networks": "50", "GANs": "100", "week3": "100", "Ethics": "100", "Forests": "100"}
    assert dict(list(ada.items())[2:]) == subjects
    report = page(room.out / "results/report.html")
    titles = [f"Q{number}. Concept check: {topic}" for number, topic in enumerate(subjects, 1)]
    assert list(map(text_of, report.select("#questions tbody th")))[:5] == titles
    assert text_of(report.select_one(".lessons h3")) == "Concept check: Convolutional networks"


def test_each_shipped_bank_shares_a_topic_or_has_a_short_one_of_its_own():
    topics = {topic_of(Registry(())[name]) for name in Registry(()).names()}
    assert {subject({"bank": bank.name}) for bank in shipped_banks()} - topics == {"Kinds of learning", "Training"}
