"""Shortcuts into the readers."""

from pathlib import Path
from tempfile import TemporaryDirectory

from spinet.core.limits import Limits
from spinet.data.readers import ReadOptions, read_file


def read(content, name="", label_list=None, limits=None, **options):
    with TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(path, ReadOptions(**options), limits or Limits(), name, label_list)


def table_of(frame):
    return read(frame.to_csv(index=False))


def cells(table):
    return {column.name: column.values() for column in table.columns}


def notice(holder, code):
    """The messages with that code, joined. There must be one."""
    notices = holder["notices"] if isinstance(holder, dict) else [vars(n) for n in holder.notices]
    messages = [found["message"] for found in notices if found["code"] == code]
    assert messages, f"no {code} among {notices}"
    return " ".join(messages)
