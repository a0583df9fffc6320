"""Compressed files. They are unpacked to disk in pieces, so a huge one costs no memory."""

import bz2
import gzip
import lzma
import re
import secrets
import shutil
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from spinet.core.errors import UnreadableFileError
from spinet.core.limits import Limits

_OPENERS: dict[bytes, Callable[[Path], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,  # R also saves with these two
    rb"\xfd7zXZ\x00": lzma.open,
}
_MOST_LAYERS = 3


def head_of(path: Path, size: int = 1 << 16) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def unpack(path: Path, folder: Path, limits: Limits) -> Path:
    """The file itself, or its content, written to `folder`."""
    limits.check("max_upload_bytes", path.stat().st_size, "The file has {} bytes")
    for _ in range(_MOST_LAYERS):
        head = head_of(path, 16)
        opener = next((o for magic, o in _OPENERS.items() if re.match(magic, head)), None)
        if opener is None:
            break
        packed, path = path, folder / secrets.token_hex(8)
        try:
            with opener(packed) as source, path.open("wb") as target:
                while piece := source.read(1 << 20):
                    target.write(piece)
                    limits.check(
                        "max_upload_bytes", target.tell(), "The file unpacks to over {} bytes"
                    )
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            if isinstance(error, OSError) and error.errno:
                raise  # our disk's fault, not the file's
            message = f"The compressed file is damaged or cut short ({error}). Send it again."
            raise UnreadableFileError(message) from None
    return path


def zip_members(path: Path, limits: Limits) -> dict[str, int]:
    """Each one's size, by its name."""
    with zipfile.ZipFile(path) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
    limits.check("max_upload_bytes", sum(sizes.values()), "The file unpacks to {} bytes")
    return sizes


def extract(path: Path, member: str, folder: Path) -> Path:
    extracted = folder / "member"
    with zipfile.ZipFile(path) as archive, extracted.open("wb") as target:
        shutil.copyfileobj(archive.open(member), target)
    return extracted
