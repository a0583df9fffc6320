"""How an Ising network was estimated, in the words of a paper."""

from collections.abc import Iterator
from itertools import chain

from spinet.networks.ising.calibration import WEIGHT_SD
from spinet.networks.ising.imputation import N_TABLES
from spinet.networks.sample_text import describe_sample, missing_answers
from spinet.networks.view import GraphView, NetworkView

REFERENCES = {
    "Chen & Chen, 2008": "Chen, J., & Chen, Z. (2008). Extended Bayesian information criteria for "
    "model selection with large model spaces. Biometrika, 95, 759-771.",
    "van Borkulo et al., 2014": "van Borkulo, C. D., Borsboom, D., Epskamp, S., Blanken, T. F., "
    "Boschloo, L., Schoevers, R. A., & Waldorp, L. J. (2014). A new method for constructing "
    "networks from binary data. Scientific Reports, 4, 5918. doi:10.1038/srep05918",
    "Zhang & Chen, 2024": "Zhang, S., & Chen, Y. (2024). A note on Ising network analysis with "
    "missing data. Psychometrika, 89, 1186-1202.",
}


def describe(network: NetworkView) -> str:
    graph = network.graph
    if graph.n_rows is None:
        return f"We analysed a given Ising network of {graph.n_nodes} nodes."
    opening = (
        f"We estimated an Ising network of {graph.n_nodes} binary items, coded 0 and 1, from "
        f"{graph.n_rows:,} rows."
    )
    steps = (describe_sample(network), _imputation(network), _estimator(graph.settings))
    return " ".join([opening, *chain(*steps), *_calibration(graph)])


def _imputation(network: NetworkView) -> Iterator[str]:
    graph = network.graph
    if graph.n_missing:
        yield (
            f"We imputed {missing_answers(network)} {N_TABLES} times from an Ising model "
            f"(after Zhang & Chen, 2024), with seed {graph.settings.get('seed')}, assuming that "
            "they were missing at random given the other answers. The network was estimated from "
            "the stacked tables, with the real number of rows, and with a higher penalty on pairs "
            "that fewer rows answered together."
        )


def _calibration(graph: GraphView) -> Iterator[str]:
    if own := graph.calibration:
        how = "with exact sums" if own.exact else f"by Monte Carlo, with seed {own.seed}"
        yield (
            "Keeping these edges, we then estimated their weights and the thresholds again by "
            f"maximum likelihood ({how}), under a normal prior with an SD of {WEIGHT_SD:g} on the "
            "weights."
        )


def _estimator(settings: dict[str, object]) -> Iterator[str]:
    elasso = (
        "eLasso (van Borkulo et al., 2014), in which each item is regressed on all others with a "
        "lasso penalty that is chosen by the extended BIC (Chen & Chen, 2008), with "
        f"\N{GREEK SMALL LETTER GAMMA} = {settings['gamma']:g} and the "
        f"{str(settings['rule']).upper()} rule."
    )
    if settings["method"] == "refit":
        yield f"The starting point was {elasso}"
        yield (
            "Edges were then added and dropped by their posterior odds under the joint "
            "pseudolikelihood, with a prior on their number, sign and size that was estimated from "
            "the data, and their weights were fitted again without the lasso penalty."
        )
    else:
        yield f"We used {elasso}"
    if settings.get("lambda_min"):
        yield f"Penalties below {settings['lambda_min']:g} were not considered."
    if settings.get("min_sum"):
        yield f"We corrected for selection on a sum score of at least {settings['min_sum']}."
