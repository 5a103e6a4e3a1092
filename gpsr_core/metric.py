"""The learned metric: two small networks that turn each view into a point on a sphere.

Drawings of one gesture land close together, whatever the gesture. `benchmarks.metric` fitted the
weights, on synthetic shapes alone. A layer is max(x @ matrix, floor), which is a rectifier with its
bias moved into the next layer, and saves a NumPy call.
"""

import binascii
from functools import cache
from typing import NamedTuple

import numpy as np

from gpsr_core import weights
from gpsr_core.geometry import Trace
from gpsr_core.views import (
    PATH_PIECES,
    PICTURE_PIECES,
    Picture,
    Singles,
    path_pieces,
    picture_pieces,
)

DIMENSIONS = 64
QUARTERS = 4
"""The path's pieces are pooled over this many overlapping stretches, which forgives timing."""
USUAL_ROWS = 4 * PICTURE_PIECES

_PAIRS = np.arange(PATH_PIECES // 2)
WINDOWS = np.minimum(np.maximum(2 * _PAIRS[:, None] + np.arange(-1, 3), 0), PATH_PIECES - 1)
"""The path's second layer reads four neighbouring pieces at a time."""
_BELLS = np.exp(-1.28 * (_PAIRS * (QUARTERS - 1) / _PAIRS[-1] - np.arange(QUARTERS)[:, None]) ** 2)
POOLING = (_BELLS / _BELLS.sum(axis=1, keepdims=True)).astype(np.float32)


class Layer(NamedTuple):
    matrix: Singles
    floor: Singles
    """In the last layer, the bias."""
    floors: Singles
    """`floor` in each of USUAL_ROWS rows, as NumPy is slow to start broadcasting."""


def read_paths(paths: Trace) -> Singles:
    """Standardised (count, POINTS) strokes as (count, DIMENSIONS), of any length."""
    first, second, third, last = _layers(weights.PATH)
    count = len(paths)
    x = _rectify(path_pieces(paths).reshape(count * PATH_PIECES, -1), first)
    x = x.reshape(count, PATH_PIECES, -1).take(WINDOWS, axis=1)
    x = _rectify(x.reshape(count * len(WINDOWS), -1), second)
    x = POOLING @ x.reshape(count, len(WINDOWS), -1)
    pooled = x.reshape(count, -1) if count > 1 else x.ravel()  # a vector needs no broadcasting
    return _finish(pooled, third, last).reshape(count, -1)


def read_picture(picture: Picture) -> Singles:
    """A picture as (DIMENSIONS,), of any length."""
    first, second, third, last = _layers(weights.PICTURE)
    x = picture_pieces(picture.points, picture.traits)
    x = _rectify(_rectify(x.reshape(-1, x.shape[2]), first), second)
    x = np.array(picture.weights, np.float32).repeat(PICTURE_PIECES).dot(x)
    return _finish(x, third, last)


def _finish(pooled: Singles, third: Layer, last: Layer) -> Singles:
    hidden = pooled.dot(third.matrix)
    x: Singles = np.maximum(hidden, third.floor, out=hidden).dot(last.matrix)
    x += last.floor
    return x


def _rectify(x: Singles, layer: Layer) -> Singles:
    y: Singles = x.dot(layer.matrix)
    np.maximum(y, layer.floors[: len(y)] if len(y) <= USUAL_ROWS else layer.floor, out=y)
    return y


@cache
def _layers(packed: tuple[tuple[str, str], ...]) -> list[Layer]:
    """A layer is packed as its matrix in bytes, and a float32 scale and floor for each column."""
    layers = []
    for levels, columns in packed:
        scale, floor = np.frombuffer(binascii.a2b_base64(columns), "<f4").reshape(2, -1)
        matrix = np.frombuffer(binascii.a2b_base64(levels), np.int8).reshape(-1, len(scale))
        layers.append(Layer(matrix * scale, floor, np.tile(floor, (USUAL_ROWS, 1))))
    return layers
