"""A template is all that the recogniser derives from one sample."""

import cmath
import math
import struct
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gpsr_core import beginnings
from gpsr_core.embedding import picture
from gpsr_core.embedding.networks import DIMENSIONS, cohort
from gpsr_core.features import (
    FLOW_SIZE,
    PATH_SHARE,
    PATH_SIZE,
    PICTURE_SHARE,
    PICTURE_WEIGHT,
    Probe,
    coarse,
    distances,
    flow_vectors,
    is_continuous,
    path_points,
    path_vectors,
    picture_pieces,
    picture_vectors,
    pincher_vectors,
    quantize,
)
from gpsr_core.geometry import Float32Array, Floats, Trace, as_path, as_trace, elongation, sides
from gpsr_core.ink import Ink, join
from gpsr_core.interface import Synthesizer
from gpsr_core.outline import POINTS, outline
from gpsr_core.pincher import STEPS, cull, pincher_rows, space_evenly

VERSION = 2
"""Raise it with any change to what `derive` returns, or cached templates will be stale.
tests/core/test_template.py fails until it is raised."""

VARIANTS_MADE = 64
VARIANTS_KEPT = 4
"""Penny Pincher rows, counting the sample's own. More add nothing: see `benchmarks.culling`."""
VARIANTS_EMBEDDED = 6
"""For the mean. They are all that a sample of several strokes gets."""
SAMPLE_SHARE = 0.8
"""A template's vector is this much the sample's own. The rest is the mean of its variants'."""
ROTATIONS = 24
"""Of a gesture that may be drawn at any angle. A hand errs by more than half of this step."""
SWING = math.radians(24)
"""How far a swipe may lean: past 20 degrees, whatever its heading."""
NEIGHBOURS = 10
"""Of the cohort, that a sample's isolation is measured against."""

THIN = 0.98
"""A stroke this elongated is a line, retraced or not."""
CLOSING, CLOSED = 0.25, 0.22
"""A stroke is closed if one end comes within CLOSED of its size from the other CLOSING of it."""
COILED = 1.1
"""So is one that winds this many times round its centre: where it starts is as much a habit."""

LINE, OPEN, LOOP, MULTISTROKE = range(4)
"""A sample's form: how much its route says that its picture does not."""

PINCHER_SHAPE = (VARIANTS_KEPT, 2 * STEPS)
PATH = slice(VARIANTS_KEPT * 2 * STEPS, VARIANTS_KEPT * 2 * STEPS + PATH_SIZE)
PICTURE = slice(PATH.stop, PATH.stop + DIMENSIONS)
FLOW = slice(PICTURE.stop, PICTURE.stop + FLOW_SIZE)
"""The columns of a pose, after its Penny Pincher rows."""

_TURNS = np.exp(2j * np.pi / ROTATIONS * np.arange(ROTATIONS))
_HEADER = struct.Struct("<IIIIdddd")


class Template(NamedTuple):
    form: int
    isolation: float
    """The distance from its picture to those of the nearest other shapes in the cohort."""
    swing: float
    """A swipe's tolerance: its distance from itself turned by SWING. Otherwise 0."""
    intricacy: float
    jaggedness: float
    """See `Probe`."""
    poses: Float32Array
    """A row for each allowed direction and rotation. Several strokes have no path: it is zero."""
    points: Float32Array
    """The sample's outline, as (strokes, 2 * POINTS)."""
    legs: Float32Array
    parts: Float32Array
    """See `beginnings`."""

    def posed(self, pose: int) -> Trace:
        """The outline as row `pose` of `poses` has it."""
        backwards, turn = divmod(pose, ROTATIONS if len(self.poses) >= ROTATIONS else 1)
        points = self.points.view(np.complex64)[:, :: -1 if backwards else 1]
        return np.asarray(points * _TURNS.item(turn), np.complex128)

    def to_bytes(self) -> bytes:
        counts = len(self.poses), len(self.points), len(self.parts)
        return b"".join([_HEADER.pack(*counts, *self[:-4]), *map(bytes, self[-4:])])

    @classmethod
    def from_bytes(cls, packed: bytes) -> "Template":
        """Raises `ValueError` or `struct.error` if the length is wrong."""
        poses, strokes, parts, *fields = _HEADER.unpack_from(packed)
        numbers = np.frombuffer(packed, np.float32, offset=_HEADER.size)
        first = poses * FLOW.stop
        second = first + strokes * 2 * POINTS
        third = second + beginnings.LEGS_SIZE
        fields += [
            numbers[:first].reshape(poses, FLOW.stop),
            numbers[first:second].reshape(strokes, 2 * POINTS),
            numbers[second:third].reshape(beginnings.LEGS_SIZE),
            numbers[third:].reshape(parts, beginnings.PART_SIZE),
        ]
        return cls._make(fields)


def derive(
    paths: list[Floats], synthesizer: Synthesizer, both_ways: bool, any_rotation: bool
) -> Template:
    """The template of parsed strokes, which may have times. It depends on nothing else."""
    ink = join([as_trace(path[:, :2]) for path in paths])
    if len(paths) > 1 and is_continuous(ink) and abs(elongation(path_points(ink))) > THIN:
        ink = join([ink.trace])  # a swipe in which the pen skipped
    drawn, probe = outline(ink), Probe(ink)
    form, turns = _form(drawn.points), _TURNS if any_rotation else _TURNS[:1]
    count = VARIANTS_EMBEDDED if form == MULTISTROKE else VARIANTS_MADE
    whole = paths if len(paths) == len(ink.tips) else [as_path(ink.trace)]
    variants = synthesizer(whole, count, zlib.crc32(ink.trace.tobytes()))
    family = [ink, *map(_as_ink, variants[:VARIANTS_EMBEDDED])]

    pieces = [picture.turned(picture_pieces(each), turns) for each in family]
    pictures = picture_vectors(np.array([picture.render(each) for each in pieces]))
    poses = np.zeros((len(turns), FLOW.stop), np.float32)
    poses[:, PICTURE] = _blend(pictures, len(family))
    poses[:, FLOW] = flow_vectors(pieces[0])
    if form != MULTISTROKE:
        routes = np.array([path_points(each) for each in family])
        spaced = np.concatenate([coarse(routes[:1]), space_evenly(variants)])
        kept = spaced[cull(pincher_rows(spaced), VARIANTS_KEPT)]
        ways = (1, -1) if both_ways else (1,)
        poses = np.concatenate([_with_paths(poses, routes, kept, turns, way) for way in ways])

    points = (drawn.points - drawn.points.item(0)) / ink.along.item(-1)
    return Template(
        form=form,
        isolation=_isolation(pictures[0]),
        intricacy=probe.intricacy,
        swing=_swing(ink) if form == LINE and beginnings.is_straight(drawn) else 0.0,
        jaggedness=probe.jaggedness,
        poses=poses,
        points=points.astype(np.complex64).view(np.float32),
        legs=beginnings.legs(drawn, any_rotation),
        parts=beginnings.parts(ink),
    )


def _as_ink(variant: Sequence[NDArray[np.floating]]) -> Ink:
    return join([as_trace(stroke[:, :2]) for stroke in variant])


def _with_paths(
    poses: Float32Array, routes: Trace, kept: Trace, turns: Trace, way: int
) -> Float32Array:
    """`poses`, with the paths of the sample's family and the kept variants' Penny Pincher rows."""
    rows = poses.copy()
    pinched = pincher_vectors(turns[:, None, None] * kept[:, ::way])
    rows[:, : PATH.start] = pinched.reshape(len(turns), -1)
    posed = (routes[:, None, ::way] * turns[:, None]).reshape(-1, POINTS)
    rows[:, PATH] = _blend(path_vectors(posed), len(routes))
    rows[:, FLOW] *= way
    return rows


def _form(points: Trace) -> int:
    if len(points) > 1:
        return MULTISTROKE
    centred = points[0] - points.mean()
    if abs(elongation(centred)) > THIN:
        return LINE
    tail = round(CLOSING * POINTS)
    gaps = np.abs([centred[-tail:] - centred[0], centred[:tail] - centred[-1]])
    turns = abs(np.angle(centred[1:] * centred[:-1].conj()).sum()) / (2 * np.pi)
    return LOOP if turns > COILED or gaps.min() < CLOSED * max(sides(centred)) else OPEN


def _isolation(vector: Float32Array) -> float:
    nearest = np.partition(cohort().dot(vector), -NEIGHBOURS)[-NEIGHBOURS:]
    return PICTURE_WEIGHT - math.sqrt(PICTURE_WEIGHT) * math.fsum(nearest) / NEIGHBOURS


def _swing(ink: Ink) -> float:
    """The mean of the two ways, as the embedding is not equally fine at every angle."""
    inks = [join([ink.trace * cmath.rect(1, angle)]) for angle in (0, SWING, -SWING)]
    paths = path_vectors(np.array([path_points(each) for each in inks]))
    pictures = picture_vectors(np.array([picture.render(picture_pieces(each)) for each in inks]))
    by_path, by_picture = (distances(rows[:1], rows[1:]).mean() for rows in (paths, pictures))
    return float(PATH_SHARE * by_path + PICTURE_SHARE * by_picture)


def _blend(vectors: Float32Array, family: int) -> Float32Array:
    """(family * poses, size) vectors, the sample's first, as (poses, size)."""
    sample, *variants = vectors.reshape(family, -1, vectors.shape[1])
    if not variants:
        return np.asarray(sample)
    return quantize(SAMPLE_SHARE * sample + (1 - SAMPLE_SHARE) * np.mean(variants, axis=0))
