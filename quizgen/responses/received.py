"""What is known of a response file besides its bytes."""

from datetime import date
from typing import Literal, TypeAlias

from msgspec import Struct, field

DateOrder: TypeAlias = Literal["", "day-first", "month-first"]


class Received(Struct, frozen=True, omit_defaults=True):
    """A response file, kept byte for byte in the quiz's folder."""

    name: str  # there
    given: str  # its name when it was given
    digest: str
    batch: int  # files given in one run share it
    issue: int  # how many times the quiz had been reissued by then
    added: date
    columns: dict[str, str] = field(default_factory=dict)  # titles, by field
    dates: DateOrder = ""
    encoding: str = ""  # as the instructor named it, for a file that is not Unicode
