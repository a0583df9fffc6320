"""Temporary folders for uploads. One that a killed server left is removed at the next start."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from spinet.core.errors import UnavailableError

_PREFIX = "spinet-upload-"


@contextmanager
def scratch_file() -> Iterator[Path]:
    with (
        explaining_disk_faults(),
        tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as folder,
        FileLock(Path(folder, "lock")),
    ):
        Path(folder, "files").mkdir()  # which tells others that the lock has been taken
        yield Path(folder, "files", "upload")


@contextmanager
def explaining_disk_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnavailableError(
            f"The server cannot keep the upload on its disk ({error.strerror}). Try again, and "
            "tell the operator if it lasts."
        ) from error


@contextmanager
def temporary_files_beside(path: Path) -> Iterator[None]:
    """Keep a helper's temporary files with the upload, so that they go even if it is killed."""
    usual, tempfile.tempdir = tempfile.tempdir, str(path.parent)
    try:
        yield
    finally:
        tempfile.tempdir = usual


def remove_abandoned_folders() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):  # it is in use, or another user's
            if Path(folder, "files").is_dir():
                with FileLock(folder / "lock", blocking=False):
                    shutil.rmtree(folder)
