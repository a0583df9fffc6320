"""How a result is shown: as a table and as a figure."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic

import pandas as pd
from pandas.api.types import is_string_dtype
from pydantic import BaseModel

from spinet.core.schema import AnyView, Request
from spinet.output.canvas import drawn

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LABEL_COLUMNS = {"id": "label", "source": "source_label", "target": "target_label"}


@dataclass(frozen=True, kw_only=True, eq=False)
class Presentation(Generic[AnyView]):
    table: Callable[[AnyView], pd.DataFrame]
    figure: Callable[..., Figure]
    """It takes the result, and each field of `figure_options` as a keyword."""
    figure_options: type[Request] = Request

    def tabulate(self, result: AnyView) -> pd.DataFrame:
        """Give its table. Where nodes have labels, those stand beside their ids."""
        frame, labels = self.table(result), getattr(result, "node_labels", {})
        for column, beside in _LABEL_COLUMNS.items():
            if labels and column in frame and is_string_dtype(frame[column]):
                frame[beside] = [labels.get(name, name) for name in frame[column]]
        return frame

    def draw(self, result: AnyView, options: Request | None = None) -> Figure:
        return drawn(self.figure, result, **dict(options or self.figure_options()))


def frame_of(
    rows: Iterable[BaseModel], kind: type[BaseModel], first: Sequence[str] = ("id",)
) -> pd.DataFrame:
    """A column for each field of `kind`, with those that name a row in front."""
    fields = [field.alias or name for name, field in kind.model_fields.items()]
    columns = sorted(fields, key=lambda column: column not in first)
    frame = pd.DataFrame([row.model_dump(by_alias=True) for row in rows], columns=columns)
    return frame.astype({column: float for column in columns if frame[column].isna().all()})
