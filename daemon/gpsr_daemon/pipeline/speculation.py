"""When to match a stroke ahead of its lift, so that the answer is ready.

Many pens report no movement for the last 30 ms or so of a stroke. The matcher gives the same answer
again only if neither the ink nor the gestures have changed, so it is what the lift would get.
"""

from collections.abc import Sequence

from gpsr_daemon.pipeline.motion import Point

REST_STEPS, REST_MS = 2, 2.0
"""A rest is longer than this many of the stroke's usual steps in time, plus room for jitter."""
MAX_TRIES = 8
"""In one stroke: a slow hand rests often, and must not keep the processor busy."""


class Speculation:
    def __init__(self) -> None:
        self._began: Point | None = None
        self._tries = 0

    def due(self, points: Sequence[Point]) -> float | None:
        """When the stroke that has these points so far will be at rest."""
        if points[0] is self._began and self._tries >= MAX_TRIES:
            return None
        first, last = points[0][2], points[-1][2]
        return last + REST_STEPS * (last - first) / len(points) + REST_MS

    def tried(self, points: Sequence[Point]) -> None:
        self._tries = self._tries + 1 if points[0] is self._began else 1
        self._began = points[0]
