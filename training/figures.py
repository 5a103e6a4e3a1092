"""Random multistroke gestures, and their near misses."""

import cmath
from itertools import pairwise
from random import Random

from training.near_misses import near_miss
from training.strokes import (
    PI,
    Segment,
    any_heading,
    arc,
    corners,
    either_way,
    extent,
    lattice,
    lattice_point,
    radial,
    recount,
    turtle,
    unistroke,
)

Figure = list[tuple[complex, list[Segment]]]
"""Where each stroke starts, and its segments. A dot has none."""


def _part(rng: Random) -> tuple[complex, list[Segment]]:
    kind, cells = rng.random(), rng.choice((2, 2, 2, 3, 4))
    at = lattice_point(rng, cells)
    if kind < 0.08:
        return at, []
    if kind < 0.2:
        radius, heading = rng.uniform(0.15, 0.5), any_heading(rng)
        centre = rng.choice((at, 0.5 + 0.5j))
        return centre - 1j * cmath.rect(radius, heading), arc(heading, 2 * PI * radius, 2 * PI)
    if kind < 0.25:
        sides, spoke = rng.randint(3, 5), cmath.rect(rng.uniform(0.3, 0.6), any_heading(rng))
        points = [spoke * cmath.rect(1, 2 * PI * i / sides) for i in range(sides + 1)]
        return rng.choice((at, 0.5 + 0.5j)) + spoke, [(b - a, 0.0) for a, b in pairwise(points)]
    if kind < 0.33:
        segments = turtle(rng, rng.randint(1, 3))
        scale = rng.uniform(0.4, 1) / extent(segments)
        segments = [(chord * scale, bend) for chord, bend in segments]
        return at - rng.choice(corners(segments)), segments
    if kind < 0.45:
        reach = cmath.rect(rng.uniform(0.3, 0.6), any_heading(rng))
        return rng.choice((at, 0.5 + 0.5j)) - reach, [(2 * reach, 0.0)]
    return lattice(rng, rng.choice((1, 1, 1, 1, 2, 2, 3, 4)), cells)


def _symmetric(rng: Random) -> Figure:
    """A stroke and its reflection or its turned copies, sometimes with one more stroke."""
    start, segments = lattice(rng, rng.choice((1, 1, 1, 2, 2, 3)), rng.choice((2, 3, 4)))
    centre, figure = 0.5 + 0.5j, [(start, segments)]
    if rng.random() < 0.6:
        axis = rng.choice((1, -1))
        image = [(axis * chord.conjugate(), -bend) for chord, bend in segments]
        figure.append((centre + axis * (start - centre).conjugate(), image))
    else:
        copies = rng.choice((2, 2, 3, 4))
        for turn in (cmath.rect(1, 2 * PI * i / copies) for i in range(1, copies)):
            figure.append((centre + turn * (start - centre), [(turn * c, b) for c, b in segments]))
    return figure + [_part(rng) for _ in range(rng.randrange(2))]


def restart(rng: Random, figure: Figure) -> Figure:
    """The same figure, with closed strokes begun at any corner, and the pen lifted at some."""
    moved, lifting = [], rng.choice((0.1, 0.4, 0.8))
    for start, segments in figure:
        segments = recount(rng, segments)
        points = corners(segments)
        i = rng.randrange(len(segments)) if segments and abs(points[-1]) < 1e-6 else 0
        start, segments = start + points[i], segments[i:] + segments[:i]
        while len(segments) > 1 and rng.random() < lifting:
            cut = min(rng.randrange(1, len(segments)), rng.randint(1, 4))
            moved.append((start, segments[:cut]))
            start, segments = start + corners(segments)[cut], segments[cut:]
        moved.append((start, segments))
    return moved


def _fitted(figure: Figure, size: float, centre: complex) -> Figure:
    """The figure scaled to `size`, and moved to `centre`."""
    points = [start + corner for start, segments in figure for corner in corners(segments)]
    xs, ys = [point.real for point in points], [point.imag for point in points]
    middle = complex(max(xs) + min(xs), max(ys) + min(ys)) / 2
    scale = size / max(max(xs) - min(xs), max(ys) - min(ys), 1e-6)
    return [
        (centre + scale * (start - middle), [(scale * chord, bend) for chord, bend in segments])
        for start, segments in figure
    ]


def _icon(rng: Random) -> Figure:
    """An outline with a mark in it or beside it, or one stroke repeated side by side."""
    kind, centre = rng.random(), 0.5 + 0.5j
    if kind < 0.2:
        ((start, segments),) = _fitted([(0j, unistroke(rng))], 1, centre)
        ahead = corners(segments)[-1] or 1
        aside = rng.uniform(0.3, 0.5) * 1j * ahead / abs(ahead)
        return [(start + i * aside, segments) for i in range(rng.randint(2, 3))]
    mark = _symmetric(rng) if rng.random() < 0.3 else _assembled(rng, rng.choice((1, 1, 2, 3)))
    if kind < 0.7:
        frame = _fitted([(0j, radial(rng))], 1, centre)
        return frame + _fitted(mark, rng.uniform(0.3, 0.55), centre)
    size = rng.uniform(0.3, 0.6)
    beside = centre + cmath.rect(rng.uniform(0.4, 0.5), any_heading(rng))
    return _fitted([(0j, radial(rng))], size, beside) + _fitted(
        mark, 1.1 - size, 2 * centre - beside
    )


def any_figure(rng: Random) -> Figure:
    kind = rng.random()
    if kind < 0.25:
        return _fitted([(0j, unistroke(rng))], 1, 0.5 + 0.5j)
    if kind < 0.42:
        return _symmetric(rng)
    if kind < 0.57:
        return _icon(rng)
    return _assembled(rng, rng.choice((1, 2, 2, 2, 2, 2, 3, 3, 3, 4)))


def _assembled(rng: Random, parts: int) -> Figure:
    while True:
        figure = [_part(rng) for _ in range(parts)]
        if figure[0][1] and rng.random() < 0.12:
            start, segments = figure[0]
            beyond = rng.choice((1.25, -0.25)) * sum(chord for chord, _ in segments)
            figure[1:2] = [(start + beyond, [])]
        if figure[0][1]:
            return figure


def near_figure(rng: Random, figure: Figure) -> Figure:
    """A multistroke gesture with one stroke added, lost, moved, changed or replaced."""
    while True:
        i, kind = rng.randrange(len(figure)), rng.randrange(6)
        (start, segments), others = figure[i], figure[:i] + figure[i + 1 :]
        if kind == 0:
            changed = [*figure, _part(rng)]
        elif kind == 1:
            changed = others
        elif kind == 2 and others:
            changed = [
                *others,
                (start + cmath.rect(rng.uniform(0.4, 0.7), any_heading(rng)), segments),
            ]
        elif kind == 3 and segments:
            changed = [*others, (start, near_miss(rng, segments))]
        elif kind == 4 and segments and others:
            scale = rng.uniform(1.8, 2.5) ** either_way(rng)
            changed = [*others, (start, [(chord * scale, bend) for chord, bend in segments])]
        else:
            changed = [*others, _part(rng)]
        if any(segments for _, segments in changed):
            return changed
