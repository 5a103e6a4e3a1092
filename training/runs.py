"""One training run for each network, from its data to the arrays that are shipped."""

from pathlib import Path

import numpy as np
import torch

from gpsr_core.geometry import Float32Array
from training import dataset, references
from training.fitting import embed, fit
from training.networks import Network, PathNetwork, PictureNetwork

PATH_STEPS, PATH_FAMILIES = 16_000, 80_000
PICTURE_STEPS, PICTURE_FAMILIES = 5000, 50_000
"""More steps made the picture's network no better on real gestures."""
COHORT, SAME_SHAPE = 14_000, 0.037
"""The cohort is this many synthetic shapes, less any this near to an earlier one."""

Arrays = dict[str, np.ndarray]


def fit_paths(share: float, seed: int) -> Arrays:
    torch.manual_seed(seed)
    network, data = PathNetwork(), dataset.Paths(round(share * PATH_FAMILIES), seed)
    fit(network, data.batch, round(share * PATH_STEPS))
    return _arrays("path", network, references.paths())


def fit_pictures(share: float, seed: int, folder: Path) -> Arrays:
    torch.manual_seed(seed)
    network, data = (
        PictureNetwork(),
        dataset.Pictures(round(share * PICTURE_FAMILIES), folder, seed),
    )
    fit(network, data.batch, round(share * PICTURE_STEPS))
    arrays = _arrays("picture", network, references.pictures())
    return arrays | {"cohort": _distinct(embed(network, data.cohort(COHORT))).astype(np.float16)}


def _distinct(vectors: Float32Array) -> Float32Array:
    """A circle is not crowded by other circles, so each shape stands in the cohort once."""
    kept = np.ones(len(vectors), bool)
    for i, vector in enumerate(vectors):
        if kept[i]:
            kept[i + 1 :] &= 1 - vectors[i + 1 :] @ vector > SAME_SHAPE
    return vectors[kept]


def _arrays(name: str, network: Network, views: Float32Array) -> Arrays:
    arrays = {f"{name}/{key}": array for key, array in network.export().items()}
    return arrays | {f"reference/{name}": embed(network, views)}
