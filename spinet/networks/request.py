"""What can be asked of an estimate."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from spinet.core.checks import MAX_SEED
from spinet.core.errors import InvalidInputError, listing, quoted
from spinet.core.schema import Seeded, example
from spinet.data.prepare.recode import Recode
from spinet.data.prepare.where import Condition
from spinet.networks.registry import METHODS, NETWORK_MODELS, model_for
from spinet.networks.settings import Correlation, FitSettings, Missing, Rule
from spinet.networks.view import CommunityMethod

if TYPE_CHECKING:
    Method = str
else:
    Method = Literal[METHODS]

Gamma = Annotated[float, Field(ge=0, le=1000, description="Higher values give fewer edges.")]
Groups = dict[str, Annotated[str, Field(max_length=200)] | int] | CommunityMethod
GROUPS_DESCRIPTION = (
    "Each node's group, or `walktrap` or `louvain` to find them. Groups colour the figures, and "
    "add the bridge measures."
)


class NetworkRequest(Seeded):
    model_config = example(gamma=0.25, rule="and")

    columns: list[str] | None = Field(None, description="The nodes. By default, every item.")
    labels: Literal[True] | Annotated[list[str], Field(min_length=1)] | None = Field(
        None,
        description="Makes the labels of a training set the nodes: true for the file's own, or "
        "their columns, or one column of tags.",
    )
    tag_separator: str | None = Field(None, min_length=1, description="Found if left out.")
    exclude: list[str] | None = Field(None, description="Columns to leave out.")
    where: dict[str, Condition] | None = Field(
        None,
        description='Keeps the rows with a value, one of a list, or in a range such as {"at_least":'
        ' 18, "at_most": 65}. Those columns are left out.',
    )
    recode: dict[str, Recode] | None = Field(
        None,
        description='Which values count as 1, by column or with "*" for all others, as in '
        '{"*": {"at_least": 2}} or {"smokes": {"ones": ["daily"]}}. For `glasso`, also the order '
        'of ratings in words: {"*": {"order": ["never", "sometimes", "often"]}}.',
    )
    missing: Missing = Field(
        "listwise",
        description="`listwise` drops incomplete rows, and `error` refuses them. `impute` uses "
        "every row under `elasso` and `refit`, and so does `pairwise`, the default of `glasso`.",
    )
    method: Method = Field(
        "elasso",
        description="`elasso` and `refit` take yes/no items; `refit` shrinks less. `glasso` takes "
        "ratings and numbers too.",
    )
    correlation: Correlation | None = Field(
        None, description="For `glasso`: `spearman` by default."
    )
    gamma: Gamma = Field(0.25, description="Higher values give fewer edges. `glasso` has 0.5.")
    rule: Rule = Field("and", description="Whether an edge needs both of its slopes, or one.")
    min_sum: int | None = Field(None, ge=0, description="The sum score that rows were selected on.")
    lambda_min: float | None = Field(None, ge=0, description="Bars smaller penalties.")
    groups: Groups | None = Field(None, description=GROUPS_DESCRIPTION)
    seed: int | None = Field(
        None, ge=0, le=MAX_SEED, description="For `impute`. Drawn and reported if left out."
    )

    @model_validator(mode="before")
    @classmethod
    def _with_defaults_of_method(cls, given: Any) -> Any:
        if not isinstance(given, dict) or given.get("method") not in METHODS:
            return given
        defaults = model_for(given["method"]).defaults
        left_out = {
            name: value
            for name, value in defaults.items()
            if name not in given or (given[name] is None and cls.model_fields[name].default is None)
        }
        return given | left_out

    @model_validator(mode="after")
    def _one_source_of_nodes(self) -> Self:
        if self.labels and self.columns is not None:
            raise ValueError("give columns or labels, not both")
        if self.tag_separator and not self.labels:
            raise ValueError("tag_separator needs `labels` to name one column of tags")
        return self

    @property
    def is_random(self) -> bool:
        return self.missing == "impute"

    def check_fields(self) -> None:
        """Refuse what the method has no use for."""
        model = model_for(self.method)
        if self.missing not in model.missing:
            raise InvalidInputError(
                f"With the method {quoted(self.method)}, missing must be one of "
                f"{listing(model.missing)}, not {quoted(self.missing)}.",
                "/missing",
            )
        refuse_foreign_fields(self.method, self.model_dump(exclude_defaults=True))

    def as_recorded(self) -> dict[str, Any]:
        """The fields that had an effect on the estimate. Sent again, they give the same one."""
        idle = {"groups", *_foreign_fields(self.method), *([] if self.is_random else ["seed"])}
        return self.model_dump(mode="json", exclude_none=True, exclude=idle)

    def settings(self) -> FitSettings:
        return FitSettings(
            **self.model_dump(include={"gamma", "rule", "min_sum", "lambda_min", "method"}),
            missing="listwise" if self.missing == "error" else self.missing,
            correlation=self.correlation,
            seed=self.seed or 0,
        )


def refuse_foreign_fields(method: str, given: Collection[str]) -> None:
    for name, methods in _foreign_fields(method).items():
        if name in given:
            raise InvalidInputError(
                f"{name} has no meaning for the {model_for(method).title} of the method "
                f"{quoted(method)}. Leave it out, or use the method {quoted(methods[0])}.",
                f"/{name}",
            )


def _foreign_fields(method: str) -> dict[str, tuple[str, ...]]:
    """The fields that only other models have, each with their methods."""
    own = model_for(method).own_fields
    fields = {name: model.methods for model in NETWORK_MODELS for name in model.own_fields}
    return {name: methods for name, methods in fields.items() if name not in own}
