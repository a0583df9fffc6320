"""What the analyses share that refit a network to many draws of its rows."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from spinet.core.arrays import Flags
from spinet.core.errors import listing
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.networks.centrality import BRIDGE_MEASURES, MEASURES

RESAMPLING_REFERENCES = {
    "Epskamp et al., 2018": "Epskamp, S., Borsboom, D., & Fried, E. I. (2018). Estimating "
    "psychological networks and their accuracy: A tutorial paper. Behavior Research Methods, 50, "
    "195-212. doi:10.3758/s13428-017-0862-1",
}

WithoutVariance = Annotated[
    int, Field(description="The draws in which a node lost its variance, and so had no edges.")
]


def check_draws(limits: Limits, n_draws: int, n_nodes_kept: int = 0) -> None:
    """`n_nodes_kept` is the size of the network, if each draw keeps a value for every pair."""
    limits.check_work("max_draws", n_draws, "This would fit {} networks", "Ask for fewer")
    n_pairs = n_nodes_kept * (n_nodes_kept - 1) // 2
    limits.check_work(
        "max_listed_pairs", n_pairs, "The result would list {} pairs", "Use fewer nodes"
    )
    n_values = n_draws * (n_pairs + len(MEASURES + BRIDGE_MEASURES) * n_nodes_kept)
    limits.check_work("max_draw_cells", n_values, "The draws would hold {} values", "Ask for fewer")


def count_without_variance(
    names: list[str], from_the_start: Flags, by_draw: Sequence[Flags], draws: str
) -> tuple[int, list[Notice]]:
    """In how many draws a node lost its variance. `draws` is the word for them."""
    lost = np.array(by_draw) & ~from_the_start
    if not (count := int(lost.any(axis=1).sum())):
        return 0, []
    worst = np.argsort(-lost.sum(axis=0), kind="stable")[: lost.any(axis=0).sum()]
    message = (
        f"In {count} of {len(lost)} {draws} a node varied too little to have edges: "
        f"{listing([names[j] for j in worst])}."
    )
    return count, [Notice("draws-without-variance", message)]
