"""A network as it may be published, with no cell, ID or line of any person."""

from spinet.core.notices import keeping_only
from spinet.data.table.values import fold, tidy
from spinet.networks.schema import NetworkView

WITHHELD = "[withheld]"

# These speak only of columns, counts and the items' scales. Any other notice can quote the file.
_PUBLISHED = frozenset({
    "columns-left-out", "not-in-battery", "rows-selected", "recoded", "blanks-as-no",
    "made-constant", "missing-codes", "unlabelled-dropped", "previews-dropped",
    "empty-rows", "imputed", "pairwise", "rows-dropped", "many-rows-dropped", "answers-discarded",
    "clustered", "few-clusters", "adjusted", "unweighted-rows-dropped", "weights-not-applied",
    "pairs-not-observed", "no-variance", "no-variance-given-min-sum", "identical-columns",
    "separation", "determined-nodes", "not-converged", "empty-network", "start-only",
    "more-items-than-rows", "not-positive-definite", "dense-network",
    "kinds", "order-unknown", "level", "centring-bias", "paired-rows", "times-ranked",
    "lags-possible", "calibrated", "calibration-short", "sum-score-differs", "imported",
})  # fmt: skip


def for_publication(network: NetworkView) -> NetworkView:
    """Give the view for a report or a model file."""
    notices = keeping_only(_PUBLISHED, network.notices)
    graph, settings = network.graph, dict(network.graph.settings)
    if graph.selected_by_id:  # A range names nobody, so it stays.
        private = {fold(name) for name in graph.selected_by_id}
        settings["where"] = {
            column: WITHHELD
            if fold(tidy(column)) in private and not isinstance(condition, dict)
            else condition
            for column, condition in settings["where"].items()
        }
    graph = graph.model_copy(update={"settings": settings})
    return network.model_copy(update={"notices": notices, "graph": graph})
