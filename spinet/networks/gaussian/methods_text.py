"""How a Gaussian network was estimated, in the words of a paper."""

from collections.abc import Iterator

from spinet.networks.gaussian.polychoric import MOST_LEVELS
from spinet.networks.sample_text import describe_sample, missing_answers
from spinet.networks.view import NetworkView

REFERENCES = {
    "Epskamp & Fried, 2018": "Epskamp, S., & Fried, E. I. (2018). A tutorial on regularized "
    "partial correlation networks. Psychological Methods, 23, 617-634. doi:10.1037/met0000167",
    "Foygel & Drton, 2010": "Foygel, R., & Drton, M. (2010). Extended Bayesian information "
    "criteria for Gaussian graphical models. Advances in Neural Information Processing Systems, "
    "23, 604-612.",
    "Friedman et al., 2008": "Friedman, J., Hastie, T., & Tibshirani, R. (2008). Sparse inverse "
    "covariance estimation with the graphical lasso. Biostatistics, 9, 432-441.",
}

_CORRELATIONS = {
    "spearman": "Spearman correlations",
    "pearson": "Pearson correlations",
    "polychoric": f"polychoric correlations (polyserial or Pearson ones for items that had more "
    f"than {MOST_LEVELS} values, or fractions)",
}


def describe(network: NetworkView) -> str:
    graph = network.graph
    opening = (
        f"We estimated a Gaussian graphical model of {graph.n_nodes} items from {graph.n_rows:,} "
        "rows. Its edges are regularised partial correlations (Epskamp & Fried, 2018)."
    )
    return " ".join([opening, *describe_sample(network), *_estimator(network)])


def _estimator(network: NetworkView) -> Iterator[str]:
    settings = network.graph.settings
    yield (
        "We applied the graphical lasso (Friedman et al., 2008) to "
        f"{_CORRELATIONS[settings['correlation']]}, and chose its penalty by the extended BIC "
        f"(Foygel & Drton, 2010), with \N{GREEK SMALL LETTER GAMMA} = {settings['gamma']:g}."
    )
    if network.graph.n_missing:
        yield (
            f"Because of {missing_answers(network)}, each correlation used the rows that answered "
            "both items, and the EBIC used the mean number of such rows."
        )
    if any(notice.code == "not-positive-definite" for notice in network.notices):
        yield "The correlation matrix was replaced by the nearest positive definite one."
    if settings.get("lambda_min"):
        yield f"Penalties below {settings['lambda_min']:g} were not considered."
