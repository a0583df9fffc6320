"""Datasets as MULAN distributes them: NAME.xml, and NAME.arff or a training and a test file."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from scipy import sparse

import spinet
from spinet.core.arrays import Flags
from spinet.core.limits import Limits
from spinet.data.features.preparation import Preparation
from spinet.interface.dataset import table_of
from spinet.plan.training import TrainingFields, plan_training

_DATA_LINE = re.compile(rb"(?im)^@data\s*$")


def read_whole(folder: Path, name: str) -> spinet.Dataset:
    whole = folder / f"{name}.arff"
    if whole.exists():
        content = whole.read_bytes()
    else:
        train, test = ((folder / f"{name}-{part}.arff").read_bytes() for part in ("train", "test"))
        content = train + b"\n" + _DATA_LINE.split(test)[1]
    with TemporaryDirectory() as scratch:
        (path := Path(scratch, whole.name)).write_bytes(content)
        return spinet.read(path, whole.with_suffix(".xml"))


def read_arrays(folder: Path, name: str) -> tuple[sparse.csr_array, Flags]:
    data = plan_training(table_of(read_whole(folder, name)), TrainingFields(), Limits()).data
    return Preparation.fit(data.features.columns).encode(data.features.columns), data.labels
