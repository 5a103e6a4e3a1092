"""The shapes halfway between two samples.

The metric is not linear in shape: half a corner is still a corner. So ink that is midway between
two gestures can be much nearer one of them, and only drawing the midway shape shows what it is.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gpsr_core.features import Probe
from gpsr_core.geometry import TINY, Trace, sides
from gpsr_core.ink import join
from gpsr_core.outline import Outline, outline
from gpsr_core.template import Template
from gpsr_core.views import Singles

CANCELLED = 0.25
"""A blend that keeps less of its parts' length is noise: nothing lies between left and right."""
SAME_LENGTH = 0.05
"""Strokes of one size whose lengths are this close need only one blend."""
_NUDGES = (1 + 0.1j, 1 - 0.1j)
"""Strokes are paired after a slight turn each way, as a plus can turn either way into an X."""


class Side(NamedTuple):
    vector: Singles
    template: Template
    pose: int


class Border:
    """What lies between two samples, each in one pose."""

    def __init__(self, first: Side, second: Side) -> None:
        self._sides = first, second
        self.width = _distance(first.vector, second.vector)

    def distance(self, vector: Singles) -> float:
        """From some ink to the closest halfway shape."""
        return min([_distance(vector, shape) for shape in self._shapes], default=math.inf)

    @cached_property
    def _shapes(self) -> list[Singles]:
        """These take longer to make than a whole recognition."""
        first, second = (side.template.posed(side.pose) for side in self._sides)
        return [Probe(shape).vector for shape in _blends(first, second)]


def _distance(vector: Singles, other: Singles) -> float:
    gap = vector - other
    return float(gap.dot(gap)) / 2


def _blends(first: Trace, second: Trace) -> Iterator[Outline]:
    """Two (strokes, POINTS) outlines averaged at one size, and if one stroke at one length too.

    There are none if one has more strokes than the other.
    """
    if len(first) != len(second):
        return
    lengths, scale = (_length(first), _length(second)), _size(first) / _size(second)
    partners = _arrangements(second, first) if len(first) > 1 else [second]
    pairs = [(scale, partner) for partner in partners]
    if len(first) == 1 and not math.isclose(lengths[0], scale * lengths[1], rel_tol=SAME_LENGTH):
        pairs.append((lengths[0] / lengths[1], second))
    for scale, partner in pairs:
        blend = first + scale * partner
        if _length(blend) > CANCELLED * (lengths[0] + scale * lengths[1]):
            yield outline(join(list(blend)))


def _arrangements(strokes: Trace, model: Trace) -> list[Trace]:
    """The strokes in the order and directions of the model's. The closest pair is settled first."""
    ways = np.concatenate([strokes, strokes[:, ::-1]])
    offered, wanted = _normalised(ways), _normalised(model)[:, None]
    orders = set()
    for nudge in _NUDGES:
        costs = np.square(np.abs(nudge * wanted - offered)).sum(axis=2)
        order = [0] * len(model)
        for _ in order:
            place, way = divmod(int(costs.argmin()), len(ways))
            order[place] = way
            costs[place] = costs[:, way % len(model) :: len(model)] = np.inf
        orders.add(tuple(order))
    return [ways.take(order, axis=0) for order in orders]


def _normalised(strokes: Trace) -> Trace:
    centred = strokes - strokes.sum() / strokes.size
    return np.asarray(centred * (np.vdot(centred, centred).real / centred.size + TINY) ** -0.5)


def _length(strokes: Trace) -> float:
    return float(np.abs(strokes[:, 1:] - strokes[:, :-1]).sum()) + TINY


def _size(strokes: Trace) -> float:
    return max(sides(strokes)) + TINY
