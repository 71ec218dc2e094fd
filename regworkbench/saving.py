"""Write a file whole or not at all."""

import errno
import glob
import hashlib
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from regworkbench.errors import UserError
from regworkbench.tables import Source

_NOT_ALLOWED = "it is open in another program, or you are not allowed to write there"
_CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "your share of the disk is full",
    errno.EACCES: _NOT_ALLOWED,
    errno.EPERM: _NOT_ALLOWED,
    errno.EROFS: "the disk is read-only",
    errno.ENOENT: "its folder does not exist",
    errno.EISDIR: "a folder has that name",
}


@contextmanager
def atomic_write(path: Path, sources: Iterable[Source] = (), private: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete, and never that of one of `sources`."""
    try:
        target = Path(os.path.realpath(path))
        _check_target(target, sources)
        prefix = f".{target.name[:50]}."
        for abandoned in target.parent.glob(f"{glob.escape(prefix)}{'?' * 8}.unfinished"):
            with suppress(OSError):  # left by a crash, and harmless if it has to stay
                abandoned.unlink()
        draft = target.with_name(f"{prefix}{secrets.token_hex(4)}.unfinished")
        try:
            draft.touch(0o600 if private else 0o666, exist_ok=False)
            if target.exists():
                with suppress(OSError):  # some network and USB drives have no permissions
                    shutil.copymode(target, draft)
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0, error.strerror or str(error))
        raise UserError(f"“{path.name}” could not be saved: {cause}.") from error


def _check_target(target: Path, sources: Iterable[Source]) -> None:
    if not target.exists():
        return
    if any(_is_source(target, source) for source in sources):
        raise UserError(f"“{target.name}” is the file that the data came from. Choose another name.")
    if target.is_dir():
        raise OSError(errno.EISDIR, "")
    if not target.is_file() or not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "")


def _is_source(target: Path, source: Source) -> bool:
    """A project does not know where its source is kept, so that one is recognised by its content."""
    if source.path and Path(source.path).exists() and target.samefile(source.path):
        return True
    if target.name.casefold() != source.name.casefold() or not target.is_file():
        return False
    with target.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == source.sha256
