"""What requests and results are built from."""

import math
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, computed_field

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
