"""Random strokes such as people invent.

A stroke is a list of segments `(chord, bend)`: a circular arc with that complex chord, whose
direction turns by `bend` radians. No shape here is taken from a data set.
"""

import cmath
import math
from itertools import pairwise
from random import Random

Segment = tuple[complex, float]

PI = math.pi
MOST_SEGMENTS = 14
WIDEST_ARC = 0.7 * PI
"""Wider arcs are drawn in several movements."""


def arc(heading: float, length: float, bend: float) -> list[Segment]:
    pieces = max(1, math.ceil(abs(bend) / WIDEST_ARC))
    turn = bend / pieces
    chord = length / pieces * (math.sin(turn / 2) / (turn / 2) if turn else 1)
    return [(cmath.rect(chord, heading + turn * (i + 0.5)), turn) for i in range(pieces)]


def bent(chord: complex, bend: float) -> list[Segment]:
    length = abs(chord) * ((bend / 2) / math.sin(bend / 2) if bend else 1)
    return arc(cmath.phase(chord) - bend / 2, length, bend)


def corners(segments: list[Segment]) -> list[complex]:
    points = [0j]
    for chord, _ in segments:
        points.append(points[-1] + chord)
    return points


def extent(segments: list[Segment]) -> float:
    points = corners(segments)
    xs, ys = [p.real for p in points], [p.imag for p in points]
    return max(max(xs) - min(xs), max(ys) - min(ys), 1e-6)


def either_way(rng: Random) -> int:
    return rng.choice((-1, 1))


def any_heading(rng: Random) -> float:
    return rng.choice((PI / 2 * rng.randrange(4), PI / 4 * rng.randrange(8), 2 * PI * rng.random()))


def lattice_point(rng: Random, cells: int) -> complex:
    return complex(rng.randint(0, cells), rng.randint(0, cells)) / cells


def lattice(rng: Random, count: int, cells: int) -> tuple[complex, list[Segment]]:
    """Lines and arcs between the points of a small grid, like block letters."""
    points, square = [lattice_point(rng, cells)], rng.random() < 0.35
    while len(points) <= count:
        point = lattice_point(rng, cells)
        step = point - points[-1]
        if step and not (square and step.real and step.imag):
            points.append(point)
    if count > 1 and points[-1] != points[0] and rng.random() < 0.25:
        points.append(points[0])
    curved = rng.choice((0, 0, 0.3, 0.6))
    segments = []
    for a, b in pairwise(points):
        bend = either_way(rng) * rng.choice((PI / 2, PI, PI)) if rng.random() < curved else 0
        segments += bent(b - a, bend)
    return points[0], segments


def turtle(rng: Random, count: int) -> list[Segment]:
    """Lines and arcs that flow into each other or meet at corners, like cursive letters."""
    heading, curved = any_heading(rng), rng.choice((0.2, 0.5, 0.9))
    segments: list[Segment] = []
    bend = 0.0
    for _ in range(count):
        after_arc = bool(bend)
        bend = 0.0
        if rng.random() < curved:
            bend = either_way(rng) * PI * rng.choice((0.5, 0.5, 0.75, 1, 1, 1, 1.25, 1.5, 2))
        if segments and (not (bend or after_arc) or rng.random() < 0.45):
            heading += either_way(rng) * PI * rng.choice((0.3, 0.5, 0.5, 0.65, 0.75, 0.85, 1))
        segments += arc(heading, rng.lognormvariate(0, 0.45) * (1 + abs(bend) / PI / 2), bend)
        heading += bend
    return segments


def repeated(rng: Random) -> list[Segment]:
    """A motif drawn several times: zigzags, coils, spirals, polygons, stars and petals."""
    motif, times = turtle(rng, rng.choice((1, 2, 2))), rng.randint(2, 6)
    if rng.random() < 0.3:
        across, ahead = (
            cmath.rect(1, any_heading(rng)),
            either_way(rng) * 1j * rng.uniform(0.1, 0.5),
        )
        bend, growth = rng.choice((0, 0, 1, -1)), rng.choice((1, 1, 0.87, 1.15))
        sides = range(rng.randint(3, 11))
        return [(across * ((-1) ** i + ahead) * growth**i, bend) for i in sides]
    flowing = cmath.phase(motif[-1][0] / motif[0][0]) + (motif[-1][1] + motif[0][1]) / 2
    turn = rng.choice((0, 0, flowing, either_way(rng) * 2 * PI * rng.randint(1, 2) / times))
    change = cmath.rect(rng.choice((1, 1, 1, 0.8, 1.25)), turn)
    return [(chord * change**i, bend) for i in range(times) for chord, bend in motif]


def radial(rng: Random) -> list[Segment]:
    """A figure drawn around a centre: a spiral, a ring, a polygon, or a star's or flower's rim."""
    kind, start, way = rng.random(), any_heading(rng), either_way(rng)
    if kind < 0.25:
        growth, bend = rng.uniform(1.1, 1.3), way * 2 * PI / 3
        coil = [(cmath.rect(growth**i, start + bend * i), bend) for i in range(rng.randint(5, 11))]
        return coil if rng.random() < 0.5 else [(-chord, -bend) for chord, bend in coil[::-1]]
    if kind < 0.4:
        return arc(start, 1, way * 2 * PI)
    tips = rng.randint(3, 6)
    radii = [1, rng.uniform(0.3, 0.6)] * tips if kind < 0.65 else [1.0] * tips
    points = [cmath.rect(r, start + way * 2 * PI * i / len(radii)) for i, r in enumerate(radii)]
    bend = rng.choice((0, 0, 0, 0, -1.2 * way, 3 * way)) if len(radii) == tips else 0
    return [(b - a, bend) for a, b in pairwise([*points, points[0]])]


def mirrored(rng: Random) -> list[Segment]:
    """One half and then its reflection."""
    count = rng.choice((1, 2, 2, 3, 3, 4))
    half = turtle(rng, count) if rng.random() < 0.7 else lattice(rng, count, 3)[1]
    whole = sum(chord for chord, _ in half)
    axis = rng.choice((1, -1, -whole / whole.conjugate() if abs(whole) > 1e-6 else 1))
    return half + [(axis * chord.conjugate(), bend) for chord, bend in reversed(half)]


def unistroke(rng: Random) -> list[Segment]:
    while True:
        kind, count = rng.random(), rng.choice((1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8, 10))
        if rng.random() < 0.3:  # most people's gestures are simple
            kind, count = 0.7 * kind, rng.choice((1, 2, 2, 3))
        if rng.random() < 0.08:
            segments = radial(rng)
        elif kind < 0.33:
            segments = lattice(rng, count, rng.choice((1, 2, 2, 3, 4)))[1]
        elif kind < 0.7:
            segments = turtle(rng, count)
        else:
            segments = repeated(rng) if kind < 0.83 else mirrored(rng)
        if len(segments) <= MOST_SEGMENTS:
            return segments


def recount(rng: Random, segments: list[Segment]) -> list[Segment]:
    """Nobody counts the turns of a long zigzag or coil: end it a little sooner or later."""
    for period in range(1, len(segments) // 3 + 1):
        growth = segments[period][0] / segments[0][0]
        pairs = zip(segments, segments[period:], strict=False)
        if all(abs(a * growth - b) < 1e-6 and abs(u - v) < 1e-6 for (a, u), (b, v) in pairs):
            if len(segments) < 6 or (abs(abs(growth) - 1) < 0.01 and abs(growth - 1) > 0.01):
                break
            change = rng.choice((1, 2))
            if rng.random() < 0.5:
                return segments[:-change]
            longer = list(segments)
            for _ in range(change):
                longer.append((longer[-period][0] * growth, longer[-period][1]))
            return longer
    return segments
