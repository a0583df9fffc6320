"""What requests and results are built from."""

import math
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from spinet.core.checks import MAX_SEED
from spinet.core.notices import Notice


def _nan_as_none(value: Any) -> Any:
    return None if isinstance(value, float) and math.isnan(value) else value


OrNull = Annotated[float | None, BeforeValidator(_nan_as_none)]


class Request(BaseModel):
    """Nothing is coerced and no unknown field is let through, so a slip cannot pass unseen."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Seeded(Request):
    seed: int | None = Field(None, ge=0, le=MAX_SEED, description="Drawn and reported if left out.")

    @property
    def is_random(self) -> bool:
        return True


class WithNotices(BaseModel):
    notices: list[Notice]


AnyRequest = TypeVar("AnyRequest", bound=Request)
AnyView = TypeVar("AnyView", bound=BaseModel)


def example(**fields: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})
