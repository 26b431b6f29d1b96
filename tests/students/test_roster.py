import pytest

import quizgen
from quizgen import QuizgenError
from quizgen.students import read_roster


@pytest.fixture
def roster(tmp_path):
    def read(text):
        (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
        return [student for student in read_roster(tmp_path / "roster.csv").students if not student.withdrawn]

    return read


@pytest.mark.parametrize(
    "text",
    [
        "name,email\nAda Test,ada@example.edu\n",
        "Class 7B\nName: Ms Lee\n\n E-mail Address ;Full Name\n;\n ADA@example.edu ;Ada  Test\n",
        'Student,Email\n"Test, Ada",mailto:ada@example.edu\n',
        "Nom;Prénom;Adresse de courriel\nTest;Ada;ada@example.edu\n",
        "name,email,Teacher email\nAda Test,ada@example.edu,lee@example.edu\n",
        "Last Name,First Name,Email Address,HW\nDate,,,3 May\nPoints,,,10\nTest,Ada,ada@example.edu,9\n",
        "Ada Test,ada@example.edu\n",
        "Ada Test <ada@example.edu>\n",
    ],
)
def test_a_roster_reads_the_same_however_it_is_laid_out(roster, text):
    assert [(student.name, student.emails) for student in roster(text)] == [("Ada Test", ("ada@example.edu",))]


def test_a_canvas_gradebook_gives_what_its_import_needs_and_only_real_students(roster):
    (ada,) = roster(
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (501)\n,,,,,Manual Posting\n    Points Possible,,,,,10\n"
        '"Test, Ada",3011,S1,ada,Sec A,8.5\n"Student, Test",3099,,f00d,Sec A,\n'
    )
    assert (ada.name, ada.id) == ("Ada Test", "S1")
    assert ada.details == {
        **{"canvas id": "3011", "canvas name": "Test, Ada", "sis user id": "S1", "sis login id": "ada"},
        **{"section": "Sec A", "first name": "Ada", "last name": "Test"},
    }


def test_a_moodle_export_gives_name_id_and_email(roster):
    (ada,) = roster("First name,Last name,ID number,Institution,Email address\nAda,van Test,007,,ada@example.edu\n")
    assert (ada.name, ada.id, ada.email, ada.details["last name"]) == (
        "Ada van Test",
        "007",
        "ada@example.edu",
        "van Test",
    )


def test_siblings_namesakes_and_relatives_addresses_are_all_kept(roster):
    students = roster("Parent email,name,email\nm@x.org,Al Li,a@x.org; b@x.org\nm@x.org,Bo Li,\n,Al Li,c@x.org\n")
    assert [student.emails for student in students] == [("a@x.org", "b@x.org", "m@x.org"), ("m@x.org",), ("c@x.org",)]


def test_odd_names_are_students_all_the_same(roster):
    names = [student.name for student in roster("Last name,First name\nDate,Ken\n=1+1,\n<script>,\n???,\n---,\n")]
    assert names == ["Ken Date", "=1+1", "<script>", "???"]


def test_a_bare_list_loses_no_first_line(roster):
    assert [student.name for student in roster("Ada Test\nLi, Bo\nCy King, Jr.\n")] == [
        "Ada Test",
        "Bo Li",
        "Cy King, Jr.",
    ]
    assert [student.label for student in roster("a@x.org\nb@x.org")] == ["a@x.org", "b@x.org"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,email\nAda,a@x.org\nBo,b@x.org\nada,A@x.org\n", "rows 2 and 4 are both ada"),
        ("name,id\nAda,7\nBo,7\n", "rows 2 and 3 have the same ID"),
        ("name,email\nTest, Ada,a@x.org\n", "row 2: more cells"),
        ("name,email\n", "no students"),
        ("", "no students"),
        ("oppilas,osoite\nAda,a@x.org\n", "row 1: cannot tell which column"),
    ],
)
def test_a_roster_that_would_issue_the_wrong_class_is_refused(roster, text, message):
    with pytest.raises(QuizgenError, match=message):
        roster(text)


@pytest.fixture
def build(tmp_path):
    def build(text):
        (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
        built = quizgen.build("weekly", tmp_path / "out", roster=tmp_path / "roster.csv", versions=1, pdf=False)
        return [(s.name, s.email, s.id) for s in built.record.students], "\n".join(built.notices)

    return build


@pytest.mark.parametrize(
    ("text", "email", "id_", "column"),
    [
        (
            "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n"
            "#00910001,#aruiz,_,Ana Ruiz,ana@x.edu,#\n",
            *("ana@x.edu", "00910001", "ID from 'OrgDefinedId'"),
        ),
        ("Username,Last Name,First Name,End-of-Line Indicator\n#aruiz,Ruiz,Ana,#\n", "", "aruiz", "'Username'"),
        (
            "Last Name\tFirst Name\tUsername\tStudent ID\tLast Access\nRuiz\tAna\taruiz\t0091\t\n"
            "Lee_PreviewUser\tPat\tplee_previewuser\t\t\n",
            *("", "0091", "Row 3 is left out: Pat Lee_PreviewUser"),
        ),
        (
            "First Name,Last Name,SID,Email,Role\nAna,Ruiz,0091,ana@x.edu,Student\nPat,Lee,,pat@x.edu,TA\n",
            *("ana@x.edu", "0091", "Row 3 is left out: Pat Lee (TA)"),
        ),
        (
            "Course Information,,\nCourse Title,Machine Learning,\nCRN,10422,\n,,\nSummary Class List,,\n"
            'Student Name,ID,Registration Status\n"Ruiz, Ana",B0091,**Web Registered**\n',
            *("", "B0091", "headings in row 6"),
        ),
        ('Notify,ID,Name,Grade Basis,Program and Plan\n,0091,"Ruiz,Ana",Graded,Biology\n', "", "0091", "'ID'"),
        ('EmplID,NetID,Name\n0091,aruiz,"Ruiz,Ana"\n', "", "0091", "login from 'NetID'"),
        ('Student ID,Name,Quiz 1 [10]\naruiz,"Ruiz, Ana",9\n', "", "aruiz", "name from 'Name'"),
        ("Biology 7,,\nFirst Name,Last Name,Email Address\nAna,Ruiz,ana@x.edu\n", "ana@x.edu", "", "'Email Address'"),
        ("First name,Last name,Email address,Groups\nAna,Ruiz,ana@x.edu,\n", "ana@x.edu", "", "has the teachers too"),
        ("Al Ng,al@x.edu\nname,email\nAna Ruiz,ana@x.edu\n", "ana@x.edu", "", "above the headings in row 2: Al Ng"),
        ("name,email,notes\nAna Ruiz,ana@x.edu,\n,,joins in May\n", "ana@x.edu", "", "Row 3 is left out: joins in May"),
    ],
)
def test_an_export_gives_its_students_and_build_says_what_was_taken(build, text, email, id_, column):
    students, notices = build(text)
    assert students == [("Ana Ruiz", email, id_)]
    assert column in notices


def test_every_row_of_a_github_classroom_roster_is_a_student_before_and_after_accounts_are_linked(build):
    header = "identifier,github_username,github_id,name\n"
    build(header + '"Ruiz, Ana",,,\nbo@x.edu,,,\n20270003,,,\ndeng,,,\n')
    students, _ = build(header + '"Ruiz, Ana",ar,11,Anita\nbo@x.edu,bo,12,\n20270003,cy,13,Cy Eze\ndeng,,,\n,ed,15,\n')
    assert students == [
        ("Ana Ruiz", "", ""),
        ("", "bo@x.edu", ""),
        ("Cy Eze", "", "20270003"),
        ("", "", "deng"),
        ("", "", "ed"),
    ]


def test_a_pupil_called_sid_is_no_heading(roster):
    assert [student.name for student in roster("Ana\nSid\nBo\n")] == ["Ana", "Sid", "Bo"]


@pytest.mark.parametrize(
    "text",
    [
        "name,email,,name,email\nAda Abara,ada@x.edu,,Cleo Diaz,cleo@x.edu\nBen Okafor,ben@x.edu,,,\n",
        "Name 1,Email 1,Name 2,Email 2\nAda Okafor,ada@x.edu,Cleo Okafor,cleo@x.edu\n",
        "Name (group A),,Name (group B)\nAda Abara,,Cleo Diaz\n",
        "First,Last,First,Last\nAda,Abara,Cleo,Diaz\n",
        "ID,ID\n1,3\n2,4\n",
        "email,email\nada@x.edu,cleo@x.edu\nben@x.edu,dan@x.edu\n",
        "name,email,,,\nAda Abara,ada@x.edu,,Cleo Diaz,cleo@x.edu\n",
        "Ada,ada@x.edu,,Cleo,cleo@y.org\nBen,ben@x.edu\n",
        "Ada Abara,,Cleo Diaz\nBen Okafor,,Dan Wu\nEve Ng\n",
        "ada@x.edu,cleo@x.edu\nben@x.edu,dan@x.edu\n",
        "ada@x.edu, ben@x.edu, cleo@x.edu\n",
        "ada@x.edu ben@y.org\n",
        "email\nada@x.edu; ben@x.edu\n",
        "Ada Abara <ada@x.edu>; Ben Okafor <ben@y.org>\n",
        "Ada Abara, Ben Okafor\n",
        "name\nAda, Ben, Cleo\n",
    ],
)
def test_several_students_in_a_row_are_refused(roster, text):
    with pytest.raises(QuizgenError, match=r"column \d .* second list of students|row \d seems to hold several"):
        roster(text)


@pytest.mark.parametrize(
    "text",
    [
        "name,email,email\nAda Abara,ada@x.edu,mum@x.edu\n",
        "name,email,,email 2\nAda Abara,ada@x.edu,,mum@x.edu\n",
        "name,email,parent name,parent email\nAda Abara,ada@x.edu,Eve Abara,mum@x.edu\n",
        "Name,Email,Name2,Parent email\nAda Abara,ada@x.edu,ada,mum@x.edu\n",
        "email,parent email\nada@x.edu,mum@x.edu\n",
        "email\nada@x.edu; mum@x.edu\nben@x.edu\n",
        "Ada Abara,ada@x.edu,mum@x.edu\n",
        "ada@x.edu,mum@y.org\nben@x.edu\n",
    ],
)
def test_a_student_may_have_a_second_address(roster, text):
    ada = roster(text)[0]
    assert ada.emails[0] == "ada@x.edu" and [email[:3] for email in ada.emails] == ["ada", "mum"]
