"""Turn uploads into datasets."""

from functools import partial

from app.child import ChildDiedError
from app.jobs.objects import NewObject, Stored
from app.service.catalogue import Catalogue
from app.service.helpers import Helpers
from app.service.parsing import Upload, parse
from spinet.core.errors import OutOfMemoryError, TooLargeError, UnreadableFileError
from spinet.core.limits import Limits

_LARGE_BYTES = 64 << 20


class Uploads:
    def __init__(self, catalogue: Catalogue, parsers: Helpers, limits: Limits) -> None:
        self._catalogue = catalogue
        self._parsers = parsers
        self._limits = limits

    def add(self, upload: Upload, idempotency_key: str | None) -> Stored:
        return self._catalogue.add(self._parse(upload), idempotency_key)

    def _parse(self, upload: Upload) -> NewObject:
        limits = self._limits
        try:
            return self._parsers.call(
                partial(parse, upload, limits),
                limits.max_parse_seconds,
                was_large=lambda new: len(new.payload) > _LARGE_BYTES,
            )
        except TimeoutError:
            raise TooLargeError(
                f"Reading the file took over {limits.max_parse_seconds:g} seconds. Send less, or "
                "raise SPINET_MAX_PARSE_SECONDS."
            ) from None
        except OutOfMemoryError:
            raise TooLargeError(
                f"Reading the file takes over {limits.max_parse_bytes:,} bytes of memory. Send "
                "less, or raise SPINET_MAX_PARSE_BYTES."
            ) from None
        except ChildDiedError as error:
            raise UnreadableFileError(
                f"Reading the file ended its process ({error}). The file is damaged, or needs more "
                "memory than SPINET_MAX_PARSE_BYTES. Save it again, or as CSV."
            ) from None
