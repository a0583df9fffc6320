"""What can be asked of an estimate."""

from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, model_validator

from spinet.core.schema import Request, example
from spinet.data.prepare.recode import Recode
from spinet.data.prepare.where import Condition
from spinet.networks.registry import METHODS
from spinet.networks.settings import FitSettings, Rule

if TYPE_CHECKING:
    Method = str
else:
    Method = Literal[METHODS]

Gamma = Annotated[float, Field(ge=0, le=1000, description="Higher values give fewer edges.")]


class NetworkRequest(Request):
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
        '{"*": {"at_least": 2}} or {"smokes": {"ones": ["daily"]}}.',
    )
    missing: Literal["listwise", "error"] = Field(
        "listwise", description="Whether incomplete rows are dropped, or refused."
    )
    method: Method = Field("elasso", description="`refit` finds more edges, and shrinks less.")
    gamma: Gamma = 0.25
    rule: Rule = Field("and", description="Whether an edge needs both of its slopes, or one.")
    min_sum: int | None = Field(None, ge=0, description="The sum score that rows were selected on.")
    lambda_min: float | None = Field(None, ge=0, description="Bars smaller penalties.")

    @model_validator(mode="after")
    def _one_source_of_nodes(self) -> Self:
        if self.labels and self.columns is not None:
            raise ValueError("give columns or labels, not both")
        if self.tag_separator and not self.labels:
            raise ValueError("tag_separator needs `labels` to name one column of tags")
        return self

    def settings(self) -> FitSettings:
        return FitSettings(self.gamma, self.rule, self.min_sum, self.lambda_min, self.method)
