"""A network's figure and its report."""

from typing import Annotated

from fastapi import Query, Response

from app.api.files import IMAGE_FORMATS, file_response, file_route
from app.api.routing import TheWorkspace, new_router
from app.jobs.networks import NETWORK
from spinet.core.drawing.canvas import ImageFormat

router = new_router(NETWORK.collection)

MinWeight = Annotated[
    float,
    Query(ge=0, allow_inf_nan=False, description="Hides weaker edges, in this picture only."),
]
LayoutOf = Annotated[str | None, Query(description="Places the nodes as in this other network.")]


@router.get("/{id}/report", **file_route("html"))
def get_report(workspace: TheWorkspace, id: str) -> Response:
    """Figures, tables and a methods paragraph in one file, with the newest of each analysis."""
    return file_response("html", workspace.publishing.report(id), "report")


def _add_figure_route(form: ImageFormat) -> None:
    @router.get(f"/{{id}}/plot.{form}", name=f"plot_network_{form}", **file_route(form))
    def network(
        workspace: TheWorkspace, id: str, min_weight: MinWeight = 0, layout_of: LayoutOf = None
    ) -> Response:
        figure = workspace.publishing.network_figure(id, form, min_weight, layout_of)
        return file_response(form, figure, "network")


for _form in IMAGE_FORMATS:
    _add_figure_route(_form)
