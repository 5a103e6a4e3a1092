"""Which gestures some ink could be the beginning of, in any order and direction of strokes.

A sample keeps its *legs*, the straight stretches that a writer may draw as strokes of their own,
and its *parts*, the pictures that some of its strokes make without the rest.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice

import numpy as np

from gpsr_core.embedding import picture
from gpsr_core.embedding.networks import DIMENSIONS
from gpsr_core.features import Probe, distances, picture_pieces, picture_vectors, score
from gpsr_core.geometry import TINY, Float32Array, elongation, sides
from gpsr_core.ink import Ink, join
from gpsr_core.interface import Beginning
from gpsr_core.outline import POINTS, Outline, outline
from gpsr_core.table import Among, Table

HEADINGS = 36
"""Of a line, in half a turn."""
LEGS_SIZE = HEADINGS + 1
"""The longest leg at each heading, and then a dot, as shares of the sample's size."""
LEG = 0.4
"""A leg is at least this share of the sample's size, or else a whole stroke."""
LEG_STRAIGHTNESS, STROKE_STRAIGHTNESS = 0.98, 0.85
"""The least share of its length by which the ends of a leg, or of a whole stroke, are apart."""
LINE_LIKE = 0.85
"""A stroke this elongated could be a leg, whatever hooks it has."""
LEANING = math.radians(25)
"""How far a stroke may lean from a leg."""
DOT = 0.2
"""A stroke under this share of the sample's size may be drawn as a dot."""

PART_SIZE = DIMENSIONS + 1
"""A picture's vector, and its share of the sample's size."""
MOST_PARTS = 24
PART_TOLERANCE = 0.125
PART_ROTATIONS = 12
"""Ink is tried at this many angles against the parts of a gesture that may be drawn at any."""

_CUTS = np.array(list(combinations(range(0, POINTS, 2), 2))).T
_HEADINGS = np.exp(2j * np.pi / HEADINGS * np.arange(HEADINGS))
_TURNS = np.exp(2j * np.pi / PART_ROTATIONS * np.arange(PART_ROTATIONS))


def legs(drawn: Outline, any_rotation: bool) -> Float32Array:
    """A sample's (LEGS_SIZE,) row."""
    size = max(sides(drawn.points)) + TINY
    starts, stops = _CUTS
    chords = (drawn.points[:, stops] - drawn.points[:, starts]) / size
    spans = np.abs(chords)
    lengths = np.outer(drawn.lengths, stops - starts) / ((POINTS - 1) * size)
    whole = (stops - starts == POINTS - 1) & (spans > DOT) & (spans > STROKE_STRAIGHTNESS * lengths)
    found = chords[whole | ((spans > LEG) & (spans > LEG_STRAIGHTNESS * lengths))]
    near = np.abs(np.angle(np.outer(found * found, _HEADINGS.conj()))) <= 2 * LEANING
    row = np.zeros(LEGS_SIZE, np.float32)
    row[:HEADINGS] = (np.abs(found)[:, None] * (near | any_rotation)).max(axis=0, initial=0)
    row[HEADINGS] = DOT * any(max(sides(stroke)) < DOT * size for stroke in drawn.points)
    return row


def parts(ink: Ink) -> Float32Array:
    """A sample's (parts, PART_SIZE) rows."""
    strokes, size = ink.strokes(), max(sides(ink.trace)) + TINY
    images, shares = [], []
    for chosen in islice(_subsets(len(strokes)), MOST_PARTS):
        part = join([strokes[i] for i in chosen])
        if (share := max(sides(part.trace)) / size) > DOT and not is_straight(outline(part)):
            images.append(picture.render(picture_pieces(part)))
            shares.append(share)
    if not images:
        return np.zeros((0, PART_SIZE), np.float32)
    return np.column_stack([picture_vectors(np.array(images)), shares]).astype(np.float32)


class Beginnings:
    """The legs and parts of every gesture."""

    def __init__(self) -> None:
        self._legs = Table((LEGS_SIZE,), ())
        self._parts = Table((DIMENSIONS,), (), ())

    def put(
        self,
        name: str,
        samples: Sequence[tuple[Float32Array, Float32Array, int]],
        any_rotation: bool,
    ) -> None:
        """Each sample is its legs, its parts and its number of strokes."""
        rows = [np.append(legs, strokes > 1) for legs, _, strokes in samples if legs.any()]
        self._legs.put(name, np.array(rows, np.float32))
        pictures = np.concatenate([_NO_PARTS, *(parts for _, parts, _ in samples)])
        self._parts.put(name, np.insert(pictures, PART_SIZE, any_rotation, axis=1))

    def of_dot(self, among: Among) -> list[Beginning]:
        return self._of_leg(HEADINGS, among)

    def of(self, ink: Ink, among: Among) -> list[Beginning]:
        drawn = outline(ink) if len(ink.tips) == 1 else None
        lean = 0 if drawn is None else elongation(drawn.points[0])
        heading = round(cmath.phase(lean) / (2 * math.pi) * HEADINGS) % HEADINGS
        found = self._of_leg(heading, among) if abs(lean) > LINE_LIKE else []
        return found if drawn and is_straight(drawn) else found + self._of_part(Probe(ink), among)

    def to_nearest_part(self, name: str, probe: Probe) -> float:
        """The distance from some ink to the gesture's most similar part. A line is always one."""
        if is_straight(outline(probe.ink)):
            return 0.0
        vectors = self._parts.columns[0][self._parts.slots.get(name, [])]
        return float(distances(probe.picture[None], vectors).min(initial=np.inf))

    def _of_part(self, probe: Probe, among: Among) -> list[Beginning]:
        absent = self._parts.absent(among)
        if absent.min(initial=np.inf) > 0:
            return []
        vectors, shares, turning = self._parts.columns
        likeness = vectors.dot(probe.picture)
        if turning.any():
            turned = picture.turned(probe.pieces, _TURNS)
            best = vectors.dot(picture_vectors(picture.render(turned)).T).max(axis=1)
            likeness = np.where(turning, best, likeness)
        gaps, names = probe.picture.dot(probe.picture) - likeness + absent, self._parts.names
        slots = np.flatnonzero(gaps < PART_TOLERANCE).tolist()
        return [Beginning(names[i], score(gaps.item(i)), shares.item(i), True) for i in slots]

    def _of_leg(self, column: int, among: Among) -> list[Beginning]:
        rows, lifted = self._legs.columns
        (slots,) = (rows[:, column] > self._legs.absent(among)).nonzero()
        names = self._legs.names
        return [
            Beginning(names[i], 1.0, rows.item(i, column), bool(lifted[i])) for i in slots.tolist()
        ]


_NO_PARTS = np.zeros((0, PART_SIZE), np.float32)


def is_straight(drawn: Outline) -> bool:
    span = abs(drawn.points.item(-1) - drawn.points.item(0))
    return len(drawn.lengths) == 1 and span > STROKE_STRAIGHTNESS * drawn.lengths[0]


def _subsets(strokes: int) -> Iterator[tuple[int, ...]]:
    """Some but not all of the strokes: first in the order drawn, then the fewest."""
    prefixes = [tuple(range(count)) for count in range(1, strokes)]
    others = chain.from_iterable(combinations(range(strokes), n) for n in range(1, strokes))
    return chain(prefixes, (chosen for chosen in others if chosen[-1] >= len(chosen)))
