"""Figures and reports of stored results."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import BaseModel

from app.child import ChildDiedError
from app.jobs.analyses import ANALYSIS_JOBS, as_in_the_library
from app.jobs.datasets import DATASET
from app.jobs.networks import NETWORK
from app.service.answers import Answers
from app.service.catalogue import Catalogue
from app.service.helpers import Helpers, Result
from spinet.analyses import all_analyses
from spinet.analyses.common.analysis import Analysis
from spinet.core.drawing.canvas import ImageFormat, picture
from spinet.core.errors import OutOfMemoryError, TooMuchWorkError
from spinet.core.limits import Limits
from spinet.core.parallel import Progress
from spinet.core.schema import Request
from spinet.multilabel.curves import CURVES, draw_curves
from spinet.networks.figure import draw_network, with_layout_of
from spinet.networks.view import NetworkView
from spinet.report import THIS_NETWORK, Finding, write_report


class Publishing:
    def __init__(self, catalogue: Catalogue, drawers: Helpers, limits: Limits) -> None:
        self._catalogue = catalogue
        self._answers = Answers(catalogue, limits)
        self._drawers = drawers
        self._limits = limits

    def network_figure(
        self, network_id: str, form: ImageFormat, min_weight: float, layout_of: str | None
    ) -> bytes:
        network: NetworkView = self._catalogue.get(NETWORK, network_id)
        if layout_of is not None:
            network = with_layout_of(self._catalogue.get(NETWORK, layout_of), network)
        return self._draw(partial(picture, form, draw_network, network, min_weight))

    def chart(self, analysis: Analysis[Any, Any], object_id: str, form: ImageFormat) -> bytes:
        """Of a stored result, or, where none is stored, of the network with that id."""
        if analysis.is_a_property:
            result = self._answers.analyse(analysis, object_id, analysis.request())
        else:
            stored = self._catalogue.get(ANALYSIS_JOBS[analysis.name].result, object_id)
            result = as_in_the_library(analysis, stored)
        return self._draw(partial(_chart, analysis.name, result, form))

    def curves_figure(self, classifier_id: str, form: ImageFormat) -> bytes:
        curves = self._answers.ask_classifier(CURVES, classifier_id, Request())
        return self._draw(partial(picture, form, draw_curves, curves))

    def report(self, network_id: str) -> str:
        network = self._catalogue.get(NETWORK, network_id)
        findings = {
            name: finding
            for name, analysis in all_analyses().items()
            if analysis.section and (finding := self._newest(analysis, network_id))
        }
        dataset_id = network.graph.dataset_id
        name = self._catalogue.get(DATASET, dataset_id).name if dataset_id else None
        byline = f"Network {network.id}, made on {network.created_at.date()}."
        return self._draw(partial(write_report, network, findings, name, byline))

    def _newest(self, analysis: Analysis[Any, Any], network_id: str) -> Finding | None:
        if analysis.is_a_property:
            result = self._answers.analyse(analysis, network_id, analysis.request())
            return Finding(result, {"network": THIS_NETWORK})
        if analysis.name not in ANALYSIS_JOBS:
            return None
        kind = ANALYSIS_JOBS[analysis.name].result
        if not (listed := self._catalogue.page(kind, 1, None, network_id).items):
            return None
        stored = self._catalogue.get(kind, listed[0].id)
        ids = {name: getattr(stored, analysis.id_field(name)) for name in analysis.inputs}
        names = {
            name: THIS_NETWORK if own == network_id else f"network {own}"
            for name, own in ids.items()
        }
        return Finding(as_in_the_library(analysis, stored), names)

    def _draw(self, draw: Callable[[], Result]) -> Result:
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


def _without_progress(draw: Callable[[], Result], progress: Progress) -> Result:
    return draw()


def _chart(analysis: str, result: BaseModel, form: ImageFormat) -> bytes:
    return picture(form, all_analyses()[analysis].figure, result)
