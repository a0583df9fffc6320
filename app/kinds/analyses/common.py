"""What the analyses share: their fields, their limits, and how draws become tasks."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import Annotated, Any, TypeVar

import numpy as np
from pydantic import Field

from app.kinds.base import Need, NewObject, Seeded, SplitWork, Stored
from app.kinds.network_object import NETWORK
from spinet.core.arrays import Flags
from spinet.core.errors import listing
from spinet.core.limits import Limits
from spinet.core.notices import Notice
from spinet.core.parallel import Threads
from spinet.networks.centrality import MEASURES

Part = TypeVar("Part")
Draw = Callable[[int, np.random.Generator, Threads], Part]

_WORK_PER_TASK = 4_000_000  # in rows times nodes squared: a fraction of a second
_MOST_DRAWS_PER_TASK = 25

WithoutVariance = Annotated[
    int, Field(description="The draws in which a node lost its variance, and so had no edges.")
]


class OfNetwork(Seeded):
    """The job's parameters are its request's body and this, which comes from the path."""

    network_id: str

    def needs(self) -> list[Need]:
        return [Need("network_id", NETWORK.name, self.network_id)]


class Analysis(Stored):
    network_id: str
    seed: int


def analysis_example(**fields: Any) -> dict[str, Any]:
    stored = {"id": "6e02c9b7d41a58f3", "created_at": "2027-01-05T09:30:00Z", "notices": []}
    return stored | {"seed": 1} | fields


def check_draws(limits: Limits, n_draws: int, n_nodes_kept: int = 0) -> None:
    """`n_nodes_kept` is the size of the network, if each draw keeps a value for every pair."""
    limits.check_work("max_draws", n_draws, "This would fit {} networks", "Ask for fewer")
    n_pairs = n_nodes_kept * (n_nodes_kept - 1) // 2
    limits.check_work(
        "max_listed_pairs", n_pairs, "The result would list {} pairs", "Use fewer nodes"
    )
    n_values = n_draws * (n_pairs + len(MEASURES) * n_nodes_kept)
    limits.check_work("max_draw_cells", n_values, "The draws would hold {} values", "Ask for fewer")


def split_draws(
    draw: Draw[Part],
    n_draws: int,
    seed: int | None,
    shape: tuple[int, int],
    finish: Callable[[list[Part]], NewObject],
) -> SplitWork[list[Part]]:
    """Tasks are short, so other jobs get their turn. `shape` is that of one draw's data."""
    step = min(_MOST_DRAWS_PER_TASK, 1 + _WORK_PER_TASK // (shape[0] * shape[1] ** 2))
    seeds = list(enumerate(np.random.SeedSequence(seed).spawn(n_draws)))
    tasks = [partial(_draw_block, draw, seeds[at : at + step]) for at in range(0, n_draws, step)]
    return SplitWork(tasks, partial(_finish_blocks, finish))


def count_without_variance(
    names: list[str], from_the_start: Flags, by_draw: Sequence[Flags], draws: str
) -> tuple[int, list[Notice]]:
    """In how many draws a node lost its variance. `draws` is the word for them."""
    lost = np.array(by_draw) & ~from_the_start
    if not (count := int(lost.any(axis=1).sum())):
        return 0, []
    worst = np.argsort(-lost.sum(axis=0), kind="stable")[: lost.any(axis=0).sum()]
    message = (
        f"In {count} of {len(lost)} {draws} a node had fewer than two of one value, and so no "
        f"edges: {listing([names[j] for j in worst])}."
    )
    return count, [Notice("draws-without-variance", message)]


def _draw_block(
    draw: Draw[Part], seeds: list[tuple[int, np.random.SeedSequence]], threads: Threads
) -> list[Part]:
    return [draw(index, np.random.default_rng(seed), threads) for index, seed in seeds]


def _finish_blocks(
    finish: Callable[[list[Part]], NewObject], blocks: list[list[Part]], threads: Threads
) -> NewObject:
    return finish(list(chain.from_iterable(blocks)))
