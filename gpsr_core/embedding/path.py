"""The path view: one stroke as a row of short pieces, from its start to its end."""

import numpy as np

from gpsr_core.geometry import Float32Array, Trace, directions
from gpsr_core.outline import POINTS

PIECES = 24
FEATURES = 20
"""A piece has three points, six directions, and its place along the path beside a 1."""

_STEPS = POINTS - 1
_PLACES = np.arange(PIECES) * (2 / (PIECES - 1)) - 1 + 1j
_STARTS = np.arange(PIECES)[:, None] * (_STEPS // PIECES)
_LAYOUT = np.concatenate(
    [
        np.minimum(np.maximum(_STARTS + np.array([-5, 1, 7]), 0), _STEPS),
        np.minimum(np.maximum(_STARTS + np.arange(-2, 4), 0), _STEPS - 1) + POINTS,
        np.arange(PIECES)[:, None] + POINTS + _STEPS,
    ],
    axis=1,
)


def describe(paths: Trace) -> Float32Array:
    """Standardised (count, POINTS) strokes as (count, PIECES, FEATURES) numbers."""
    facts = np.empty((len(paths), POINTS + _STEPS + PIECES), np.complex64)
    facts[:, :POINTS] = paths
    facts[:, POINTS:-PIECES] = directions(paths)
    facts[:, -PIECES:] = _PLACES
    return facts.take(_LAYOUT, axis=1).view(np.float32)
