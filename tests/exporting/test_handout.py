"""The handout script is run against stand-ins for Drive and mail."""

import os
import re
import shutil
import unicodedata
from base64 import b64decode
from functools import partial
from urllib.parse import parse_qsl, urlsplit

import pytest

import quizgen
from quizgen import QuizgenError
from tests.support.classroom import DRAWN, ROSTER, Classroom, read_csv
from tests.support.google import Google, ScriptError

ADDRESSES = ["ada@example.edu", "family@example.org", "family@example.org", "jose@example.edu"]
PREFILLED = "https://docs.google.com/forms/d/e/abc/viewform?usp=pp_url&entry.1=MYNAME&entry.2=MYCODE"


class Teacher(Classroom):
    def __init__(self, home, **build):
        super().__init__(home, DRAWN, html=True, **build)
        self.google = Google()
        self.make_form()

    def rebuild(self, **build):
        self.build(DRAWN, html=True, **build)

    def make_form(self):
        self.google.paste(quizgen.export(self.out, "forms-script").files[0], "form").run("makeForm", "form")

    def prepare(self, project="project", upload="students", **options):
        """Export, upload, paste and list."""
        self.google.paste(quizgen.export(self.out, "handout", **options).files[0], project)
        if upload:
            self.google.upload(self.out / upload)
        return self.google.run("listMail", project)

    def send(self, project="project", **options):
        """Returns the new mail."""
        before = len(self.google["mail"])
        self.prepare(project, **options)
        self.google.run("sendMail", project)
        return self.google["mail"][before:]


@pytest.fixture
def teacher(tmp_path):
    return Teacher(tmp_path)


def attached(mail):
    (file,) = mail["attachments"]
    return b64decode(file["data"]).decode()


def link_in(mail):
    return re.search(r"https://\S+", mail["body"])[0]


def test_each_student_gets_their_own_sheet_and_a_link_with_their_code(teacher):
    mails, boxes = teacher.send(), teacher.google.boxes
    assert [mail["to"] for mail in mails] == ADDRESSES
    for student, mail in zip(teacher.record.students, mails, strict=True):
        assert [code for code in teacher.codes.values() if code in attached(mail)] == [student.code]
        assert mail["subject"] == f"Homework: worksheet for {student.name}"
        filled = dict(parse_qsl(urlsplit(link_in(mail)).query))
        assert [filled[f"entry.{boxes[box]['entry']}"] for box in ("Name", "Code")] == [student.name, student.code]


def test_nothing_is_sent_before_it_has_been_listed(teacher):
    teacher.google.paste(quizgen.export(teacher.out, "handout").files[0]).upload(teacher.out / "students")
    listed = teacher.google.run("sendMail")
    assert teacher.google["mail"] == [] and re.findall("Would send to .*<(.*)>", listed) == ADDRESSES


def test_nothing_is_sent_twice_even_from_a_new_project(teacher):
    assert len(teacher.send()) == 4
    assert teacher.send() == [] and teacher.send("another") == []
    teacher.rebuild(roster=ROSTER + "Dara Dang,dara@example.edu,0090\n")
    assert [mail["to"] for mail in teacher.send("third")] == ["dara@example.edu"]


def test_a_corrected_address_gets_the_sheet(teacher):
    teacher.send()
    teacher.rebuild(roster=ROSTER.replace("ada@", "ada.l@"))
    assert [(mail["to"], mail["subject"][:8]) for mail in teacher.send()] == [("ada.l@example.edu", "Homework")]


def test_the_withdrawn_and_those_without_an_address_get_no_mail_and_are_named(teacher):
    teacher.rebuild(roster=ROSTER.replace("Ada Lovelace,ada@example.edu,0012", "Dara Dang,,0090"))
    exported = quizgen.export(teacher.out, "handout")
    assert "No email (withdrawn): Ada Lovelace." in exported.notices
    assert "No email (no email address is known): Dara Dang." in exported.notices
    assert [mail["to"] for mail in teacher.send()] == [row["email"] for row in read_csv(exported.files[1])]
    assert [mail["to"] for mail in teacher.google["mail"]] == ADDRESSES[1:]


def test_students_who_share_a_version_each_get_it(tmp_path):
    teacher = Teacher(tmp_path, versions=2)
    mails = teacher.send()
    assert len(mails) == 4 and all(s.code in attached(m) for s, m in zip(teacher.record.students, mails, strict=True))


def test_sending_resumes_after_the_daily_quota(teacher):
    teacher.google.set(quota=3)
    assert len(teacher.send()) == 3
    teacher.google.wait(hours=24)
    teacher.google.set(quota=100)
    teacher.google.wait(hours=24)
    assert [mail["to"] for mail in teacher.google["mail"]] == ADDRESSES
    assert teacher.google["projects"]["project"]["triggers"] == []


def test_sending_resumes_after_the_time_limit(teacher):
    teacher.google.set(callMs=5000)
    assert 0 < len(teacher.send()) < 4
    teacher.google.wait(hours=1)
    assert [mail["to"] for mail in teacher.google["mail"]] == ADDRESSES


def test_mail_that_failed_is_tried_again_but_mail_in_doubt_is_not(teacher):
    google = teacher.google
    google.set(failing={"method": "sendEmail", "after": 0, "isFatal": False})
    with pytest.raises(ScriptError, match=r"Sent 3\. 1 could not be sent"):
        teacher.send()
    google.set(failing={"method": "sendEmail", "after": 0, "isFatal": True})
    with pytest.raises(ScriptError, match="Exceeded"):
        google.run("sendMail")
    assert "IN DOUBT: Ada Lovelace" in google.run("sendMail") and len(google["mail"]) == 3


def test_a_reissue_is_sent_with_the_new_form_and_stops_what_was_waiting(teacher):
    teacher.google.set(quota=1)
    teacher.send("old")
    teacher.rebuild(reissue=True)
    with pytest.raises(ScriptError, match="0 forms called"):
        teacher.prepare("new")
    teacher.make_form()
    teacher.google.set(quota=100)
    teacher.google.wait(hours=2)
    assert len(teacher.google["mail"]) == 1
    mails = teacher.send("new")
    assert [mail["subject"].startswith("Updated: ") for mail in mails] == [True, False, False, False]
    for student, mail in zip(teacher.record.students, mails, strict=True):
        assert student.code in attached(mail) and teacher.google.form["id"] in link_in(mail)


def test_a_copy_of_the_folder_gives_the_same_script_whatever_its_files_times(teacher, tmp_path):
    script = quizgen.export(teacher.out, "handout").files[0].read_bytes()
    copy = shutil.copytree(teacher.out, tmp_path / "copy")
    for file in copy.rglob("*"):
        os.utime(file, (2**31 - 1, 2**31 - 1))
    assert quizgen.export(copy, "handout").files[0].read_bytes() == script


def test_a_changed_sheet_replaces_the_older_handout_even_if_its_files_look_older(teacher):
    teacher.send("old")
    for text in (DRAWN.replace("points = 2", "points = 3"), DRAWN):  # the second is the first again
        teacher.build(text, html=True)
        for file in teacher.out.rglob("*"):
            os.utime(file, (0, 0))
        assert len(teacher.send("new")) == 4
        assert teacher.google.run("listMail", "old").count("a newer export replaced this one") == 4


def test_an_outdated_upload_is_never_sent(teacher):
    teacher.google.upload(teacher.out / "students")
    teacher.build(DRAWN.replace("points = 2", "points = 3"), html=True)  # the same names and sizes
    assert teacher.prepare(upload=None).count("not the one that was exported") == 4
    with pytest.raises(ScriptError, match="Sent 0"):
        teacher.google.run("sendMail")
    assert ["3 points" in attached(mail) for mail in teacher.send()] == [True] * 4


def test_files_are_found_in_the_folder_named_with_accents_as_macos_writes_them(teacher):
    script = quizgen.export(teacher.out, "handout").files[0].read_text(encoding="ascii")
    folder = "https://drive.google.com/drive/folders/uploaded-folder-with-a-long-id?usp=sharing"
    teacher.google.paste(script.replace("FOLDER_LINK = ''", f"FOLDER_LINK = '{folder}'"))
    teacher.google.upload(teacher.out / "students", rename=partial(unicodedata.normalize, "NFD"))
    assert teacher.google.run("listMail").count("Would send") == 4


def test_students_never_get_the_editors_link(teacher):
    link = f"https://docs.google.com/forms/u/0/d/{teacher.google.form['id']}/edit#responses"
    assert all("/viewform?" in link_in(mail) for mail in teacher.send(form_link=link))
    assert {row["link"] for row in read_csv(teacher.out / "instructor/send-worksheets-mail-merge.csv")} == {""}


def test_a_prefilled_link_serves_the_table_and_the_script_alike(teacher):
    mails = teacher.send(form_link=PREFILLED)
    rows = read_csv(teacher.out / "instructor/send-worksheets-mail-merge.csv")
    assert [row["link"] for row in rows] == list(map(link_in, mails))
    assert rows[3]["link"].endswith(f"=Jos%C3%A9%20N%C3%BA%C3%B1ez&entry.2={teacher.codes['José']}")
    assert all((teacher.out / "students" / row["file"]).is_file() and row["code"] in row["file"] for row in rows)


def test_sheets_can_go_without_a_form(teacher):
    assert ["http" in mail["body"] for mail in teacher.send(form_link="none")] == [False] * 4


@pytest.mark.parametrize(("link", "cause"), [("my form", "not a web address"), (PREFILLED[:-6] + "K7M4XP", "same")])
def test_a_link_that_would_mislead_is_refused(teacher, link, cause):
    with pytest.raises(QuizgenError, match=cause):
        quizgen.export(teacher.out, "handout", form_link=link)


def test_feedback_goes_to_those_who_answered_and_again_only_where_a_regrade_changed_it(teacher):
    responses = teacher.file(f"name,Q1\nAda Lovelace,{teacher.key('Ada')}\nBen Okafor,1\n")
    quizgen.grade(teacher.out, responses)
    send = partial(teacher.send, send="feedback", upload="results/feedback")
    mails = send()
    assert [mail["subject"] for mail in mails] == [
        f"Homework: feedback for {n}" for n in ("Ada Lovelace", "Ben Okafor")
    ]
    assert "Ada" in attached(mails[0]) and "Ada" not in attached(mails[1])
    quizgen.correct(teacher.out, student="Ben Okafor", score="1")
    (again,) = send("second")
    assert again["subject"] == "Updated: Homework: feedback for Ben Okafor" and attached(again) != attached(mails[1])
    teacher.google.run("sendMail")  # the first script, whose file for Ben is still in Drive
    assert len(teacher.google["mail"]) == 3


def test_feedback_that_a_change_of_points_has_outdated_is_refused(teacher):
    quizgen.grade(teacher.out, teacher.file("name,Q1\nBen Okafor,1\n"))
    teacher.build(DRAWN.replace("points = 2", "points = 3"))
    with pytest.raises(QuizgenError, match="scores have changed"):
        quizgen.export(teacher.out, "handout", send="feedback")


def test_practice_sheets_go_out_with_a_form_of_their_own(teacher):
    teacher.send()
    quizgen.grade(teacher.out, teacher.file(f"name,Q1\nAda Lovelace,{teacher.key('Ada')}\nBen Okafor,1\n"))
    quizgen.practice(teacher.out, html=True)
    teacher.google.paste(quizgen.export(teacher.out / "practice", "forms-script").files[0], "form")
    teacher.google.run("makeForm", "form")
    mails = teacher.send("practice", send="practice", upload="practice/students")
    (ben,) = [mail for mail in mails if "Ben" in mail["subject"]]
    assert teacher.codes["Ben"] not in attached(ben) and not ben["subject"].startswith("Updated")
    assert teacher.google.form["id"] in link_in(ben) and len(teacher.google["forms"]) == 2


@pytest.mark.parametrize(
    ("build", "send", "cause"),
    [
        ({"roster": None}, None, "--roster"),
        ({}, None, "without --no-pdf"),
        ({"roster": "name\nAda Lovelace\n", "html": True}, None, "no student has an email"),
        ({}, "feedback", "no feedback to send"),
        ({}, "practice", "quizgen practice"),
    ],
)
def test_a_handout_with_nothing_to_send_says_what_is_missing(tmp_path, build, send, cause):
    with pytest.raises(QuizgenError, match=cause):
        quizgen.export(Classroom(tmp_path, **build).out, "handout", send=send)
