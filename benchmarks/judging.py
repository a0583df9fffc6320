"""What a classifier says of itself: python -m benchmarks.judging DATA_FOLDER [--part NAME]"""

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer

import spinet
from benchmarks.measure import print_head, print_row
from benchmarks.mulan import read_whole
from benchmarks.texts import answers_of, read_text, tags_of
from spinet.maths.multilabel.metrics import Metric, assess

_SHOWN: tuple[Metric, ...] = ("average_precision", "micro_f1", "macro_f1")
_SEEDS = range(3)


def main(folder: Path, part: Annotated[list[str] | None, typer.Option()] = None) -> None:
    warnings.simplefilter("ignore")
    parts: dict[str, Callable[[Path], None]] = {
        "quality": _quality_beside_new_rows,
        "suspects": _find_planted_tags,
        "uncertain": _label_uncertain_rows,
    }
    for name in part or parts:
        parts[name](folder)


def _sets(folder: Path, *names: str) -> Iterator[tuple[str, pd.DataFrame]]:
    """Give each set's training rows in a random order, with their labels in a column of tags."""
    for name in names:
        if name in ("banking77", "goemotions"):
            rows = read_text(folder, name, "train")
        else:
            data = read_whole(folder / "multilabel", name)
            rows = data.to_frame().astype(float)
            labels = pd.concat([rows.pop(label) for label in data.labels or []], axis=1)
            rows = rows.assign(tags=["|".join(labels.columns[has]) for has in labels.eq(1).values])
        yield name, rows.sample(frac=1, random_state=1, ignore_index=True)


def _quality_beside_new_rows(folder: Path) -> None:
    """Each cell has the figure that `quality` promises, and then that of new rows."""
    print_head("Micro F1", "Each row once", "Twice", "Five retellings", "Precision, asked for .9")
    for name, rows in _sets(folder, "banking77", "goemotions", "scene"):
        known, new = rows[:1200], rows[1200:6200]
        retold, new_retold = _retold(known, 5), _retold(new, 5)
        trials: list[tuple[pd.DataFrame, pd.DataFrame, dict[str, Any]]] = [
            (known, new, {}),
            (pd.concat([known, known]), new, {}),
            (retold, new_retold, {"cluster": "story"}),
        ]
        cells = []
        for data, tested, fields in trials:
            model = spinet.train(data, labels="tags", seed=1, **fields)
            assert model.quality
            found = assess(tags_of(tested, model.labels), *answers_of(model, tested)).metrics
            cells.append(f"{model.quality.metrics['micro_f1']:.3f} / {found['micro_f1']:.3f}")
        model = spinet.train(retold, labels="tags", cluster="story", min_precision=0.9, seed=1)
        precision = tags_of(new_retold, model.labels)[answers_of(model, new_retold)[1]].mean()
        print_row(name, *cells, f"{precision:.3f}")


def _retold(rows: pd.DataFrame, times: int) -> pd.DataFrame:
    """After its first telling, a text loses a word, and numbers get a little noise."""
    told, rng = rows.loc[rows.index.repeat(times)], np.random.default_rng(1)
    is_again, told = told.index.duplicated(), told.reset_index(names="story")
    if "text" in told:
        words = (text.split() for text in told.loc[is_again, "text"])
        shorter = [np.delete(own, rng.integers(len(own))) if own[1:] else own for own in words]
        told.loc[is_again, "text"] = list(map(" ".join, shorter))
    else:
        numbers = told.drop(columns=["story", "tags"])
        noise = rng.normal(scale=numbers.std() / 10, size=numbers.shape)
        told[numbers.columns] += noise * is_again[:, None]
    return told


def _find_planted_tags(folder: Path) -> None:
    """In 50 of 1,000 rows, a tag is replaced by one that the row does not have."""
    print_head("Data", "Planted among the first 50, by seed", "Rows listed at all")
    for name, rows in _sets(folder, "banking77", "goemotions", "scene", "medical"):
        found, n_listed = [], []
        for seed in _SEEDS:
            rng, frame = np.random.default_rng(seed), rows[:1000].copy()
            tags = frame["tags"].str.get_dummies()
            labels, planted = np.array(tags, bool), rng.permutation(len(frame))[:50]
            for row in planted:
                swapped = [rng.choice(np.flatnonzero(labels[row] == has)) for has in (1, 0)]
                labels[row, swapped] = False, True
            frame["tags"] = ["|".join(tags.columns[has]) for has in labels]
            suspects = spinet.train(frame, labels="tags", seed=1).suspects(limit=1000).rows
            found.append(sum(row.line - 1 in planted for row in suspects[:50]))
            n_listed.append(len(suspects))
        print_row(name, ", ".join(map(str, found)), round(np.mean(n_listed)))


def _label_uncertain_rows(folder: Path) -> None:
    """From 500 labelled rows, label 300 more, twice. Each cell has `uncertain`, and then chance."""
    print_head("Data", "Average precision", "Micro F1", "Macro F1")
    for name in ("banking77", "goemotions"):
        every, test = (read_text(folder, name, part) for part in ("train", "test"))
        found = np.zeros((2, len(_SHOWN)))
        for seed in _SEEDS:
            rows = every.sample(10_000, random_state=10 + seed, ignore_index=True)
            for at, labelled in enumerate([_chosen_by_the_model(rows), rows[:1100]]):
                model = spinet.train(labelled, labels="tags", seed=1)
                metrics = assess(tags_of(test, model.labels), *answers_of(model, test)).metrics
                found[at] += [metrics[metric] / len(_SEEDS) for metric in _SHOWN]
        print_row(name, *(f"{ours:.3f} / {chance:.3f}" for ours, chance in found.T))


def _chosen_by_the_model(rows: pd.DataFrame) -> pd.DataFrame:
    labelled = list(range(500))
    for _ in range(2):
        model = spinet.train(rows.iloc[labelled], labels="tags", seed=1)
        labelled += [row.line - 1 for row in model.uncertain(rows, limit=300).rows]
    return rows.iloc[labelled]


if __name__ == "__main__":
    typer.run(main)
