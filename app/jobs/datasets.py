"""A stored dataset."""

from dataclasses import replace

from app.jobs.objects import NewObject, ObjectType, Saved, Stored, fields_of, stored_example
from spinet.data.summary import DatasetOverview, DatasetView
from spinet.data.table import Table
from spinet.data.table.packing import dump_table, load_table


class DatasetSummary(DatasetOverview, Stored):
    pass


class Dataset(DatasetView, Stored):
    model_config = stored_example(
        id="3f2a9c1e7b5d4068",
        notices=[],
        name="symptoms.csv",
        n_rows=800,
        n_columns=1,
        labels=None,
        columns=[{"name": "worry", "kind": "binary", "n_missing": 0, "levels": [0, 1]}],
    )


def new_dataset(table: Table, name: str | None) -> NewObject:
    return DATASET.new(fields_of(DatasetView.of(table, name)), dump_table(table))


def _load(saved: Saved) -> Table:
    return replace(load_table(saved.payload), dataset_id=saved.id)


DATASET = ObjectType("dataset", "datasets", Dataset, DatasetSummary, _load)
