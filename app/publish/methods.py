"""The methods paragraph of a paper, from the settings and counts that were really used."""

from collections.abc import Iterator

from app import __version__
from app.kinds.analyses.comparison_object import Comparison
from app.kinds.network_object import Graph
from app.publish.dossier import Dossier

# By the form in which the text cites them.
_REFERENCES = {
    "Chen & Chen, 2008": "Chen, J., & Chen, Z. (2008). Extended Bayesian information criteria for "
    "model selection with large model spaces. Biometrika, 95, 759-771.",
    "Epskamp et al., 2018": "Epskamp, S., Borsboom, D., & Fried, E. I. (2018). Estimating "
    "psychological networks and their accuracy: A tutorial paper. Behavior Research Methods, 50, "
    "195-212. doi:10.3758/s13428-017-0862-1",
    "Haslbeck & Waldorp, 2018": "Haslbeck, J. M. B., & Waldorp, L. J. (2018). How well do network "
    "models predict observations? On the importance of predictability in network models. Behavior "
    "Research Methods, 50, 853-861. doi:10.3758/s13428-017-0910-x",
    "Lunansky et al., 2022": "Lunansky, G., Naberman, J., van Borkulo, C. D., Chen, C., Wang, L., "
    "& Borsboom, D. (2022). Intervening on psychopathology networks: Evaluating intervention "
    "targets through simulations. Methods, 204, 29-37. doi:10.1016/j.ymeth.2021.11.006",
    "Robinaugh et al., 2016": "Robinaugh, D. J., Millner, A. J., & McNally, R. J. (2016). "
    "Identifying highly influential nodes in the complicated grief network. Journal of Abnormal "
    "Psychology, 125, 747-757. doi:10.1037/abn0000181",
    "van Borkulo et al., 2014": "van Borkulo, C. D., Borsboom, D., Epskamp, S., Blanken, T. F., "
    "Boschloo, L., Schoevers, R. A., & Waldorp, L. J. (2014). A new method for constructing "
    "networks from binary data. Scientific Reports, 4, 5918. doi:10.1038/srep05918",
    "van Borkulo et al., 2022": "van Borkulo, C. D., van Bork, R., Boschloo, L., Kossakowski, "
    "J. J., Tio, P., Schoevers, R. A., Borsboom, D., & Waldorp, L. J. (2022). Comparing network "
    "structures on three aspects: A permutation test. Psychological Methods. "
    "doi:10.1037/met0000476",
}
_CORRECTIONS = {
    "none": "were not corrected for multiple testing",
    "holm": "were corrected with Holm's method",
    "bh": "were corrected with the Benjamini-Hochberg method",
}


def methods_and_references(dossier: Dossier) -> tuple[str, list[str]]:
    text = " ".join([*_estimation(dossier.network.graph), *_analyses(dossier)])
    return text, [reference for cited, reference in _REFERENCES.items() if cited in text]


def _estimation(graph: Graph) -> Iterator[str]:
    settings = graph.settings
    if graph.n_rows is None:
        yield f"We analysed a given Ising network of {graph.n_nodes} nodes."
    else:
        yield (
            f"We estimated an Ising network of {graph.n_nodes} binary items, coded 0 and 1, from "
            f"{graph.n_rows:,} rows."
        )
        yield from _sample(graph)
        yield from _estimator(settings)
    n_pairs = graph.n_nodes * (graph.n_nodes - 1) // 2
    yield f"The network has {graph.n_edges:,} of {n_pairs:,} possible edges."
    yield (
        "We computed each node's strength, expected influence (Robinaugh et al., 2016), closeness "
        "and betweenness, with the inverse of an edge's absolute weight as its length."
    )
    if graph.n_rows is not None:
        yield (
            "Predictability is the accuracy of a node's regression beyond the majority class, in "
            "the same rows (Haslbeck & Waldorp, 2018)."
        )


def _sample(graph: Graph) -> Iterator[str]:
    for column, given in graph.settings.get("where", {}).items():
        yield f"Only rows in which {column} was {_either(given)} were used."
    for column, rule in graph.settings.get("recode", {}).items():
        ones = f"{rule['at_least']:g} or more" if "at_least" in rule else _either(rule["ones"])
        items = "Items were" if column == "*" else f"{column} was"
        yield f"{items} coded 1 for a value of {ones}."
    if graph.n_rows_dropped:
        yield f"Listwise deletion removed {graph.n_rows_dropped:,} further, incomplete rows."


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


def _analyses(dossier: Dossier) -> Iterator[str]:
    if bootstrap := dossier.bootstrap:
        yield (
            f"We took 95% percentile intervals from {bootstrap.n_resamples:,} nonparametric "
            f"bootstrap resamples (Epskamp et al., 2018), with seed {bootstrap.seed}."
        )
    if stability := dossier.stability:
        yield (
            f"Stability was assessed in {stability.n_resamples:,} subsamples that dropped 5% to "
            f"75% of the rows (Epskamp et al., 2018), with seed {stability.seed}. The CS "
            f"coefficient was {stability.cs.strength:.2f} for strength, "
            f"{stability.cs.expected_influence:.2f} for expected influence, "
            f"{stability.cs.closeness:.2f} for closeness and {stability.cs.betweenness:.2f} for "
            "betweenness."
        )
    if dossier.comparison:
        yield _comparison(dossier.comparison)
    if study := dossier.intervention:
        yield (
            f"We simulated interventions (Lunansky et al., 2022) by "
            f"{'lowering' if study.direction == 'alleviate' else 'raising'} each threshold in turn "
            f"by {study.shift_sd:g} SD, and computed the expected sum score "
            f"{'exactly' if study.exact else f'by Gibbs sampling, with seed {study.seed}'}."
        )
    if sizes := dossier.sample_size_study:
        yield (
            f"To study sample size, we estimated the network again from {sizes.repeats:,} samples "
            f"that were simulated from it at each size "
            f"({'; '.join(f'{size.n_rows:,}' for size in sizes.sizes)}), with seed {sizes.seed}."
        )
    yield f"All analyses were run in Spinet {__version__}."


def _comparison(test: Comparison) -> str:
    groups = f"two independent groups of {test.n_rows_a:,} and {test.n_rows_b:,} rows"
    if test.pair_by is not None:
        groups = f"{test.n_rows_a:,} pairs of rows, matched by {test.pair_by},"
    return (
        f"We compared the networks of {groups} with the network comparison test (van Borkulo et "
        f"al., 2022), using {test.n_permutations:,} permutations and seed {test.seed}. The tests "
        f"of single edges and nodes {_CORRECTIONS[test.adjust]}."
    )


def _either(given: object) -> str:
    values = given if isinstance(given, list) else [given]
    return " or ".join(
        "blank" if v is None else f"{v:g}" if type(v) is float else str(v) for v in values
    )
