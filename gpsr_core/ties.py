"""When ink is between two gestures, and must fire neither."""

import math

from gpsr_core.features import Probe
from gpsr_core.store import Store
from gpsr_core.table import Ranking
from gpsr_core.template import WIDEST_TOLERANCE

TIE_GAP, TIE_RATIO = 0.012, 1.25
"""The runner-up ties unless it is further than TIE_GAP + TIE_RATIO * the best distance. The gap
shrinks as a gesture gains samples, because corrections mark where its border really lies."""
MIDWAY = 0.25
"""Ink also ties in this middle share of the way from one gesture to another."""
_MIDWAY_RATIO = ((1 + MIDWAY) / (1 - MIDWAY)) ** 2
"""The most that the two distances can then differ by."""
NEARLY, BETWEEN_RATIO = 1.1 * WIDEST_TOLERANCE, 2.0
"""Ink that NEARLY fits one gesture is between two if the runner-up is within this ratio of it."""
HALFWAY_RATIO = 0.3
"""Any ink ties if its distance from the shape halfway between two is this share of the best."""
PLAIN, HEADING = 0.018, 0.25
"""That shape is dear to make. It is skipped for ink within PLAIN of a gesture, and for ink that
fits it and does not lean towards the other: the cosine between the two ways is under HEADING."""


def is_tie(store: Store, probe: Probe, ranked: Ranking, tolerance: float, samples: int) -> bool:
    """Whether the two closest gestures tie. `tolerance` and `samples` are the first one's."""
    best, second = ranked[0][0], ranked[1][0]
    fits = best <= tolerance
    if fits and second < TIE_GAP / samples**2 + TIE_RATIO * best:
        return True
    if not fits and best < NEARLY and second < BETWEEN_RATIO * best:
        return True
    close = fits and second < _MIDWAY_RATIO * best
    if best < PLAIN and not close:
        return False
    border = store.border(probe.multistroke, ranked[0], ranked[1])
    if close and second - best < MIDWAY * border.width:
        return True
    if fits and best + border.width - second <= 2 * HEADING * math.sqrt(abs(best) * border.width):
        return False
    return border.distance(probe.vector) < min(HALFWAY_RATIO * best, tolerance)
