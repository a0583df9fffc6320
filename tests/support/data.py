"""Where the data lies, and simulated data."""

import os
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
FIXTURES = ROOT / "tests" / "fixtures"
SHARED = Path(os.environ.get("SPINET_TEST_DATA", ROOT.parent / "shared" / "data"))


def items(n, p, seed=0, strength=1.5, centre=0.0):
    """Binary items that share two latent traits."""
    rng = np.random.default_rng(seed)
    traits = rng.normal(size=(n, 2)) @ rng.normal(scale=strength, size=(2, p))
    return (rng.random((n, p)) < expit(traits + rng.normal(centre, 1, p))).astype(int)


@st.composite
def awkward_items(draw):
    """Wide, rare, nearly deterministic, or with copied columns."""
    n, p = draw(st.sampled_from([8, 30, 100, 600])), draw(st.integers(2, 24))
    strength, centre = draw(st.sampled_from([0, 1, 6])), draw(st.sampled_from([0, -3, 2]))
    X = items(n, p, draw(st.integers(0, 10**6)), strength, centre)
    if p > 3:
        twist = draw(st.sampled_from(["none", "copy", "opposite", "or"]))
        X[:, 2] = {
            "none": X[:, 2],
            "copy": X[:, 0],
            "opposite": 1 - X[:, 0],
            "or": X[:, 0] | X[:, 1],
        }[twist]
    return X


def item_frame(n=200, p=4, seed=0):
    return pd.DataFrame(items(n, p, seed), columns=[f"item{j + 1}" for j in range(p)])


def multilabel(n=120, d=6, n_labels=5, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    signal = X @ rng.normal(size=(d, n_labels)) + rng.normal(scale=0.5, size=(n, n_labels))
    return X, (signal > 0.5).astype(int)


def documents(n, words_per_label=100):
    """Which words each row has. A label makes its own words likelier."""
    rng = np.random.default_rng(0)
    Y = rng.random((n, 5)) < 0.3
    odds = 0.01 + 0.05 * np.repeat(Y, words_per_label, axis=1)
    return sparse.csr_array(rng.random(odds.shape) < odds, dtype=float), Y


def tickets(n, n_tags=5, seed=0, one_each=False, n_words=12):
    """Texts of made-up words, of which a third come from the vocabularies of the row's tags."""
    rng = np.random.default_rng(seed)
    words = [
        "".join(word) for word in np.random.default_rng(0).choice(list(ascii_lowercase), (2000, 6))
    ]
    rows = []
    for _ in range(n):
        tags = rng.choice(n_tags, 1 if one_each else rng.integers(1, 3), replace=False)
        telling = 30 * rng.choice(tags, n_words) + rng.integers(30, size=n_words)
        drawn = np.where(rng.random(n_words) < 1 / 3, telling, rng.integers(2000, size=n_words))
        rows.append((" ".join(words[at] for at in drawn), "|".join(f"tag{j}" for j in tags)))
    return pd.DataFrame(rows, columns=["text", "tags"])


def bands(n):
    """Each label is a range of one feature, among many that mean nothing."""
    X = np.random.default_rng(0).normal(size=(n, 25))
    return X, np.abs(X[:, :4] - 0.3) < 0.5


def training_frame(n=120, n_labels=3, seed=0):
    X, Y = multilabel(n, 4, n_labels, seed)
    features = pd.DataFrame(X.round(3), columns=list("abcd"))
    return features.join(pd.DataFrame(Y, columns=[f"label{j}" for j in range(n_labels)]))


def rating_frame(n=300, p=6, seed=0):
    """Five-point ratings, each of which depends on the one before."""
    latent = np.random.default_rng(seed).normal(size=(n, p))
    for j in range(1, p):
        latent[:, j] = 0.6 * latent[:, j - 1] + 0.8 * latent[:, j]
    points = 1 + np.digitize(latent, [-1.1, -0.3, 0.4, 1.2])
    return pd.DataFrame(points, columns=[f"item{j + 1}" for j in range(p)])
