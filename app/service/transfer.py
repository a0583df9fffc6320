"""Models out to a file, and in from one."""

from functools import partial
from pathlib import Path
from typing import Any

from app.child import ChildDiedError
from app.kinds.base import NewObject, ObjectType, Stored
from app.kinds.model_file import read_model_file, write_model_file
from app.kinds.network_object import NETWORK
from app.kinds.registry import OBJECT_TYPES
from app.service.catalogue import Catalogue
from app.service.helpers import Helpers
from spinet.core.errors import OutOfMemoryError, UnreadableFileError
from spinet.core.limits import Limits
from spinet.core.parallel import Progress


class Transfer:
    def __init__(self, catalogue: Catalogue, parsers: Helpers, limits: Limits) -> None:
        self._catalogue = catalogue
        self._parsers = parsers
        self._limits = limits

    def export(self, kind: ObjectType[Any], object_id: str) -> bytes:
        view = self._catalogue.get(kind, object_id)
        payload = b"" if kind is NETWORK else self._catalogue.payload(kind, object_id)
        return write_model_file(kind.name, view, payload)

    def import_(self, path: Path) -> tuple[ObjectType[Any], Stored]:
        try:
            product = self._parsers.call(
                partial(_read, path, self._limits), self._limits.max_parse_seconds
            )
        except (TimeoutError, OutOfMemoryError, ChildDiedError):
            raise UnreadableFileError(
                "The model could not be opened within SPINET_MAX_PARSE_SECONDS and "
                "SPINET_MAX_PARSE_BYTES. Export it again, or raise those."
            ) from None
        return OBJECT_TYPES[product.kind], self._catalogue.add(product)


def _read(path: Path, limits: Limits, progress: Progress) -> NewObject:
    return read_model_file(path.read_bytes(), limits)
