"""All that the recogniser derives from one sample."""

import math
import struct
import zlib
from typing import NamedTuple

import numpy as np

from gpsr_core import beginnings
from gpsr_core.features import (
    PATH_SIZE,
    coarse,
    distances,
    path_vectors,
    picture_vector,
    pincher_vectors,
)
from gpsr_core.geometry import Floats, Trace, as_trace
from gpsr_core.ink import join
from gpsr_core.interface import Synthesizer
from gpsr_core.metric import DIMENSIONS
from gpsr_core.outline import POINTS, Outline, outline, standardise
from gpsr_core.pincher import STEPS, cull, pincher_rows, space_evenly
from gpsr_core.views import Singles

VARIANTS_MADE = 64
VARIANTS_KEPT = 4
"""Counting the sample itself. `benchmarks.culling` shows that more add nothing, and over 6 would
take a template with every pose past 64 KB."""
ROTATIONS = 24
"""Of a gesture that may be drawn at any angle. A hand errs by more than half of this step."""

PATH_TOLERANCE = 0.1025
PICTURE_TOLERANCE = 0.102
"""The distance within which ink fires a gesture of usual intricacy and looseness."""
USUAL_INTRICACY = 6.0
INTRICACY_POWER = 0.22
"""Intricacy is length in radii. Simple shapes lie close to other ink, so they get less room."""
USUAL_LOOSENESS = 0.02
LOOSENESS_POWER = 0.08
"""Looseness is how far a sample's variants lie from it."""
WIDEST_TOLERANCE = 0.16

UNISTROKE_SHAPES = ((VARIANTS_KEPT, 2 * STEPS), (PATH_SIZE,), (DIMENSIONS,))
MULTISTROKE_SHAPES = ((DIMENSIONS,),)
STRETCHES_SHAPE = (beginnings.STRETCHES, 2 * beginnings.STEPS)
_TURNS = np.exp(2j * np.pi / ROTATIONS * np.arange(ROTATIONS))
_HEADER = struct.Struct("<IIdd")


class Template(NamedTuple):
    strokes: int
    tolerance: float
    dot_length: float
    poses: Singles
    """A row for each allowed direction and rotation: the vectors of its kind, end to end."""
    stretches: Singles
    """Empty for one stroke."""
    points: Singles
    """The sample's outline, as (strokes, 2 * POINTS)."""

    def posed(self, pose: int) -> Trace:
        """The outline as row `pose` of `poses` has it."""
        backwards, turn = divmod(pose, ROTATIONS if len(self.poses) >= ROTATIONS else 1)
        points = self.points.view(np.complex64)[:, :: -1 if backwards else 1]
        return np.asarray(points * _TURNS.item(turn), np.complex128)

    def to_bytes(self) -> bytes:
        header = _HEADER.pack(self.strokes, len(self.poses), self.tolerance, self.dot_length)
        return header + self.poses.tobytes() + self.points.tobytes() + self.stretches.tobytes()

    @classmethod
    def from_bytes(cls, packed: bytes) -> "Template":
        """Raises `ValueError` or `struct.error` if the length is wrong."""
        strokes, poses, tolerance, dot_length = _HEADER.unpack_from(packed)
        shapes = MULTISTROKE_SHAPES if strokes > 1 else UNISTROKE_SHAPES
        width = sum(map(math.prod, shapes))
        numbers = np.frombuffer(packed, np.float32, offset=_HEADER.size)
        start, stop = poses * width, poses * width + strokes * 2 * POINTS
        rows = numbers[:start].reshape(poses, width)
        points = numbers[start:stop].reshape(strokes, 2 * POINTS)
        stretches = numbers[stop:].reshape(STRETCHES_SHAPE if strokes > 1 else (0,))
        return cls(strokes, tolerance, dot_length, rows, stretches, points)


def derive(
    paths: list[Floats], synthesizer: Synthesizer, either_direction: bool, any_rotation: bool
) -> Template:
    """The template of parsed strokes, which may have times. It depends on nothing else."""
    ink = join([as_trace(path[:, :2]) for path in paths])
    drawn = outline(ink)
    points = ((drawn.points - drawn.points.item(0)) / ink.along.item(-1)).astype(np.complex64)
    turns = _TURNS if any_rotation else _TURNS[:1]
    pictures = np.array([picture_vector(Outline(drawn.points * t, drawn.lengths)) for t in turns])
    if len(paths) > 1:
        tolerance = _tolerance(PICTURE_TOLERANCE, drawn, USUAL_LOOSENESS / 2)
        dot, stretches = beginnings.dot_length(drawn), beginnings.stretches(drawn)
        return Template(len(paths), tolerance, dot, pictures, stretches, points.view(np.float32))

    variants = synthesizer(paths, VARIANTS_MADE, zlib.crc32(ink.trace.tobytes()))
    spaced = np.concatenate([coarse(drawn.points), space_evenly(variants)])
    kept = cull(pincher_rows(spaced), VARIANTS_KEPT)
    outlines = [
        outline(join([as_trace(np.concatenate(variants[i - 1])[:, :2])])) if i else drawn
        for i in kept
    ]
    family = np.array([standardise(each.points[0]) for each in outlines])
    vectors = path_vectors(family)
    tolerance = _tolerance(PATH_TOLERANCE, drawn, float(distances(vectors[:1], vectors[1:]).mean()))

    posed = family * turns[:, None, None]
    if either_direction:
        posed, pictures = np.concatenate([posed, posed[..., ::-1]]), np.tile(pictures, (2, 1))
    rows = pincher_vectors(coarse(posed)).reshape(len(posed), -1)
    poses = np.concatenate([rows, path_vectors(posed[:, 0]), pictures], axis=1)
    return Template(1, tolerance, 0.0, poses, np.zeros(0, np.float32), points.view(np.float32))


def _tolerance(usual: float, drawn: Outline, looseness: float) -> float:
    intricacy = sum(drawn.lengths) / drawn.points.std() + 1e-9
    usual *= (intricacy / USUAL_INTRICACY) ** INTRICACY_POWER
    usual *= (looseness / USUAL_LOOSENESS + 0.5) ** LOOSENESS_POWER
    return min(float(usual), WIDEST_TOLERANCE)
