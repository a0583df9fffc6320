"""Everything that an operator can set, as `SPINET_*` variables. docs/settings.md explains them."""

import re

from pydantic import Field, PositiveFloat, PositiveInt, field_validator

from spinet.core.errors import listing
from spinet.core.limits import EnvironmentLimits, Limits, from_environment
from spinet.data.features.embedding import EmbeddingSettings

_NAME_AND_KEY = re.compile(r"[\w.@-]{1,64}:[!-~]+")
_PATH = re.compile(r"(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*")
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[^/*\s]+")


class Settings(EnvironmentLimits, EmbeddingSettings):
    database_url: str = "sqlite:///spinet.db"
    database_timeout_seconds: PositiveFloat = 30
    lease_seconds: PositiveFloat = 30
    max_attempts: PositiveInt = 3
    cache_bytes: PositiveInt = 1 << 30
    dask_scheduler: str = ""
    api_keys: str = Field("", repr=False)
    allow_no_keys: bool = False
    allowed_hosts: str = ""
    cors_origins: str = ""
    root_path: str = ""

    @field_validator("api_keys")
    @classmethod
    def _names_and_keys(cls, text: str) -> str:
        entries = split_list(text)
        if not all(map(_NAME_AND_KEY.fullmatch, entries)) or (text and not entries):
            raise ValueError(
                "write name:key,name:key. A name has up to 64 letters, digits or . _ @ -, and a "
                "key is ASCII without spaces"
            )
        if len({entry.partition(":")[2] for entry in entries}) < len(entries):
            raise ValueError("give each entry a key of its own")
        return text

    @field_validator("cors_origins")
    @classmethod
    def _origins(cls, text: str) -> str:
        origins = [origin.removesuffix("/") for origin in split_list(text.lower())]
        if wrong := [origin for origin in origins if not _ORIGIN.fullmatch(origin)]:
            raise ValueError(f"write each as in https://app.example:8443, unlike {listing(wrong)}")
        return ",".join(origins)

    @field_validator("root_path")
    @classmethod
    def _path(cls, text: str) -> str:
        if not _PATH.fullmatch(path := text.removesuffix("/")):
            raise ValueError("write it as in /tools/spinet, with no host")
        return path

    def names_by_key(self) -> dict[str, str]:
        entries = (entry.partition(":") for entry in split_list(self.api_keys))
        return {key: name for name, _, key in entries}

    def limits(self) -> Limits:
        """The part that is safe to hand to other processes."""
        return Limits(**self.model_dump(include=set(Limits.model_fields)))


def split_list(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",") if entry.strip()]


def load_settings() -> Settings:
    return from_environment(Settings)
