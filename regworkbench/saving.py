"""Write a file whole or not at all."""

import errno
import glob
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from regworkbench.errors import UserError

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
def atomic_write(path: Path, sources: Iterable[str] = (), private: bool = False) -> Iterator[BinaryIO]:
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


def _check_target(target: Path, sources: Iterable[str]) -> None:
    if not target.exists():
        return
    if any(source and Path(source).exists() and target.samefile(source) for source in sources):
        raise UserError(f"“{target.name}” is the file that the data came from. Choose another name.")
    if target.is_dir():
        raise OSError(errno.EISDIR, "")
    if not target.is_file() or not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "")
