"""The two views of an outline that the learned metric reads.

A view cuts ink into short pieces and describes each by a few numbers. The path view follows one
stroke from start to end. The picture view is the same for every order and direction of strokes.
"""

import math
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpsr_core.geometry import TINY, Trace, directions
from gpsr_core.outline import POINTS, Outline

Singles: TypeAlias = NDArray[np.float32]

PATH_PIECES = 24
PICTURE_PIECES = 16
"""In each stroke."""
DOT_WEIGHT = 0.06
"""Added to each stroke's share of the ink, so that a dot counts."""
DOT_DECAY = 12
"""How fast a stroke stops being a dot as its share of the ink grows."""
ROUNDING = 0.35
"""How far a long picture is squeezed towards a round one. Fully, a line would become noise."""
STILL = 0.01
"""A step this short, in radii of the picture, has half a direction."""

_STEPS = POINTS - 1
_PLACES = np.arange(PATH_PIECES) * (2 / (PATH_PIECES - 1)) - 1 + 1j
_STARTS = np.arange(PATH_PIECES)[:, None] * (_STEPS // PATH_PIECES)
_PATH_LAYOUT = np.concatenate(
    [
        np.minimum(np.maximum(_STARTS + np.array([-5, 1, 7]), 0), _STEPS),
        np.minimum(np.maximum(_STARTS + np.arange(-2, 4), 0), _STEPS - 1) + POINTS,
        np.arange(PATH_PIECES)[:, None] + POINTS + _STEPS,
    ],
    axis=1,
)
"""Each piece takes three points, six directions, and its place along the path beside a 1."""
_PICTURE_POINTS = np.arange(0, POINTS, _STEPS // PICTURE_PIECES)


def path_pieces(paths: Trace) -> Singles:
    """Standardised (count, POINTS) strokes as (count, PATH_PIECES, 20) numbers."""
    facts = np.empty((len(paths), POINTS + _STEPS + PATH_PIECES), np.complex64)
    facts[:, :POINTS] = paths
    facts[:, POINTS:-PATH_PIECES] = directions(paths)
    facts[:, -PATH_PIECES:] = _PLACES
    return facts.take(_PATH_LAYOUT, axis=1).view(np.float32)


class Picture(NamedTuple):
    points: Trace
    """(strokes, PICTURE_PIECES + 1), centred, scaled and partly rounded."""
    traits: list[tuple[complex, complex, complex]]
    """For each stroke: the whole picture's elongation, how much of a dot the stroke is, and 1."""
    weights: list[float]


def picture(outline: Outline) -> Picture:
    total, whole = sum(outline.lengths) + TINY, 1 + DOT_WEIGHT * len(outline.lengths)
    weights = [(length / total + DOT_WEIGHT) / whole for length in outline.lengths]
    points = outline.points.take(_PICTURE_POINTS, axis=1)
    flat = points.ravel()
    mass = np.array(weights, np.complex128).repeat(PICTURE_PIECES + 1)
    flat -= complex(mass.dot(flat)) / (PICTURE_PIECES + 1)
    mass *= flat
    mirrored = flat.conj()
    moment = complex(mass.dot(mirrored)).real + TINY
    elongation = complex(mass.dot(flat)) / moment
    mirrored *= -ROUNDING * elongation
    flat += mirrored
    flat *= complex(math.sqrt((PICTURE_PIECES + 1) / moment))
    decay = -DOT_DECAY / total
    traits = [(elongation, math.exp(decay * length) + 0j, 1 + 0j) for length in outline.lengths]
    return Picture(points, traits, weights)


def picture_pieces(
    points: Trace, traits: Trace | list[tuple[complex, complex, complex]]
) -> Singles:
    """The strokes of pictures as (strokes, PICTURE_PIECES, 16) numbers."""
    # Flat arrays are quickest. Each stroke gets a 17th step, to the next, which is never read.
    flat = points.ravel()
    steps = np.zeros(points.shape, flat.dtype)
    moves = np.subtract(flat[1:], flat[:-1], out=steps.ravel()[:-1])
    moves /= np.abs(moves) + STILL
    facts = np.concatenate([points, steps, steps * steps, traits], axis=1, dtype=np.complex64)
    pieces: Singles = facts.dot(_picture_layout()).view(np.float32)
    return pieces.reshape(len(points), PICTURE_PIECES, -1)


@cache
def _picture_layout() -> NDArray[np.complex64]:
    """Each number of a piece is linear in its stroke's facts, so one matrix yields them all."""
    n = PICTURE_PIECES
    facts = np.split(np.eye(3 * n + 6), np.cumsum([n + 1, n, 1, n, 1, 1, 1]), axis=1)
    points, steps, _, leans, _, elongation, dot, one = facts
    outward = (np.arange(n) * (2 / (n - 1)) - 1) ** 3
    padded = np.concatenate([steps[:, :1], steps, steps[:, -1:]], axis=1)
    pieces = np.broadcast_arrays(
        (points[:, 1:] + points[:, :-1]) / 2,
        leans,  # twice the angle, which is the same both ways along a line
        padded[:, 2:] - padded[:, :-2],  # points into the bend
        steps * outward,  # points out of the nearer end
        points.mean(axis=1, keepdims=True),
        elongation,
        dot + 1j * one * outward**2,
        one,
    )
    return np.stack(pieces, axis=2).reshape(len(points), -1).astype(np.complex64)
