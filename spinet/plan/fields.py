"""The fields of a network's request that say which columns and rows to use, and how."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from spinet.core.schema import Request
from spinet.maths.multilabel.settings import Unlabelled
from spinet.maths.settings import Kind, Level
from spinet.plan.non_answers import MISSING_VALUES_DESCRIPTION
from spinet.plan.recode import Given, Recode
from spinet.plan.where import Condition


class ItemFields(Request):
    columns: list[str] | None = Field(
        None, description="The nodes. By default, the items that the plan finds."
    )
    labels: Literal[True] | Annotated[list[str], Field(min_length=1)] | None = Field(
        None,
        description="Makes the labels of a training set the nodes: true for the file's own, or "
        "their columns, or one column of tags.",
    )
    tag_separator: str | None = Field(None, min_length=1, description="Found if left out.")
    unlabelled: Unlabelled | None = Field(
        None, description="With `labels`, `drop` leaves out the rows that have none."
    )
    exclude: list[str] | None = Field(
        None,
        description="Columns to leave out. With it, even if it is empty, all other columns that "
        "hold answers are nodes.",
    )
    where: dict[str, Condition] | None = Field(
        None,
        description='Keeps the rows with a value, one of a list, or in a range such as {"at_least":'
        ' 18, "at_most": 65}. Those columns are left out.',
    )
    recode: dict[str, Recode] | None = Field(
        None,
        description='Which values count as 1, by column or with "*" for all others, as in '
        '{"*": {"at_least": 2}} or {"smokes": {"ones": ["daily"]}}. Also the order '
        'of ratings in words: {"*": {"order": ["never", "sometimes", "often"]}}.',
    )
    kinds: dict[str, Kind] | None = Field(
        None, description="By column, in place of the kind that the plan finds."
    )
    missing_values: dict[str, list[Given]] | None = Field(
        None, description=MISSING_VALUES_DESCRIPTION
    )
    cluster: str | Literal[False] | None = Field(
        None,
        description="The column that says which rows belong together, as those of one person do. "
        "By default an ID that repeats; false for none.",
    )
    sample_weight: str | None = Field(None, description="A column of survey weights.")
    covariates: list[str] | None = Field(
        None, description="Columns that every edge is adjusted for. They are no nodes."
    )
    level: Level | None = Field(
        None,
        description="`within` subtracts each cluster's means, and `between` takes them as the "
        "rows. By default `pooled`, but for a `lagged` diary `within`.",
    )
    time: str | Annotated[list[str], Field(min_length=1)] | None = Field(
        None,
        description="The column that orders a person's rows, or several, such as day and beep. "
        "The last must rise by a step, and the others be equal.",
    )
    waves: (
        Annotated[list[Annotated[list[str], Field(min_length=2)]], Field(min_length=2)] | None
    ) = Field(None, description="For a row per person: each wave's columns, in the same order.")

    @model_validator(mode="after")
    def _one_source_of_nodes(self) -> Self:
        if self.labels and self.columns is not None:
            raise ValueError("give columns or labels, not both")
        if self.tag_separator and not self.labels:
            raise ValueError("tag_separator needs `labels` to name one column of tags")
        if self.unlabelled == "drop" and not self.labels:
            raise ValueError("unlabelled needs `labels`")
        if self.waves and (self.time or self.labels):
            raise ValueError("waves takes the place of `time`, and cannot go with `labels`")
        if self.waves and len(set(map(len, self.waves))) > 1:
            raise ValueError("each of the waves needs the same number of columns")
        return self

    @property
    def time_columns(self) -> list[str]:
        return [self.time] if isinstance(self.time, str) else self.time or []
