"""Simulated students for a built folder: they make known mistakes, slip and carry on, and type in varied forms."""

import csv
from datetime import datetime, timedelta
from itertools import count, cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from quizgen import QuizFolder
from quizgen.answers import LETTERS, ChoiceField, NumberField, WordField
from quizgen.core.exact import Fraction, decimal_text, fits, flat, shaped, truncated
from quizgen.core.schema import from_json
from quizgen.registry import Registry

# What goes wrong in a question, and how often. "zeros" and "invented" may be asked for too.
TYPICAL = {"mistake": 55, "slip": 30, "short": 6, "blank": 7, "unreadable": 2}

_FIRST = "Ada Bao Chidi Dara Emil Farah Goran Hana Ines Jomo Kiran Léa Mateo Nia Omar Priya Quinn Rosa Sven Tariq Zoë"
_LAST = "Abara Berg Costa Dang Eze Fujita García Haddad Ivanov Joshi Kim Lund Mensah Novák Okafor Park Rossi Singh Tan"


class Planted(NamedTuple):
    typed: str
    kind: str = "right"  # or a key of TYPICAL; "followed" is worked rightly from an earlier mistake or slip
    mistake: str = ""


class Simulated(NamedTuple):
    name: str
    email: str
    code: str
    answers: dict[str, Planted]  # by field


def made_up_class(size):
    """Names and emails, all different."""
    first, last = _FIRST.split(), _LAST.split()
    for number, given, family in islice(zip(count(), cycle(first), cycle(last)), size):
        lap = number // (len(first) * len(last))
        yield f"{given} {family}{f' {lap + 1}' if lap else ''}", f"student{number + 1}@example.edu"


def write_roster(path, size):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("name", "email"), *made_up_class(size)])
    return path


def simulate(folder, path, *, students=None, seed=1, wrong=1 / 3, kinds=TYPICAL, plugins=()):
    """Write a Google Forms download to `path`, and return what was planted in it.

    The roster answers (its first `students`, if that is given); without a roster, `students` made-up ones, or one
    for each version. About `wrong` of the answers differ from the key, and at most one thing goes wrong in a question.
    """
    record, registry, random = QuizFolder(Path(folder)).record, Registry(plugins), Random(seed)
    people = [(s.name, s.email, s.code) for s in record.students if not s.withdrawn][:students]
    if not people:
        made_up = made_up_class(students or len(record.versions))
        people = [(*person, version.code) for person, version in zip(made_up, cycle(record.versions))]
    items = {version.code: version.items() for version in record.versions}
    everyone = []
    for name, email, code in people:
        answers = {}
        for item in items[code]:
            sitting = _Sitting(item, record, registry, random)
            size = len(item.fields)
            goes_wrong = random.random() < wrong * 2 * size / (size + 1)  # an error spoils about half of the parts
            kind = random.choices(list(kinds), list(kinds.values()))[0] if goes_wrong else "right"
            answers.update(zip((field.id for field in item.fields), sitting.answers(kind), strict=True))
        everyone.append(Simulated(name, email, code, answers))
    _write_download(path, record, everyone)
    return everyone


def _write_download(path, record, everyone):
    labels = {id: label for q in record.questions for id, label in zip(q.fields, q.labels, strict=True)}
    titles = ["Name", "Code", *(f"{id}. {label}" for id, label in labels.items())]
    header = [title + ending for title in titles for ending in ("", " [Score]", " [Feedback]")]
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writerow(["Timestamp", "Username", "Total score", *header])
        for number, student in enumerate(everyone):
            time = datetime(2026, 3, 2, 16) + timedelta(seconds=37 * number)
            stamp = f"{time:%Y/%m/%d} {time.hour % 12 or 12}:{time:%M:%S} {'AM' if time.hour < 12 else 'PM'} GMT"
            typed = [student.name, student.code, *(student.answers.get(id, Planted("")).typed for id in labels)]
            cells = [cell for text in typed for cell in (text, "-- / 0", "")]
            writer.writerow([stamp, student.email, "0.00 / 0", *cells])


class _Sitting:
    """One student at one question."""

    def __init__(self, item, record, registry, random):
        self.item, self.fields, self.record, self.registry, self.random = item, item.fields, record, registry, random

    def answers(self, kind):
        changes = {} if kind == "right" else getattr(self, kind)()
        return [changes.get(index) or Planted(self.type(field, _key(field))) for index, field in enumerate(self.fields)]

    def blank(self):
        return {self.random.randrange(len(self.fields)): Planted("", "blank")}

    def unreadable(self):
        typed = self.random.choice(["idk", "not sure", "?", "#ERROR!"])
        return {index: Planted(typed, "unreadable") for index, _ in self.some(NumberField)}

    def mistake(self):
        names = list(dict.fromkeys(name for field in self.fields for name in getattr(field, "mistakes", ())))
        if not names:
            return self.slip()
        name, changes = self.random.choice(names), {}
        for index, field in enumerate(self.fields):
            if name in getattr(field, "mistakes", ()):
                changes[index] = Planted(
                    self.type(field, field.mistakes[name]), "followed" if changes else "mistake", name
                )
        return changes

    def short(self):
        for index, field in self.some(NumberField):
            if field.places is not None and len(field.key) == 1:
                cut = (truncated(field.key[0], field.value_places),)
                if not field.accepts(cut) and field.is_rough(cut[0], field.key[0]):
                    return {index: Planted(self.type(field, cut), "short"), **self.following({index: cut})}
        return self.slip()

    def slip(self):
        for index, field in self.some(NumberField):
            values = list(field.as_asked(field.key))
            unit = Fraction(1, 10 ** max((field.value_places or 0) - 1, 2 * field.percent))
            values[self.random.randrange(len(values))] += unit * self.random.choice([-9, -7, -4, -3, 2, 3, 5, 6, 10])
            values = tuple(values)
            known = [field.key, *field.mistakes.values()]
            if any(
                len(v) == len(values) and all(abs(a - b) <= unit for a, b in zip(v, values, strict=True)) for v in known
            ):
                return {}  # it could not be told from the key or a named mistake
            return {index: Planted(self.type(field, values), "slip"), **self.following({index: values})}
        for index, field in self.some(ChoiceField):
            if others := [option for option in range(len(field.options)) if option not in field.right]:
                return {index: Planted(self.type(field, (self.random.choice(others),)), "slip")}
        return {}

    def zeros(self):
        return {
            index: Planted(", ".join("0" * len(field.key)) if isinstance(field, NumberField) else "0", "zeros")
            for index, field in enumerate(self.fields)
        }

    def invented(self):
        """Makes up an easy first answer, and does only the trivial work that follows from it."""
        changes = dict.fromkeys(range(len(self.fields)), Planted("", "blank"))
        if isinstance(first := self.fields[0], NumberField):
            values = (Fraction(self.random.choice([0, 1, -1])),) * len(first.key)
            changes[0] = Planted(self.type(first, values), "invented")
            following = self.following({0: values})
            if 1 in following:
                changes[1] = following[1]._replace(kind="invented")
        return changes

    def some(self, kind):
        """One field of that kind, or none."""
        found = [(index, field) for index, field in enumerate(self.fields) if isinstance(field, kind)]
        return self.random.sample(found, min(len(found), 1))

    def following(self, own):
        """The later answers that change when the student goes on from their own."""
        if max(own) == len(self.fields) - 1:
            return {}
        source = self.record.source(self.item)
        problem = self.registry[source.type]
        answers = {self.fields[index].part: shaped(values, self.fields[index].shape) for index, values in own.items()}
        run = source.task(problem).attempt(from_json(self.item.given, problem.given_type), answers=answers)
        changes = {}
        for index, field in enumerate(self.fields[max(own) + 1 :], max(own) + 1):
            part = run.parts.get(field.part)
            if part is None:
                changes[index] = Planted("", "blank")
            elif isinstance(field, NumberField) and flat(part.value) != field.key:
                changes[index] = Planted(self.type(field, flat(part.value)), "followed")
            elif isinstance(part, ChoiceField):
                chosen = tuple(field.options.index(part.options[option]) for option in part.right)
                if not field.accepts(chosen):
                    changes[index] = Planted(self.type(field, chosen), "followed")
        return changes

    def type(self, field, values):
        if isinstance(field, NumberField):
            return self.type_numbers(field, values)
        if isinstance(field, ChoiceField):
            # Where a mistake leaves a tie, the student picks a wrong option.
            return self.type_choice(field, values if field.select_all else [min(values, key=field.right.__contains__)])
        if isinstance(field, WordField):
            return self.random.choice([str, str.lower, str.capitalize, "{}.".format])(values[0])
        return "I think it is because the model learns from the examples."

    def type_choice(self, field, chosen):
        forms = ["{text}"] * 4
        if not any(len(option) == 1 and option.isalpha() for option in field.options):
            forms += ["{letter}", "{small}", "{letter})", "{letter}. {text}", "option {letter}"]
        form = self.random.choice(forms)
        named = [form.format(text=field.options[i], letter=LETTERS[i], small=LETTERS[i].lower()) for i in chosen]
        return self.random.choice([";", ", "]).join(named)

    def type_numbers(self, field, values):
        random, decimal = self.random, self.record.settings.decimal
        plain = field.text(values, decimal)
        if random.random() < 0.5:
            return plain
        if len(values) > 1:
            entries = plain.split(", " if decimal == "point" else "; ")
            if random.random() < 0.1:
                return "; ".join(f"y{number} = {entry}" for number, entry in enumerate(entries, 1))
            typed = random.choice([", ", " ", "; ", "\n", ","] if decimal == "point" else ["; ", " "]).join(entries)
            return random.choice(["{}", "[{}]", "({})", "{}."]).format(typed.replace("-", random.choice("-−")))
        (value,) = field.as_asked(values)
        if field.percent:
            proportion = decimal_text(value).replace(".", "." if decimal == "point" else ",")
            return random.choice([plain.removesuffix("%"), proportion, plain.replace("%", " percent"), f"≈{plain}"])
        forms = [f" {plain} ", f"{plain}.", f"answer = {plain}", f"Ans: {plain}", plain.replace("-", "−"), f"~{plain}"]
        if field.unit:
            forms += [f"{plain} {field.unit}"] * 2
        if fits(value, 2):
            forms += [
                plain.replace(".", ","),
                f"{value.numerator}/{value.denominator}" if values == field.key == (value,) else plain,
            ]
        return random.choice(forms)


def _key(field):
    if isinstance(field, NumberField):
        return field.key
    return field.right if isinstance(field, ChoiceField) else getattr(field, "accepted", ())
