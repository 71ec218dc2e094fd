import errno
import hashlib
import os
import stat
import sys

import pytest

from regworkbench.errors import UserError
from regworkbench.saving import atomic_write
from regworkbench.tables import Source

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions and limits")


@pytest.fixture
def existing(tmp_path):
    (tmp_path / "report.pdf").write_bytes(b"old")
    return tmp_path / "report.pdf"


def assert_untouched(path):
    assert (path.read_bytes(), [*path.parent.iterdir()]) == (b"old", [path])


def test_a_full_disk_keeps_the_old_file(existing):
    with pytest.raises(UserError, match="the disk is full"), atomic_write(existing) as file:
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert_untouched(existing)


@posix_only
def test_a_write_that_the_system_cuts_short_keeps_the_old_file(existing):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(UserError, match="could not be saved"), atomic_write(existing) as file:
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            file.write(bytes(100_000))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert_untouched(existing)


@posix_only
def test_a_read_only_folder_keeps_the_old_file():
    import tempfile
    from pathlib import Path

    with tempfile.TemporaryDirectory() as folder:
        path, user = Path(folder) / "report.pdf", os.geteuid()
        path.write_bytes(b"old")
        path.parent.chmod(0o555)
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            with pytest.raises(UserError, match="not allowed to write there"), atomic_write(path) as file:
                file.write(b"new")
        finally:
            os.seteuid(user)
        assert_untouched(path)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(UserError, match="folder does not exist"), atomic_write(tmp_path / "gone" / "a.csv"):
        pass


def test_the_source_is_never_replaced_under_any_name(existing, tmp_path_factory):
    other_name = tmp_path_factory.mktemp("links") / "link.pdf"
    other_name.hardlink_to(existing)
    for path in (existing, other_name):
        with (
            pytest.raises(UserError, match="data came from"),
            atomic_write(path, [Source("pasted"), Source("", str(existing))]),
        ):
            pass
    known_by_content = Source(existing.name, sha256=hashlib.sha256(b"old").hexdigest())
    with pytest.raises(UserError, match="data came from"), atomic_write(existing, [known_by_content]):
        pass
    assert_untouched(existing)


@posix_only
def test_a_private_file_stays_private(existing):
    existing.chmod(0o600)
    with atomic_write(existing) as file:
        file.write(b"new")
    assert (existing.read_bytes(), stat.S_IMODE(existing.stat().st_mode)) == (b"new", 0o600)
