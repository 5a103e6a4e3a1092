"""Penny Pincher (Taranta, Vargas and LaViola, 2016), and the culling of redundant variants.

A row holds the unit steps between evenly spaced points, scaled so that the dot product of two rows
is the mean cosine between their steps.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gpsr_core.geometry import Float32Array, Trace, as_trace, directions, distances_along

STEPS = 16


def pincher_rows(traces: Trace, weight: float = 1.0) -> Float32Array:
    """(..., steps + 1) evenly spaced points as (..., 2 * steps) rows of squared length `weight`."""
    steps = directions(traces).astype(np.complex64, order="C").view(np.float32)
    steps *= math.sqrt(weight / (traces.shape[-1] - 1))
    return steps


def space_evenly(variants: Sequence[Sequence[NDArray[np.floating]]]) -> Trace:
    """Resample variants of any lengths to (count, STEPS + 1) in one interpolation."""
    strokes = [stroke for variant in variants for stroke in variant]
    if not strokes:
        return np.zeros((0, STEPS + 1), np.complex128)
    trace = as_trace(np.concatenate(strokes)[:, :2])
    along = distances_along(trace)
    ends = np.cumsum([0] + [sum(map(len, variant)) for variant in variants])
    start, stop = along[ends[:-1], None], along[ends[1:] - 1, None]
    return np.interp(start + (stop - start) * (np.arange(STEPS + 1) / STEPS), along, trace)


def cull(rows: Float32Array, count: int) -> list[int]:
    """The indices of the `count` rows that best stand in for them all, starting with row 0.

    Each pick is the row that most raises every row's likeness to its closest pick. That favours
    the middle of a cluster of variants, where the one furthest from the picks would be a freak.
    """
    likeness = rows.astype(np.float64) @ rows.T.astype(np.float64)
    kept, covered = [0], likeness[0]
    for _ in range(count - 1):
        kept.append(int(np.maximum(likeness, covered).sum(axis=1).argmax()))
        covered = np.maximum(covered, likeness[kept[-1]])
    return kept
