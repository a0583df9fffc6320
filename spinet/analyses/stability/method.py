"""From a network to its subsamples, and from those to the result."""

from functools import partial

import numpy as np

from spinet.analyses.common.draws import check_draws, count_without_variance
from spinet.analyses.common.snapshot import Refitting, Snapshot, interval
from spinet.analyses.stability.case_dropping import DROPS, CaseDropping, cs_coefficient, share_above
from spinet.analyses.stability.schema import Correlations, Stability, StabilityRequest
from spinet.core.arrays import Flags, Floats
from spinet.core.notices import Notice
from spinet.core.operation import Context
from spinet.core.tasks import SplitWork, split_draws
from spinet.networks.fitted import FittedNetwork
from spinet.networks.view import groups_of

_FEW_PER_LEVEL = 20  # with fewer, one subsample is over 5% of them


def check(request: StabilityRequest, context: Context, network: FittedNetwork) -> None:
    network.require_origin("A stability study")
    check_draws(context.limits, request.n_resamples)


def run(
    request: StabilityRequest, context: Context, network: FittedNetwork
) -> SplitWork[Stability]:
    origin = network.require_origin("A stability study")
    full = Snapshot.of(network.model.weights, origin.rows.lack_variance(), network.communities)
    study = CaseDropping(origin.rows, Refitting(origin.settings, network.communities), full)
    finish = partial(_summarise, request, network.names, groups_of(network.nodes), study)
    return split_draws(study.draw, request.n_resamples, request.seed, origin.rows.shape, finish)


def _summarise(
    request: StabilityRequest,
    names: list[str],
    groups: dict[str, str] | None,
    study: CaseDropping,
    draws: list[tuple[Floats, Flags]],
) -> Stability:
    correlations, set_aside = zip(*draws, strict=True)
    studied = (*study.refit.measures, "edges")
    by_level = [np.array(correlations[level :: len(DROPS)]).T for level in range(len(DROPS))]
    levels = [
        {"drop": DROPS[level], "n_rows": study.n_kept(level), "n_resamples": own.shape[1]}
        | dict(zip(studied, map(_describe, own), strict=True))
        for level, own in enumerate(by_level)
    ]
    cs = {name: cs_coefficient([own[at] for own in by_level]) for at, name in enumerate(studied)}
    n_lost, notices = count_without_variance(names, study.full.set_aside, set_aside, "subsamples")
    if len(draws) < _FEW_PER_LEVEL * len(DROPS):
        message = (
            f"With {len(draws) // len(DROPS)} subsamples per level the coefficients are rough. "
            "Publish from 1,000 subsamples in all."
        )
        notices.append(Notice("few-draws", message))
    fields = {"cs": cs, "levels": levels, "n_without_variance": n_lost, "notices": notices}
    return Stability.model_validate(request.model_dump() | fields | {"groups": groups})


def _describe(correlations: Floats) -> Correlations:
    lower, upper = interval(correlations[:, None])[:, 0]
    return Correlations(
        mean=correlations.mean(), lower=lower, upper=upper, share_above=share_above(correlations)
    )
