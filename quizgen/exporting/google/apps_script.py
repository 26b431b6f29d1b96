"""Joins one of our Apps Script programs to its data."""

import json

from quizgen.files.packaged import TEMPLATES


def script(name: str, **constants: object) -> bytes:
    """Users' text enters only as JSON in ASCII, so it cannot leave its string and no editor can garble it."""
    program = (TEMPLATES / "exports" / name).read_text(encoding="ascii")
    data = "".join(f"\nconst {key} = {json.dumps(value, indent=1)};\n" for key, value in constants.items())
    return (program + data).encode("ascii")
