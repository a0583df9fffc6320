"""The steps that an answer takes at the least. A step is a node's update, or a state in a list."""

from spinet.maths.ising import inference, sampling
from spinet.maths.ising.model import IsingModel

_TEMPERED_SWEEPS = 250_000  # in the first stage, on the longest ladder
_SWEEPS_PER_ROW = 20
_TERMS_PER_STEP = 8  # a plain chain adds up a node's neighbours each time


def of_sample(model: IsingModel, n_rows: int) -> int:
    steps = _of_components(model, sampling.LEAST_SWEEPS)
    for nodes in model.components():
        sweep = len(nodes) + model.part(nodes).neighbours.nnz // _TERMS_PER_STEP
        steps += n_rows * (len(nodes) if inference.is_small(nodes) else _SWEEPS_PER_ROW * sweep)
    return steps


def of_log_partition(model: IsingModel) -> int:
    return _of_components(model, _TEMPERED_SWEEPS)


def is_all_listed(model: IsingModel) -> bool:
    """Whether all sums are exact. If not, chains may run until the request's budget is spent."""
    return all(map(inference.is_small, model.components()))


def _of_components(model: IsingModel, n_sweeps: int) -> int:
    return sum(
        1 << len(nodes)
        if inference.is_small(nodes)
        else n_sweeps * sampling.steps_of_sweep(model.part(nodes))
        for nodes in model.components()
    )
