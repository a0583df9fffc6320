"""GKL beside the usual pipelines: python -m benchmarks.tagging DATA_FOLDER [--part NAME]

Every setting is chosen on the training rows. Peak memory is that of a fresh process.
"""

import multiprocessing
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline, make_union

import spinet
from benchmarks.measure import peak_memory, print_head, print_row
from spinet.interface.dataset import table_of
from spinet.maths.multilabel.metrics import assess

_TEXT_RUNS: dict[str, tuple[int | None, dict[str, Any] | None]] = {
    "4,000 rows, pipeline": (4000, None),
    "4,000 rows": (4000, {}),
    "4,000 rows, min_precision": (4000, {"min_precision": 0.8}),
    "4,000 rows, embeddings": (4000, {"embeddings": True}),
    "all rows, pipeline": (None, None),
    "all rows": (None, {}),
    "all rows, macro_f1": (None, {"objective": "macro_f1"}),
    "all rows, min_precision": (None, {"min_precision": 0.8}),
}


def main(folder: Path, part: Annotated[list[str] | None, typer.Option()] = None) -> None:
    warnings.simplefilter("ignore", spinet.SpinetWarning)
    parts = part or [*_TEXT_RUNS, "birds", "suspects"]
    print_head(
        "Run", "Average precision", "Micro F1", "Its `quality`", "Macro F1", "Precision", "s", "MB"
    )
    for name in (part for part in parts if part in _TEXT_RUNS):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            print_row(name, *process.submit(_on_text, folder, *_TEXT_RUNS[name]).result())
    if "birds" in parts:
        _on_birds(folder / "multilabel")
    if "suspects" in parts:
        _find_planted_tags(folder)


def _read_text(folder: Path, part: str) -> pd.DataFrame:
    path = folder / "text" / f"goemotions-{part}.csv.xz"
    return pd.read_csv(path, keep_default_na=False, usecols=["text", "tags"])


def _on_text(folder: Path, n_rows: int | None, fields: dict[str, Any] | None) -> list[str]:
    warnings.simplefilter("ignore", spinet.SpinetWarning)
    train, test = _read_text(folder, "train")[:n_rows], _read_text(folder, "test")
    labels, started = train["tags"].str.get_dummies(), time.perf_counter()
    if fields is None:
        words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
        grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True)
        regressions = OneVsRestClassifier(LogisticRegression(solver="liblinear"))
        pipeline = make_pipeline(make_union(words, grams), regressions).fit(train["text"], labels)
        seconds, scores = time.perf_counter() - started, pipeline.predict_proba(test["text"])
        names, predicted, promised = list(labels), scores > 0.5, ""
    else:
        model = spinet.train(train, labels="tags", seed=1, **fields)
        seconds, answer = time.perf_counter() - started, model.predict(test)
        names, scores = model.labels, np.array(answer.scores)
        predicted = np.array([[name in chosen for name in names] for chosen in answer.predictions])
        assert model.quality
        promised = f"{model.quality.metrics['micro_f1']:.3f}"
    truth = test["tags"].str.get_dummies()[names].to_numpy(bool)
    found = assess(truth, scores, predicted).metrics
    figures = (
        found["average_precision"],
        found["micro_f1"],
        found["macro_f1"],
        truth[predicted].mean(),
    )
    cells = [f"{figure:.3f}" for figure in figures]
    return [*cells[:2], promised, *cells[2:], f"{seconds:.0f}", f"{peak_memory():.0f}"]


def _on_birds(folder: Path) -> None:
    train, test = (
        spinet.read(folder / f"birds-{part}.arff", folder / "birds.xml")
        for part in ("train", "test")
    )
    known, new = (data.to_frame().astype(float) for data in (train, test))
    names = table_of(train).labels
    for seed in range(3):
        model = spinet.train(train, seed=seed)
        ours = spinet.evaluate(test, model).results[0].metrics
        trees = ExtraTreesRegressor(500, random_state=seed).fit(
            known.drop(columns=names), known[names]
        )
        scores = trees.predict(new.drop(columns=names))
        theirs = assess(new[names].to_numpy(bool), scores, scores > 0.5).metrics
        assert model.quality
        promised = model.quality.metrics["micro_f1"]
        print(
            f"birds, seed {seed}: average precision {ours['average_precision'].mean:.3f}, and "
            f"{theirs['average_precision']:.3f} for extra trees. Micro F1 "
            f"{ours['micro_f1'].mean:.3f}, and {promised:.3f} by `quality`."
        )


def _find_planted_tags(folder: Path) -> None:
    """In 50 of 1,000 rows, a tag is replaced by one that the row does not have."""
    scene = spinet.read(folder / "multilabel/scene-train.arff", folder / "multilabel/scene.xml")
    medical = spinet.read(folder / "multilabel/medical.arff", folder / "multilabel/medical.xml")
    text = _read_text(folder, "train")[:1000]
    tags = text.pop("tags").str.get_dummies().add_prefix("tag ")
    sets = {"goemotions": (text.join(tags), list(tags))}
    sets |= {
        name: (data.to_frame(), data.labels or [])
        for name, data in (("scene", scene), ("medical", medical))
    }
    for name, (frame, names) in sets.items():
        rng = np.random.default_rng(1)
        frame = frame.sample(min(len(frame), 1000), random_state=1, ignore_index=True)
        labels, planted = frame[names].to_numpy(int, copy=True), rng.permutation(len(frame))[:50]
        for row in planted:
            right, wrong = (rng.choice(np.flatnonzero(labels[row] == value)) for value in (1, 0))
            labels[row, [right, wrong]] = 0, 1
        frame[names] = labels
        suspects = spinet.train(frame, labels=names, seed=1).suspects(limit=50).to_frame()
        n_found = (suspects["line"] - 1).isin(planted).sum()
        print(f"{name}: {n_found} of the first 50 suspects are planted.")


if __name__ == "__main__":
    typer.run(main)
