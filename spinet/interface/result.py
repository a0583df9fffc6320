"""What every result offers."""

from collections.abc import Mapping
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from spinet.core.notices import Notice
from spinet.interface.backend import Handle
from spinet.interface.keywords import request_from
from spinet.output.canvas import as_data_url
from spinet.output.presentation import Presentation

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SHOWN_ROWS = 10


class Result:
    """The answer to any call.

    Each field of `to_dict()` is also an attribute, as in `stability.cs.strength`. A notebook shows
    a result's conclusion, its notices, its figure and the start of its table.

    Attributes
    ----------
    conclusion : str
        What it found, in one sentence. `print` shows this too.
    notices : list of Notice
        What was dropped, recoded or assumed. Each has a `code`, a `message` and a `severity`.
    id : str or None
        Its id on a server, if one keeps it.
    """

    conclusion: str
    notices: list[Notice]
    id: str | None

    def __init__(
        self, handle: Handle, presentation: Presentation[Any], index: pd.Index | None = None
    ) -> None:
        self._presentation, self._index = presentation, index
        self._adopt(handle)

    def to_dict(self) -> dict[str, Any]:
        """Give everything in it as plain values.

        Returns
        -------
        dict
            What the HTTP API answers, without the times and the ids of stored objects.
        """
        fields: dict[str, Any] = self._handle.view.model_dump(mode="json", by_alias=True)
        return fields

    def to_frame(self) -> pd.DataFrame:
        """Give its main table.

        Returns
        -------
        pandas.DataFrame
            Predictions for a data frame keep that frame's index.
        """
        frame = self._presentation.tabulate(self._handle.view)
        return frame if self._index is None else frame.set_axis(self._index)

    def plot(self) -> "Figure":
        """Draw its figure.

        Returns
        -------
        matplotlib.figure.Figure
            A notebook shows it, and its `savefig` writes any format at print quality.
        """
        return self._draw({})

    def __str__(self) -> str:
        return self.conclusion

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

    def _adopt(self, handle: Handle) -> None:
        """Take the view's fields as attributes. A property of the same name still comes first."""
        self._handle, self.id = handle, handle.id
        self.conclusion, self.notices = handle.view.conclusion, []
        vars(self).update(handle.view)

    def _draw(self, arguments: Mapping[str, Any]) -> "Figure":
        options = request_from(self._presentation.figure_options, arguments)
        return self._presentation.draw(self._to_draw(), options)

    def _shows_figure(self) -> bool:
        return True

    def _to_draw(self) -> Any:
        return self._handle.view
