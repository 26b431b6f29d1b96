"""Who a submission says it is from."""

from msgspec import Struct


class Claim(Struct, frozen=True, gc=False):
    name: str = ""
    emails: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    code: str = ""

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.name, *self.emails, *self.ids, self.code)))
