"""Who may ask, and whose objects they see."""

import hashlib
import ipaddress
import re

from app.settings import Settings, split_list
from spinet.core.errors import ForbiddenError, InvalidInputError, UnauthorizedError, quoted

KEYLESS_OWNER = "local"

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::[0-9]*)?")


class Access:
    def __init__(self, settings: Settings, bound_to: str) -> None:
        # Looked up by digest, so that the time of a look-up says nothing about a key.
        self._owners = {_digest(key): name for key, name in settings.names_by_key().items()}
        self._hosts = set(split_list(settings.allowed_hosts.lower()))
        self._is_exposed = not _is_loopback(bound_to)
        self.origins = split_list(settings.cors_origins)
        self.needs_key = bool(self._owners)
        if self._is_exposed and not (self.needs_key or settings.allow_no_keys):
            raise InvalidInputError(
                f"On {bound_to!r} anyone who reaches the port could read and delete everything. "
                "Set SPINET_API_KEYS=name:key, or SPINET_ALLOW_NO_KEYS=true if a proxy guards it."
            )

    def check_source(self, host: str, origin: str | None) -> None:
        """Keep out other sites' pages, also those whose own name resolves to this machine."""
        host = host.lower()
        if not self._answers_to(host):
            raise ForbiddenError(
                f"This server does not answer to the host {quoted(host)}. Use localhost, or list "
                "the name in SPINET_ALLOWED_HOSTS."
            )
        if origin is not None and origin not in (
            f"http://{host}",
            f"https://{host}",
            *self.origins,
        ):
            raise ForbiddenError(
                f"Pages from {quoted(origin)} may not use this server. List that origin in "
                "SPINET_CORS_ORIGINS."
            )

    def owner(self, authorization: str) -> str:
        if not self.needs_key:
            return KEYLESS_OWNER
        scheme, _, key = authorization.partition(" ")
        if scheme.lower() != "bearer":
            raise UnauthorizedError("This server needs a key. Send `Authorization: Bearer KEY`.")
        if (name := self._owners.get(_digest(key.strip()))) is None:
            raise UnauthorizedError("This key is not known. Ask the server's operator for yours.")
        return name

    def _answers_to(self, host: str) -> bool:
        if (self.needs_key and not self._hosts) or "*" in self._hosts:
            return True
        if not (parts := _HOST.fullmatch(host)):
            return False
        name = parts[1] or parts[2]
        if name in ("127.0.0.1", "localhost") or self._hosts & {name, host}:
            return True
        # A page cannot pose as an address, only as a name.
        address = _address(name)
        return address is not None and (self._is_exposed or address.is_loopback)


def _is_loopback(host: str) -> bool:
    address = _address(host)
    return host == "localhost" if address is None else address.is_loopback


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()
