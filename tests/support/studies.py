"""Simulated studies with items of every kind, and over time."""

import numpy as np
import pandas as pd


def mixed_frame(n_rows=600, seed=0):
    """A chain from a number over two ratings and a yes/no item to a category, and a lone number."""
    rng = np.random.default_rng(seed)
    stress = rng.normal(size=n_rows)
    sleep = np.digitize(stress + rng.normal(size=n_rows), [-1.5, -0.5, 0.5, 1.5])
    mood = np.digitize(-0.8 * sleep + rng.normal(size=n_rows), [-3, -2, -1])
    smokes = (mood + rng.normal(size=n_rows) > 1.7).astype(int)
    job = (np.outer(smokes, [0, 2, -1]) + rng.gumbel(size=(n_rows, 3))).argmax(axis=1)
    return pd.DataFrame(
        {
            "stress": stress.round(3),
            "sleep": sleep,
            "mood": mood,
            "smokes": smokes,
            "job": np.array(["clerk", "nurse", "farmer"])[job],
            "height": rng.normal(170, 9, n_rows).round(1),
        }
    )


def panel(n_people=300, n_times=3, seed=0, trait_sd=0.0):
    """`worry` leads to `sleep`, which leads to `tired`. `hunger` is on its own."""
    rng, effects = np.random.default_rng(seed), 0.4 * np.eye(4)
    effects[0, 1], effects[1, 2] = -0.45, 0.45
    states = [rng.normal(size=(n_people, 4))]
    for _ in range(10 + n_times):
        states.append(states[-1] @ effects + rng.normal(size=(n_people, 4)))
    values = np.stack(states[-n_times:], axis=1) + trait_sd * rng.normal(size=(n_people, 1, 1))
    frame = pd.DataFrame(
        values.reshape(-1, 4).round(2), columns=["worry", "sleep", "tired", "hunger"]
    )
    return frame.assign(id=1 + frame.index // n_times, wave=1 + frame.index % n_times)


def edges_of(network):
    edges = network.edges
    return {(a, b) for a, b in zip(edges.source, edges.target, strict=True) if a != b}
