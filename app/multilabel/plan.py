"""From the user's settings and the training labels to the list of members to train."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from app.arrays import Flags, Integers
from app.checks import MAX_SEED, check_choice, check_number, seed_or_new
from app.errors import InvalidInputError, TooMuchWorkError, listing
from app.multilabel.labelsets import Powerset, draw_labelsets
from app.notices import Notice

Method = Literal["gkl", "rakel"]
Preset = Literal["auto", "paper"]

MIN_ROWS = 2
MAX_MEMBERS = 10_000  # equation 4 is M by M
_MAX_OUTPUTS = 400_000_000  # rows times the outputs of all members


@dataclass(frozen=True)
class GklSettings:
    """None leaves the choice to the training."""

    method: Method = "gkl"
    preset: Preset = "auto"
    k: int | None = None
    n_models: int | None = None
    ridge: float | None = None
    hypergraph: float | None = None
    seed: int | None = None

    def __post_init__(self) -> None:
        check_choice("method", self.method, ("gkl", "rakel"))
        check_choice("preset", self.preset, ("auto", "paper"))
        check_number("k", self.k, 1, whole=True)
        check_number("n_models", self.n_models, 1, whole=True)
        check_number("seed", self.seed, 0, MAX_SEED, whole=True)
        for name in ("ridge", "hypergraph"):
            check_number(name, getattr(self, name), 0)
            if self.method == "rakel" and getattr(self, name) is not None:
                raise InvalidInputError(
                    f'RAkEL learns no coefficients. Leave {name} out, or use the method "gkl".',
                    f"/{name}",
                )


@dataclass(frozen=True)
class Plan:
    settings: GklSettings  # with every choice made
    labelsets: Integers
    tasks: list[Powerset]
    notices: list[Notice]


def make_plan(labels: Flags, names: list[str], settings: GklSettings) -> Plan:
    """Refuse what cannot be trained on the (N, K) labels, and fill in the rest. This is quick."""
    n_rows, n_labels = labels.shape
    if n_rows < MIN_ROWS:
        raise InvalidInputError(f"Training needs at least {MIN_ROWS} rows, not {n_rows}.")
    k = settings.k or min(3, n_labels)
    if k > n_labels:
        raise InvalidInputError(f"k is {k}, but can be at most {n_labels}, one per label.", "/k")
    n_models, notices = _count_members(n_labels, k, settings.n_models)

    settings = replace(settings, k=k, n_models=n_models, seed=seed_or_new(settings.seed))
    if settings.method == "gkl":
        ridge, hypergraph = (n_rows / 10, 0.0) if settings.preset == "auto" else (n_rows, 1.0)
        settings = replace(
            settings,
            ridge=float(ridge if settings.ridge is None else settings.ridge),
            hypergraph=float(hypergraph if settings.hypergraph is None else settings.hypergraph),
        )
    labelsets = draw_labelsets(n_labels, k, n_models, np.random.default_rng(settings.seed))
    tasks = [Powerset.of(labels[:, labelset]) for labelset in labelsets]
    _check_size(tasks, settings.preset)

    for word, constant in (("never", ~labels.any(axis=0)), ("always", labels.all(axis=0))):
        if constant.any():
            found = listing([names[j] for j in np.flatnonzero(constant)], most=30)
            message = f"These labels are {word} present, so they are {word} predicted: {found}."
            notices.append(Notice("constant-labels", message))
    return Plan(settings, labelsets, tasks, notices)


def _count_members(n_labels: int, k: int, asked: int | None) -> tuple[int, list[Notice]]:
    least, possible = math.ceil(n_labels / k), math.comb(n_labels, k)
    count = min(asked or min(max(2 * n_labels, 20), MAX_MEMBERS), possible)
    if count < least:
        raise InvalidInputError(
            f"With k = {k}, covering {n_labels} labels takes at least {least} members, not {count}."
            " Raise n_models or k.",
            "/n_models",
        )
    if count > MAX_MEMBERS:
        raise TooMuchWorkError(f"n_models can be at most {MAX_MEMBERS}, not {count}.", "/n_models")
    if asked and asked > possible:
        message = (
            f"n_models was cut from {asked} to {possible}, the number of labelsets of size {k}."
        )
        return count, [Notice("members-capped", message)]
    return count, []


def _check_size(tasks: list[Powerset], preset: Preset) -> None:
    sizes = [len(task.signs) for task in tasks]
    outputs = sum(sizes) if preset == "auto" else sum(math.comb(size, 2) for size in sizes)
    most = _MAX_OUTPUTS // len(tasks[0].classes)
    if outputs > most:
        raise TooMuchWorkError(
            f"These members would have {outputs:,} outputs in all, and with this many rows the "
            f"limit is {most:,}. Lower k or n_models.",
            "/k",
        )
