"""What is compared: the vectors of one outline, whether it is a sample or new ink.

The distance between two vectors is half their squared difference. The weights are built into their
lengths, and `benchmarks.tuning` searches for better ones.
"""

import math

import numpy as np

from gpsr_core.geometry import TINY, Trace
from gpsr_core.metric import DIMENSIONS, read_paths, read_picture
from gpsr_core.outline import POINTS, Outline, standardise
from gpsr_core.pincher import STEPS, pincher_rows
from gpsr_core.views import Singles, picture

PINCHER_WEIGHT = 0.04
PICTURE_WEIGHT = 1.3
"""Makes a distance between pictures mean what the same distance between paths does."""
ENDS_WEIGHT = 0.047
"""Of the heights at which a stroke starts and ends, which writers keep well: a tick is no V."""
FLAT = 0.75
"""Heights are measured against a stroke's own, or this many radii if it is flatter."""
PATH_SIZE = DIMENSIONS + 2

GRAIN = 2.0**-11
"""Every stored number is a multiple of this. Dot products of such vectors are exact in float32, so
they depend neither on the order of the rows nor on how a processor's BLAS adds them up."""
_CARRY = np.array(1.5 * 2**23 * GRAIN, np.float32)


class Probe:
    """Ink to be compared. One stroke is known by its path, and several by their picture."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.multistroke = len(outline.lengths) > 1
        if self.multistroke:
            self.vector = picture_vector(outline)
        else:
            path = standardise(outline.points[0])
            self.pincher = pincher_vectors(coarse(path))
            self.vector = path_vectors(path[None])[0]


def to_grain(x: Singles) -> Singles:
    """Round in place, by adding a number so large that float32 keeps nothing finer."""
    x += _CARRY
    x -= _CARRY
    return x


def pincher_vectors(paths: Trace) -> Singles:
    """(..., STEPS + 1) points as weighted Penny Pincher rows."""
    return to_grain(pincher_rows(paths, PINCHER_WEIGHT))


def coarse(paths: Trace) -> Trace:
    """(..., POINTS) points as Penny Pincher's (..., STEPS + 1)."""
    return paths[..., :: (POINTS - 1) // STEPS]


def path_vectors(paths: Trace) -> Singles:
    """Standardised (count, POINTS) strokes as (count, PATH_SIZE)."""
    vectors = np.empty((len(paths), PATH_SIZE), np.float32)
    for i, point in enumerate(read_paths(paths)):
        vector, y = vectors[i], paths[i].imag
        np.multiply(point, 1 / math.sqrt(point.dot(point) + TINY), out=vector[:-2])
        scale = math.sqrt(ENDS_WEIGHT / max(y.dot(y) / POINTS, FLAT**2))
        vector[-2], vector[-1] = y.item(1) * scale, y.item(-2) * scale
    return to_grain(vectors)


def picture_vector(outline: Outline) -> Singles:
    """Any ink as (DIMENSIONS,)."""
    point = read_picture(picture(outline))
    point *= math.sqrt(PICTURE_WEIGHT / (float(point.dot(point)) + TINY))
    return to_grain(point)


def distances(vectors: Singles, others: Singles) -> Singles:
    """From each of (n, size) vectors to each of (m, size), as (n, m)."""
    gaps = vectors[:, None] - others
    return np.asarray((gaps * gaps).sum(axis=2) / 2)
