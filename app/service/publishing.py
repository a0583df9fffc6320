"""Figures and reports of stored results."""

from collections.abc import Callable
from functools import partial
from typing import Any

from app.child import ChildDiedError
from app.kinds.analyses.bootstrap import BOOTSTRAP
from app.kinds.analyses.comparison_object import COMPARISON
from app.kinds.analyses.interventions import INTERVENTION
from app.kinds.analyses.measures import centrality
from app.kinds.analyses.sample_size import SAMPLE_SIZE_STUDY
from app.kinds.analyses.stability import STABILITY
from app.kinds.base import ObjectType
from app.kinds.dataset import DATASET
from app.kinds.network_object import NETWORK, Network
from app.publish import charts
from app.publish.canvas import ImageFormat, picture
from app.publish.dossier import Dossier
from app.publish.network_figure import draw_network
from app.publish.report import report
from app.service.catalogue import Catalogue
from app.service.helpers import Helpers
from spinet.core.errors import InvalidInputError, OutOfMemoryError, TooMuchWorkError, listing
from spinet.core.limits import Limits
from spinet.core.parallel import Progress

CHARTS: dict[ObjectType[Any], Callable[[Any], Any]] = {
    BOOTSTRAP: charts.draw_edge_intervals,
    STABILITY: charts.draw_stability,
    COMPARISON: charts.draw_comparison,
    INTERVENTION: charts.draw_interventions,
    SAMPLE_SIZE_STUDY: charts.draw_sample_sizes,
}


class Publishing:
    def __init__(self, catalogue: Catalogue, drawers: Helpers, limits: Limits) -> None:
        self._catalogue = catalogue
        self._drawers = drawers
        self._limits = limits

    def network_figure(
        self, network_id: str, form: ImageFormat, min_weight: float, layout_of: str | None
    ) -> bytes:
        network = self._catalogue.get(NETWORK, network_id)
        if layout_of is not None:
            _copy_layout(self._catalogue.get(NETWORK, layout_of), network)
        return self._draw(partial(picture, form, draw_network, network, min_weight))

    def centrality_figure(self, network_id: str, form: ImageFormat) -> bytes:
        measured = centrality(self._catalogue.get(NETWORK, network_id))
        return self._draw(partial(picture, form, charts.draw_centrality, measured))

    def chart(self, kind: ObjectType[Any], object_id: str, form: ImageFormat) -> bytes:
        return self._draw(
            partial(picture, form, CHARTS[kind], self._catalogue.get(kind, object_id))
        )

    def report(self, network_id: str) -> bytes:
        catalogue = self._catalogue
        network = catalogue.get(NETWORK, network_id)
        analyses = {
            kind.name: catalogue.get(kind, newest.id)
            for kind in CHARTS
            for newest in catalogue.page(kind, 1, None, network_id).items
        }
        dataset_id = network.graph.dataset_id
        name = catalogue.get(DATASET, dataset_id).name if dataset_id else None
        return self._draw(partial(report, Dossier(network, name, **analyses)))

    def _draw(self, draw: Callable[[], bytes]) -> bytes:
        seconds = self._limits.max_figure_seconds
        try:
            return self._drawers.call(partial(_without_progress, draw), seconds)
        except TimeoutError:
            raise TooMuchWorkError(
                f"Drawing took over {seconds:g} seconds. Draw a smaller network, or raise "
                "SPINET_MAX_FIGURE_SECONDS."
            ) from None
        except (ChildDiedError, OutOfMemoryError):
            message = "Drawing ran out of memory, or its process was ended. Draw a smaller network."
            raise TooMuchWorkError(message) from None


def _without_progress(draw: Callable[[], bytes], progress: Progress) -> bytes:
    return draw()


def _copy_layout(source: Network, target: Network) -> None:
    places = {node.id: (node.x, node.y) for node in source.nodes}
    if absent := [node.id for node in target.nodes if node.id not in places]:
        message = f"That network has no {listing(absent)}. Name one with all of these nodes."
        raise InvalidInputError(message, "/layout_of")
    for node in target.nodes:
        node.x, node.y = places[node.id]
