"""From bytes to text."""

import codecs
import io
import re

from spinet.core.errors import UnreadableFileError
from spinet.data.readers.cells import Reading

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_FENCE = re.compile(rb"\s*```[\w-]*[ \t]*\r?\n")


def as_utf8(reading: Reading, data: bytes) -> bytes:
    """The file in UTF-8, with no byte order mark."""
    encoding = reading.options.encoding or _evident_encoding(data)
    if not encoding:
        _refuse_binary(data[:4096])
    if encoding or not data.isascii():
        data = _transcode(reading, data, encoding)
    if (fence := _FENCE.match(data)) and data.rstrip().endswith(b"```"):
        reading.note("code-fence", "The ``` lines around the data were skipped.")
        data = b"\n" * fence[0].count(b"\n") + data[fence.end() :].rstrip().removesuffix(b"```")
    return data.removesuffix(b"\x1a")  # DOS's end-of-file mark


def lines_of(data: bytes) -> io.TextIOWrapper:
    """The lines, with their ends, whichever those are."""
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def _refuse_binary(head: bytes) -> None:
    if len(_CONTROL.findall(head)) > max(2, len(head) / 16):
        raise UnreadableFileError(
            "The file is neither text nor of a format that Spinet reads. Save it as CSV or xlsx, "
            "or name its `encoding`."
        )


def _evident_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    even, odd = data[:4096:2], data[1:4096:2]
    for encoding, high, low in (("utf-16-le", odd, even), ("utf-16-be", even, odd)):
        if high.count(0) > len(high) / 3 and low.count(0) <= len(low) / 20:
            return encoding
    return None


def _transcode(reading: Reading, data: bytes, encoding: str | None) -> bytes:
    try:
        return data.decode(encoding or "utf-8").removeprefix("\ufeff").encode()
    except UnicodeError as error:
        if encoding is not None:
            raise UnreadableFileError(
                f"The file is not valid {encoding} text (at byte {getattr(error, 'start', 0):,}). "
                "Name its real `encoding`, or save it as CSV in UTF-8."
            ) from None
    reading.note(
        "encoding",
        "The file is not UTF-8, so it was read as Windows-1252. If letters look wrong, name its "
        "`encoding`.",
    )
    return _transcode(reading, data, "cp1252")
