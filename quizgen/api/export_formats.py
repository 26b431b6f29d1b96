"""What each format of `export` makes, and which options it takes. Each imports its own code when it is asked for."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from quizgen.core.errors import QuizgenError
from quizgen.files.csv_out import csv_bytes
from quizgen.record import Record

_NAMES_SHOWN = 5
_VERSIONS_WORTH_A_WORKER = 40


@dataclass(frozen=True)
class Options:
    self_marking: bool = False
    show_answers: bool = False
    opens: str | date | None = None
    closes: str | date | None = None
    send: str | None = None
    form_link: str | None = None
    answers_only: bool = False
    max_mb: float | None = None


class Job(NamedTuple):
    root: Path
    record: Record
    options: Options
    suffix: str  # of the name that was asked for, in lower case
    plugins: Iterable[str | Path]


class Made(NamedTuple):
    name: str  # under instructor/, unless another is asked for
    parts: list[bytes]
    notices: list[str]
    mail_merge: bytes | None = None


class Format(NamedTuple):
    make: Callable[[Job], Made]
    takes: tuple[str, ...] = ()


def _forms_csv(job: Job) -> Made:
    from quizgen.exporting.google.form import form_of
    from quizgen.exporting.google.forms_csv import rows_of, table_notices, workbook

    form = form_of(job.record)
    encode = workbook if job.suffix == ".xlsx" else csv_bytes
    return Made("google-form.csv", [encode(rows_of(form))], list(table_notices(form)))


def _forms_script(job: Job) -> Made:
    from quizgen.exporting.google.form import form_of
    from quizgen.exporting.google.forms_script import Reveal, forms_script, marking_notice

    options, zone = job.options, job.record.settings.timezone
    opens = _moment(options.opens, "--opens", time(0), zone)
    closes = _moment(options.closes, "--closes", time(23, 59, 59), zone)
    if opens and closes and closes <= opens:
        raise QuizgenError("--closes: the form would close before it opens. Give a later time.")
    if closes and closes <= datetime.now().astimezone():
        raise QuizgenError(f"--closes: {closes:%Y-%m-%d %H:%M} has passed. Give a later time.")
    reveal: Reveal = "solutions" if options.show_answers else "keys" if options.self_marking else "nothing"
    form = form_of(job.record)
    notices = [
        "Paste it into a new project at script.google.com, and run makeForm.",
        marking_notice(form, reveal),
        *form.notices,
        *(f"It {does} at {at:%Y-%m-%d %H:%M %Z}." for does, at in (("opens", opens), ("closes", closes)) if at),
    ]
    return Made("google-form.gs", [forms_script(job.record, form, reveal, opens, closes)], notices)


def _moment(given: str | date | None, option: str, whole_day: time, zone: str) -> datetime | None:
    """In the quiz's timezone, or else this computer's. A day alone is taken at `whole_day`."""
    if given is None:
        return None
    text = str(given).strip()
    with suppress(ValueError):
        text = str(datetime.combine(date.fromisoformat(text), whole_day))
    try:
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or ZoneInfo(zone)) if zone or moment.tzinfo else moment.astimezone()
    except (ValueError, OverflowError, OSError):
        raise QuizgenError(f'{option}: {text[:40]!r} is not a date. Write it like "2027-03-05 18:00".') from None


def _handout(job: Job) -> Made:
    from quizgen.api.handing_out import feedback_mails, last_change, worksheet_mails
    from quizgen.exporting.google import handout

    root, record, link = job.root, job.record, handout.checked_link(job.options.form_link or "")
    kind: handout.Kind = "feedback" if job.options.send == "feedback" else "worksheets"
    if kind == "feedback" and link:
        raise QuizgenError("--form-link: feedback is sent without a link. Leave the option out.")
    mails = feedback_mails(root, job.plugins) if kind == "feedback" else worksheet_mails(root, record)
    files = [mail.file for mail in mails if mail.file and not mail.skipped]
    if not files:
        raise QuizgenError(f"{root}: no student has an email address. Add them to the roster and build again.")
    upload = files[0].parent
    notices = [
        f"{len(files)} to send. Upload {upload} to Google Drive, paste the script into a new project at "
        "script.google.com, run listMail, and then sendMail."
    ]
    for reason in dict.fromkeys(mail.skipped for mail in mails if mail.skipped):
        names = [mail.name for mail in mails if mail.skipped == reason]
        more = f" and {len(names) - _NAMES_SHOWN} more" * (len(names) > _NAMES_SHOWN)
        notices.append(f"No email ({reason}): {', '.join(names[:_NAMES_SHOWN])}{more}.")
    if kind == "worksheets" and (not link or handout.is_editor_link(link)):
        notices.append("The .csv is only for other mail-merge tools. It has links if --form-link is a pre-filled one.")
    if any(file.suffix == ".html" for file in files):
        remedy = "grade with --feedback-pdf" if kind == "feedback" else "make them without --html"
        notices.append(f"These are HTML files, which students must download to read. For PDFs, {remedy} first.")
    script = handout.handout_script(record, kind, mails, link, upload.name, last_change(root, mails))
    return Made(f"send-{kind}.gs", [script], notices, csv_bytes(handout.merge_rows(record, kind, mails, link)))


def _lms(target: Literal["moodle", "canvas"], suffix: str, usual_mb: float, job: Job) -> Made:
    from quizgen.exporting.lms.bank import notices

    answers_only, megabytes = job.options.answers_only, job.options.max_mb
    if megabytes is not None and not 0 < megabytes <= 10_000:
        raise QuizgenError(f"--max-mb: {megabytes} is not a size. Give your site's upload limit, such as {usual_mb}.")
    write = getattr(import_module(f"quizgen.exporting.lms.{target}"), target)
    parts = write(job.record, answers_only=answers_only, max_bytes=int((megabytes or usual_mb) * 1e6))
    said = notices(job.record, target, answers_only=answers_only, files=len(parts))
    return Made(f"{'answers-' * answers_only}{target}{suffix}", parts, said)


def _slides(job: Job) -> Made:
    from quizgen.api.slides import slides

    return Made("slides.pdf", [slides(job.root, job.plugins, html=job.suffix in (".html", ".htm"))], [])


def _json(job: Job) -> Made:
    from quizgen.exporting.json_bank import json_bank

    return Made("bank.json", [json_bank(job.record)], [])


FORMATS = {
    "forms-csv": Format(_forms_csv),
    "forms-script": Format(_forms_script, ("self_marking", "show_answers", "opens", "closes")),
    "handout": Format(_handout, ("send", "form_link")),
    "moodle": Format(partial(_lms, "moodle", ".xml", 8), ("answers_only", "max_mb")),
    "canvas": Format(partial(_lms, "canvas", ".zip", 100), ("answers_only", "max_mb")),
    "slides": Format(_slides),
    "json": Format(_json),
}
