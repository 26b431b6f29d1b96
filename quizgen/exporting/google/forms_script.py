"""An Apps Script that makes the Google Form, with its figures and tables as pictures."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from typing import Any, Literal, TypeAlias

from quizgen.core.errors import QuizgenError, at
from quizgen.exporting.google.form import Box, Form, Section, digest, form_file_name, one_line, say, script
from quizgen.exporting.google.pictures import picture_of, svg_to_png, table_picture
from quizgen.presenting.blocks import Figure, Passage, Table, text_of
from quizgen.record import Record

# "keys" gives Forms the right options, and keeps the form closed until she has told Forms not to show them.
Reveal: TypeAlias = Literal["nothing", "keys", "solutions"]
Entry: TypeAlias = dict[str, Any]

SHOWN_WIDTH = 600  # pixels; the most that fits a form's card
_FIGURE_SCALE = 1.3  # a form's text is larger than a worksheet's


def forms_script(
    record: Record, form: Form, reveal: Reveal, opens: datetime | None = None, closes: datetime | None = None
) -> bytes:
    if reveal != "nothing" and not form.holds_questions:
        raise QuizgenError(
            "each version has its own key, so the answer form cannot mark or show answers. "
            "Leave that option out; 'quizgen grade' marks the form and writes each student's feedback."
        )
    description, items = _opening(form.introduction)
    items += [_box(box, "nothing") for box in form.identity]
    for section in form.sections:
        with at(f"question {section.title}"):
            items += (
                _page(record, section, reveal) if form.holds_questions else [_box(b, reveal) for b in section.boxes]
            )
    boxes = [box for section in form.sections for box in section.boxes]
    content = {
        "fileName": form_file_name(record),
        "title": form.title,
        "description": description,
        "received": say(record, "received", reveal != "nothing" and all(box.options for box in boxes)),
        "waitsForSettings": reveal == "keys",
        "items": items,
    }
    times = {"opens": opens and opens.isoformat(), "closes": closes and closes.isoformat()}
    return script("google-form.js", FORM_TIMES=times, FORM={"id": digest(content), **content})


def marking_notice(form: Form, reveal: Reveal) -> str:
    """What Forms will and will not mark."""
    boxes = [box for section in form.sections for box in section.boxes]
    if not form.holds_questions:
        return "This is an answer form: the questions are on the worksheets, and 'quizgen grade' marks the answers."
    if reveal == "nothing":
        said = "The form holds no keys, so students see none. Give --self-marking for Forms to mark the choices."
    elif reveal == "keys":
        said = "Forms marks the choices. The form stays closed until you hide its keys, as the script's log explains."
    else:
        said = "Students see the keys and worked solutions as soon as they submit."
    if all(box.options for box in boxes):
        return said
    return (
        f"{said} A script cannot set the key of a typed answer: 'quizgen grade' marks those. "
        'With answer_as = "choice" in the quiz file, Forms can mark every calculation itself.'
    )


def _page(record: Record, section: Section, reveal: Reveal) -> list[Entry]:
    text, content = _opening(section.content)
    entries: list[Entry] = [{"kind": "page", "title": section.title, "help": text}, *content]
    for box in section.boxes:
        entries += [*_shown(box.figures), _box(box, reveal)]
        if reveal == "solutions":
            key = say(record, "answer", box.right) if box.right else ""
            solution = section.solution if box is section.boxes[-1] else ""
            entries[-1]["feedback"] = "\n\n".join(filter(None, (key, solution)))
    return entries


def _opening(content: Iterable[Passage]) -> tuple[str, list[Entry]]:
    """The text before the first picture, and items for the rest."""
    entries = list(_shown(content))
    return (entries[0]["help"], entries[1:]) if entries and entries[0]["kind"] == "note" else ("", entries)


def _shown(content: Iterable[Passage]) -> Iterator[Entry]:
    """Paragraphs that follow one another make one note."""
    worthy = [passage for passage in content if not isinstance(passage, Figure) or passage.is_worth_showing]
    for is_text, group in groupby(worthy, lambda passage: isinstance(passage, str)):
        if is_text:
            yield {"kind": "note", "title": "", "help": "\n\n".join(map(text_of, group))}
        else:
            yield from [_image(passage) for passage in group if not isinstance(passage, str)]


def _image(shown: Table | Figure) -> Entry:
    """A script can set no alt text, so the picture's title and help text say what it shows."""
    if isinstance(shown, Table):
        picture, title, rows, scale = table_picture(shown), shown.title, shown.description, 1.0
    else:
        picture = svg_to_png(shown.source, 2 * _FIGURE_SCALE) if shown.tag == "svg" else picture_of(shown.source)
        title, rows, scale = shown.description, "", 1 if shown.is_from_a_file else _FIGURE_SCALE
    return {
        "kind": "image",
        "title": one_line(title),
        "help": rows,
        "width": min(round(picture.width * scale), SHOWN_WIDTH),
        "type": picture.mime,
        "data": b64encode(picture.data).decode(),
    }


def _box(box: Box, reveal: Reveal) -> Entry:
    entry: Entry = {
        "kind": box.kind,
        "title": box.title,
        "help": box.help,
        "required": box.required,
        "points": box.points,
    }
    if box.options:
        entry["options"] = box.options
        if reveal != "nothing":
            entry["right"] = box.right
    if box.check:
        entry["check"] = box.check._asdict()
    return entry
