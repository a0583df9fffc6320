"""What requests and results are built from, and how a faulty request is explained."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    ValidationError,
    WrapValidator,
    computed_field,
    model_validator,
)
from pydantic_core import CoreSchema

from spinet.compute.tasks import MAX_SEED
from spinet.core.errors import InvalidInputError, pointer_to, quoted
from spinet.core.notices import Notice

SURROGATE = re.compile("[\ud800-\udfff]")

_MOST_FIELDS = 1000
_DATA = ("rows", "weights", "inputs")  # These are large, and the readers mend the text in them.
Model = TypeVar("Model", bound=BaseModel)

_MOST = 20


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

    @model_validator(mode="before")
    @classmethod
    def _whole_characters(cls, given: Any) -> Any:
        if isinstance(given, dict):
            refuse_broken_text({name: part for name, part in given.items() if name not in _DATA})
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


def validated(model: type[Model], fields: Mapping[str, Any]) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        faults = explain(error.errors(), fields, "The keywords")
        raise InvalidInputError(" ".join(faults.values()), next(iter(faults))) from None


def explain(
    errors: Sequence[Mapping[str, Any]], given: Any = None, whole: str = "The body"
) -> dict[str, str]:
    """One sentence per field at fault, by its JSON Pointer. `given` is what was validated."""
    explained: dict[str, str] = {}
    for error in errors:
        path = _real_path(error, given)
        message = str(error["msg"]).removeprefix("Value error, ")
        if error["type"] == "extra_forbidden":
            message = "Unknown field. Check its spelling; /docs lists the fields"
        elif error["type"] != "missing" and isinstance(error.get("input"), str | int | float):
            message += f" (it is {quoted(error['input'])})"
        where = ".".join(map(str, path)) or whole
        explained.setdefault(pointer_to(*path), f"{where}: {message}.")
        if len(explained) == _MOST:
            break
    return explained


def _real_path(error: Mapping[str, Any], given: Any) -> list[Any]:
    """Pydantic's location also names the branches of unions, which are no part of the input."""
    if given is None or error["type"] == "missing":
        return list(error["loc"])
    path = []
    for step in error["loc"]:
        in_list = isinstance(given, list) and isinstance(step, int)
        if in_list or (isinstance(given, dict) and step in given):
            path.append(step)
            given = given[step]
    return path or list(error["loc"][:1])


def refuse_broken_text(value: Any, *path: str | int) -> None:
    """Half a surrogate pair can be no part of UTF-8, so no answer could repeat it."""
    if isinstance(value, str) and SURROGATE.search(value):
        raise InvalidInputError(
            f"{'.'.join(map(str, path))}: The text {value[:50]!a} holds half a character, as when "
            "an emoji is cut in two. Send the whole character, or leave it out.",
            pointer_to(*path),
        )
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            refuse_broken_text(key, *path)
            refuse_broken_text(item, *path, key)
