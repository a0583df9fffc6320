"""Turn uploads into datasets, in child processes.

The API then keeps answering during a long parse, and outlives a file that crashes a parser.
"""

import threading
import time
from functools import partial
from queue import LifoQueue

from app.child import AbandonedError, Child, ChildDiedError
from app.errors import OutOfMemoryError, TooLargeError, UnavailableError, UnreadableFileError
from app.kinds.base import Product, Stored
from app.service.catalogue import Catalogue
from app.service.parsing import Upload, limit_memory, parse
from app.settings import Limits

N_PARSERS = 4
_LARGE_BYTES = 64 << 20


class Uploads:
    def __init__(self, catalogue: Catalogue, limits: Limits) -> None:
        self._catalogue = catalogue
        self._limits = limits
        self._closing = threading.Event()
        # Last in, first out: the others start only when uploads overlap.
        self._parsers: LifoQueue[Child] = LifoQueue()
        for _ in range(N_PARSERS):
            self._parsers.put(Child(partial(limit_memory, limits.max_parse_bytes)))

    def warm_up(self) -> None:
        parser = self._parsers.get()
        parser.start()
        self._parsers.put(parser)

    def add(self, upload: Upload) -> Stored:
        parser = self._parsers.get()
        try:
            product = self._parse(parser, upload)
            if len(product.payload) > _LARGE_BYTES:
                parser.stop()  # which gives its memory back
                parser.start()
        finally:
            self._parsers.put(parser)
        return self._catalogue.add(product)

    def close(self) -> None:
        self._closing.set()
        parsers = [self._parsers.get() for _ in range(N_PARSERS)]
        for parser in parsers:
            parser.stop()
            self._parsers.put(parser)

    def _parse(self, parser: Child, upload: Upload) -> Product:
        limits = self._limits
        try:
            parser.wait_until_warm(self._closing.is_set)
            deadline = time.monotonic() + limits.max_parse_seconds
            task = partial(parse, upload, limits)
            return parser.call(task, lambda: self._closing.is_set() or time.monotonic() > deadline)
        except AbandonedError:
            if self._closing.is_set():
                raise UnavailableError(
                    "The server is shutting down. Send the file again."
                ) from None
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
