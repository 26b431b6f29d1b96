"""Hands in answers made from the keys, and reads the pages that grading writes."""

from bs4 import BeautifulSoup

from tests.support.classroom import write_csv

HOSTILE = ["=1+1", "<script>window.hacked=1</script>", "{{ 7*7 }}", "../x", '"><img src=x onerror="window.hacked=1">']
WITH_MISTAKES = """
[[question]]
type = "number"
title = "Updates"
topic = "Training"
text = "There are {{ n }} batches. How many updates are made in 3 epochs?"
draw = { n = { from = 100, to = 9999 } }
answer = "3 * n"
solution = "Each of the 3 epochs has {{ n }} updates."
mistakes = { one-epoch = { answer = "n", feedback = "That is one epoch only." } }

[[question]]
type = "number"
title = "Area"
topic = "Images"
text = "How many pixels has a 5 by 5 image?"
answer = 25
solution = "Five rows of five make twenty-five."
mistakes = { added = { answer = 10, feedback = "Multiply the sides." } }
"""


def fields_of(record, code):
    (version,) = (version for version in record.versions if version.code == code)
    return {field.id: field for item in version.items() for field in item.fields}


def right_but(record, code, **typed):
    """A version's keys, but for `typed`: a text, or the name of a mistake to make."""
    answers = {}
    for id_, field in fields_of(record, code).items():
        text = typed.get(id_, field.key_text())
        answers[id_] = field.text(field.mistakes[text]) if text in getattr(field, "mistakes", ()) else text
    return answers


def responses(path, record, rows):
    """Each row is a name, a code and the answers by field."""
    ids = [id_ for question in record.questions for id_ in question.fields]
    body = [[name, code, *(answers.get(id_, "") for id_ in ids)] for name, code, answers in rows]
    return write_csv(path, [["Name", "Code", *ids], *body])


def handed_in(room, **by_given_name):
    """A response file from those named: `Ada={"Q1": "7"}` is right but for Q1."""
    students = {student.name.split()[0]: student for student in room.record.students}
    rows = [
        (students[name].name, students[name].code, right_but(room.record, students[name].code, **typed))
        for name, typed in by_given_name.items()
    ]
    return responses(room.file(""), room.record, rows)


def page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def text_of(element):
    return " ".join(element.get_text().split())
