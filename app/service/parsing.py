"""Read an upload into a dataset. This runs in a child process, and imports little."""

from dataclasses import dataclass
from pathlib import Path

from app.jobs.datasets import new_dataset
from app.jobs.objects import NewObject
from spinet.core.limits import Limits
from spinet.core.parallel import Progress
from spinet.data.readers import ReadOptions, read_file, read_json_body
from spinet.data.table.values import tidy


@dataclass(frozen=True)
class Upload:
    path: Path
    options: ReadOptions
    name: str | None = None
    file_name: str | None = None
    label_list: bytes | None = None
    is_json_body: bool = False


def parse(upload: Upload, limits: Limits, progress: Progress) -> NewObject:
    name = upload.name or upload.file_name
    if upload.is_json_body:
        table, own_name = read_json_body(upload.path, upload.options, limits)
        name = name or own_name
    else:
        file_name = upload.file_name or upload.name or ""
        table = read_file(upload.path, upload.options, limits, file_name, upload.label_list)
    return new_dataset(table, tidy(name)[:255] if name else None)
