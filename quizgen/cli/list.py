import json
import shutil
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

import quizgen
from quizgen.cli.common import plugin_option, say

if TYPE_CHECKING:
    from quizgen.api.catalogue import Catalogue, Description, Key


@click.command("list")
@click.argument("word", default="")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@plugin_option
def command(word: str, as_json: bool, plugins: tuple[Path, ...]) -> None:
    """Show problem types, banks and shipped quizzes.

    WORD narrows the list. A type's name shows its options, parts and mistakes.
    """
    found = quizgen.catalogue(word, plugins=plugins)
    details = quizgen.describe(word, plugins=plugins) if any(t["name"] == word for t in found["types"]) else None
    if as_json:
        click.echo(json.dumps(found | {"types": [details]} if details else found, indent=2))
    elif details:
        say(_described(details))
    else:
        say(_listed(found) if any(found.values()) else [f"Nothing mentions '{word}'. 'quizgen list' shows everything."])


def _listed(found: "Catalogue") -> Iterator[str]:
    for topic in dict.fromkeys(entry["topic"] for entry in found["types"]):
        yield from _section(topic, [(t["name"], t["summary"]) for t in found["types"] if t["topic"] == topic])
    banks = [(bank["name"], f"{bank['title']} ({bank['size']} questions)") for bank in found["banks"]]
    yield from _section('Concept banks (type = "concept", bank = "NAME")', banks)
    yield from _section("Quizzes (quizgen build NAME -o DIR)", [(q["name"], q["title"]) for q in found["quizzes"]])


def _described(details: "Description") -> Iterator[str]:
    yield from (f"{details['name']}: {details['summary']}", "")
    yield from _section("Options", map(_key_row, details["options"]))
    yield from _section("Keys of 'given'", map(_key_row, details["given"]))
    yield from _section("Parts", [(level, ", ".join(parts)) for level, parts in details["parts"].items()])
    yield from _section("Mistakes", details["mistakes"].items())


def _key_row(key: "Key") -> tuple[str, str]:
    default = "" if key["default"] in (None, "", []) else f"default {json.dumps(key['default'])}"
    notes = [
        key["note"],
        " | ".join(map(str, key["choices"])),
        "required" if key["required"] else default or "optional",
    ]
    return key["name"], "; ".join(filter(None, notes))


def _section(title: str, rows: Iterable[tuple[str, str]]) -> Iterator[str]:
    width = max(shutil.get_terminal_size((120, 24)).columns, 60) - 1
    lines = [
        line
        for name, text in rows
        for line in textwrap.wrap(f"{name:<28} {text}", width, initial_indent="  ", subsequent_indent=" " * 31)
    ]
    if lines:
        yield from (title, *lines, "")
