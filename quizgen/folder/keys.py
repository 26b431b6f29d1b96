"""Finds the versions that a ruling on a key bears on, and puts the new key into them."""

from msgspec.structs import replace

from quizgen.answers import ChoiceField, Field, with_key
from quizgen.folder.ledger import Ledger, Ruling
from quizgen.record import Item, Record, Version


def same_question(item: Item) -> object:
    """Equal for two versions that ask the very same thing, whatever the order of their options."""
    asked = [(f.ask, sorted(f.options) if isinstance(f, ChoiceField) else f.key_text()) for f in item.fields]
    return item.number, item.source, item.prompt, asked


class KeyRulings:
    """The `key` and `accept` rulings in force. Each names one version, and holds for all that ask the same."""

    def __init__(self, record: Record, ledger: Ledger) -> None:
        versions = {version.code: version for issue in record.issues for version in issue.versions}
        self._decimal = record.settings.decimal
        self._rulings = [
            (ruling, same_question(item))
            for ruling in ledger.in_force("key", "accept")
            for item in (versions[ruling.code].items() if ruling.code in versions else ())
            if any(field.id in ruling.fields for field in item.fields)
        ]

    def on(self, item: Item) -> list[Ruling]:
        asked = same_question(item) if self._rulings else None
        return [ruling for ruling, question in self._rulings if question == asked]

    def rekeyed(self, item: Item) -> Item:
        keys = {ruling.fields[0]: ruling.answer for ruling in self.on(item) if ruling.kind == "key"}

        def keyed(field: Field) -> Field:
            return with_key(field, keys[field.id], self._decimal) if field.id in keys else field

        return replace(item, fields=tuple(map(keyed, item.fields))) if keys else item


def with_ruled_keys(record: Record, ledger: Ledger) -> Record:
    """The record with the keys that the instructor replaced, and without the working that led to the old ones."""
    rulings = KeyRulings(record, ledger)

    def corrected(item: Item) -> Item:
        rekeyed = rulings.rekeyed(item)
        return item if rekeyed is item else replace(rekeyed, solution="")

    return replace(
        record, versions=tuple(Version.of(v.code, v.stream, map(corrected, v.items())) for v in record.versions)
    )
