"""Changes an output folder so that a crash leaves whole files, and nothing that the instructor edited is lost."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

import msgspec

from quizgen.core.errors import QuizgenError, file_error

MANIFEST = "instructor/.written.json"
STAGING = ".staging"
LOCK_SECONDS = 600
EXPORT = "export"  # the source of files that a reissue outdates


class _Written(msgspec.Struct, array_like=True):
    hashes: list[str]  # one; two while the file is being replaced
    source: str = ""  # a fingerprint of what it was made from


class Folder:
    """Collects new files aside, and moves them into place together. Names are relative, with forward slashes."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.notices: list[str] = []
        self._staged: dict[str, tuple[Path, _Written]] = {}
        self._unwanted: set[str] = set()
        self._absorbed: set[str] = set()
        self._written: dict[str, _Written] = {}
        # Without the manifest every file counts as hers, which loses nothing.
        with suppress(FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
            self._written = msgspec.json.decode((root / MANIFEST).read_bytes(), type=dict[str, _Written])

    def write(self, name: str, data: bytes, *, source: str = "", absorbed: bool = False) -> None:
        """Files land in the order written. `absorbed`: her edits were read and stored, so they need not be kept."""
        staged = self._staged[name][0] if name in self._staged else self.root / STAGING / str(len(self._staged))
        staged.parent.mkdir(parents=True, exist_ok=True)
        staged.write_bytes(data)
        self._staged[name] = staged, _Written([_hash(data)], source)
        if absorbed:
            self._absorbed.add(name)

    def path(self, name: str) -> Path:
        """Where the newest content of `name` can be read now."""
        return self._staged[name][0] if name in self._staged else self.root / name

    def is_current(self, name: str, source: str) -> bool:
        """Whether the file is as it was written, from the same source."""
        written = self._written.get(name)
        return written is not None and written.source == source and written.hashes == [self._hash_on_disk(name)]

    def prune(self, prefix: str, keep: set[str] | None = None) -> None:
        """Remove what quizgen wrote under `prefix` earlier, unless it is in `keep` or is written again."""
        self._unwanted.update(name for name in self._written if name.startswith(prefix) and name not in (keep or ()))

    def prune_made_from(self, source: str) -> None:
        self._unwanted.update(name for name, written in self._written.items() if written.source == source)

    def _commit(self) -> None:
        unwanted = self._unwanted - self._staged.keys()
        if not self._staged and not unwanted:
            return
        on_disk = {name: self._hash_on_disk(name) for name in [*self._staged, *unwanted]}
        changed = [name for name, (_, new) in self._staged.items() if [on_disk[name]] != new.hashes]
        for name in changed:
            _flush(self._staged[name][0])
        for name in [*changed, *unwanted]:
            if on_disk[name]:
                _require_writable(self.root / name)
        hers = {name for name in [*changed, *unwanted] if self._is_hers(name, on_disk[name])}
        pending = {name: _Written([*self._hashes(name), *self._staged[name][1].hashes]) for name in changed}
        final = {name: entry for name, entry in self._written.items() if name not in unwanted}
        final.update({name: new for name, (_, new) in self._staged.items()})
        # Both manifests are on the disk before anything moves, so a full disk cannot stop the work half done.
        before, after = self._stage_manifest("before", self._written | pending), self._stage_manifest("after", final)
        _move(before, self.root / MANIFEST)
        for name in [*changed, *sorted(unwanted)]:
            if name in hers:
                self._set_aside(name)
            if name in unwanted:
                (self.root / name).unlink(missing_ok=True)
            else:
                _move(self._staged[name][0], self.root / name)
        _move(after, self.root / MANIFEST)

    def _hashes(self, name: str) -> list[str]:
        return self._written[name].hashes if name in self._written else []

    def _is_hers(self, name: str, on_disk: str) -> bool:
        return bool(on_disk) and name not in self._absorbed and on_disk not in self._hashes(name)

    def _hash_on_disk(self, name: str) -> str:
        path = self.root / name
        return _hash(path.read_bytes()) if path.is_file() else ""

    def _stage_manifest(self, name: str, manifest: dict[str, _Written]) -> Path:
        path = self.root / STAGING / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.encode(manifest))
        return path

    def _set_aside(self, name: str) -> None:
        path = self.root / name
        names = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
        kept = path.rename(next(candidate for candidate in names if not candidate.exists()))
        self.notices.append(f"{path} had your edits. It is kept as {kept.name}.")


@contextmanager
def updating(root: Path) -> Iterator[Folder]:
    """Hold the folder against other runs. Its files change on leaving the block, and not at all after an error."""
    from filelock import FileLock, Timeout  # slow to import

    # The lock lives elsewhere, so that a refused command leaves no trace in the folder.
    name = _hash(os.fsencode(os.path.normcase(root.resolve())))
    lock = FileLock(Path(tempfile.gettempdir(), f"quizgen-{name}.lock"), timeout=LOCK_SECONDS, mode=0o666)
    try:
        with lock:
            missing = [path for path in (root, *root.parents) if not path.exists()]
            folder = Folder(root)
            try:
                yield folder
                folder._commit()
            finally:
                shutil.rmtree(root / STAGING, ignore_errors=True)
                for path in missing:
                    with suppress(OSError):
                        path.rmdir()
    except Timeout:
        raise QuizgenError(f"{root}: another quizgen is still working here. Let it finish, then run again.") from None
    except OSError as error:
        raise file_error(error, error.filename2 or error.filename or root) from error


def require_folder(out: Path) -> None:
    """For a folder named after -o, which need not exist yet."""
    if out.exists() and not out.is_dir():
        raise QuizgenError(f"{out}: that is a file. Name a folder after -o.")


def write_file(path: Path, data: bytes) -> None:
    """Replace one file that the user named, atomically."""
    staged = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        staged.write_bytes(data)
        _flush(staged)
        staged.replace(path)
    except OSError as error:
        with suppress(OSError):
            staged.unlink()
        raise file_error(error, path) from error


def _hash(data: bytes) -> str:
    return sha256(data).hexdigest()[:24]


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _require_writable(path: Path) -> None:
    """Excel's lock on Windows shows here, before any file has moved."""
    path.open("rb+").close()


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)
