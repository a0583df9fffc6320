"""An HTTP client that does next to nothing, so that the server is what gets measured."""

import asyncio
import json
import re
import time

_LENGTH = re.compile(rb"(?i)content-length: (\d+)")


def as_bytes(path: str, body: object = None) -> bytes:
    if body is None:
        return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    text = json.dumps(body)
    head = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(text)}"
    return f"POST {path} HTTP/1.1\r\n{head}\r\n\r\n{text}".encode()


def requests_per_second(port: int, request: bytes, n_clients: int, seconds: float) -> float:
    """Any answer but 200 is an error."""

    async def client(until: float) -> int:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        count = 0
        while time.perf_counter() < until:
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(_LENGTH.findall(head)[0]))
            if not head.startswith(b"HTTP/1.1 200"):
                raise RuntimeError(head + body)
            count += 1
        writer.close()
        return count

    async def all_clients() -> float:
        started = time.perf_counter()
        counts = await asyncio.gather(*(client(started + seconds) for _ in range(n_clients)))
        return sum(counts) / (time.perf_counter() - started)

    return asyncio.run(all_clients())
