"""What every result offers."""

from html import escape
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from spinet.core.drawing.canvas import as_data_url
from spinet.core.notices import Notice
from spinet.core.presentation import Presentation
from spinet.interface.backend import Held
from spinet.interface.keywords import request_from

_SHOWN_ROWS = 10


class Result:
    """The answer to any call.

    Each field of `to_dict()` is also an attribute, as in ``stability.cs.strength``. A notebook
    shows its conclusion, its notices, its figure and the start of its table.

    Attributes
    ----------
    notices : list
        What was dropped, recoded or assumed. Each has a `code`, a `message` and a `severity`.
    id : str or None
        Its id on a server, if one keeps it.
    """

    def __init__(
        self, held: Held, presentation: Presentation[Any], index: pd.Index | None = None
    ) -> None:
        self._held, self._presentation, self._index = held, presentation, index
        self.notices: list[Notice] = getattr(held.view, "notices", [])
        self.id = held.id

    def to_dict(self) -> dict[str, Any]:
        """Everything in it, as plain values.

        Returns
        -------
        dict
            What the HTTP API answers, less the ids of stored objects and the times.
        """
        fields: dict[str, Any] = self._held.view.model_dump(mode="json", by_alias=True)
        return fields

    def to_frame(self) -> pd.DataFrame:
        """Its main table.

        Returns
        -------
        pandas.DataFrame
            Predictions for a data frame keep its index.
        """
        frame = self._presentation.table(self._held.view)
        return frame if self._index is None else frame.set_axis(self._index)

    def plot(self, **options: Any) -> Figure:
        """Its figure.

        Parameters
        ----------
        options : optional
            Those that this result has, such as ``measures=["strength"]`` for centralities,
            ``differences="edges"`` for a bootstrap and ``show="networks"`` for a comparison.

        Returns
        -------
        matplotlib.figure.Figure
            A notebook shows it, and its `savefig` writes any format at print quality.
        """
        asked = request_from(self._presentation.figure_options, options)
        return self._presentation.draw(self._to_draw(), asked)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields():
            raise AttributeError(f"This result has no {name!r}.", name=name, obj=self)
        return getattr(self._held.view, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields()]

    def __str__(self) -> str:
        return str(self._held.view.conclusion)

    def __repr__(self) -> str:
        return f"<spinet.{type(self).__name__}: {self}>"

    def _repr_html_(self) -> str:
        parts = [f"<p><strong>{escape(str(self))}</strong></p>"]
        for notice in sorted(self.notices, key=lambda notice: notice.severity != "warning"):
            word = "<strong>Warning:</strong>" if notice.severity == "warning" else "Note:"
            parts.append(f"<p>{word} {escape(notice.message)}</p>")
        if self._shows_figure():
            source = as_data_url(self.plot())
            parts.append(f'<img src="{source}" alt="Its figure" style="background: white">')
        parts.append(self.to_frame().to_html(max_rows=_SHOWN_ROWS, max_cols=20, border=0))
        # Without these classes, a name between dollar signs would become a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def _shows_figure(self) -> bool:
        return True

    def _to_draw(self) -> Any:
        return self._held.view

    def _fields(self) -> list[str]:
        return [*type(self._held.view).model_fields, "conclusion"]
