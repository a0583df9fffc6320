"""What requests and results are built from."""

import math
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    WrapValidator,
    computed_field,
    model_validator,
)
from pydantic_core import CoreSchema

from spinet.core.checks import MAX_SEED
from spinet.core.notices import Notice

_MOST_FIELDS = 1000


def _nan_as_none(value: Any) -> Any:
    return None if isinstance(value, float) and math.isnan(value) else value


OrNull = Annotated[float | None, BeforeValidator(_nan_as_none)]


def _as_given(value: Any, validate: Callable[[Any], Any]) -> Any:
    validate(value)
    return value


# For the parts of a large body, of which pydantic would keep a second copy.
NOT_COPIED = WrapValidator(_as_given)
Row = Annotated[list[Any] | dict[str, Any], NOT_COPIED]


def _fail_fast(schema: Any) -> None:
    if isinstance(schema, dict) and schema.get("type") in ("list", "dict"):
        schema["fail_fast"] = True
    if isinstance(schema, dict):
        _fail_fast([part for key, part in schema.items() if key not in ("default", "metadata")])
    elif isinstance(schema, list | tuple):
        for part in schema:
            _fail_fast(part)


class Request(BaseModel):
    """Nothing is coerced and no unknown field is let through, so a slip cannot pass unseen."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _not_too_many_fields(cls, given: Any) -> Any:
        if (
            isinstance(given, dict) and len(given) > _MOST_FIELDS
        ):  # each would be a fault of its own
            raise ValueError(f"it has {len(given):,} fields; /docs lists those that there are")
        return given

    @classmethod
    def __get_pydantic_core_schema__(
        cls, source: type[BaseModel], handler: GetCoreSchemaHandler, /
    ) -> CoreSchema:
        """A list is checked only up to its first fault, as a million faults take gigabytes."""
        schema = handler(source)
        _fail_fast(schema)
        return schema


class Seeded(Request):
    seed: int | None = Field(None, ge=0, le=MAX_SEED, description="Drawn and reported if left out.")

    @property
    def is_random(self) -> bool:
        return True


class WithNotices(BaseModel):
    notices: list[Notice]


class Concluding(BaseModel):
    """A result. Its conclusion is worded when it is read, so a stored one gets today's."""

    @computed_field(description="One sentence in plain words.")  # type: ignore[prop-decorator]
    @property
    def conclusion(self) -> str:
        return self.conclude()

    def conclude(self) -> str:
        raise NotImplementedError


AnyRequest = TypeVar("AnyRequest", bound=Request)
AnyView = TypeVar("AnyView", bound=Concluding)


def example(**fields: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})
