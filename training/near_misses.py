"""Strokes that are close to another and yet a different gesture: the hardest cases to learn."""

import cmath
import math
from itertools import pairwise
from random import Random

from training.strokes import PI, Segment, any_heading, arc, bent, either_way, extent


def near_miss(rng: Random, segments: list[Segment]) -> list[Segment]:
    """A stroke that differs in one way that would make a person call it another gesture."""
    while True:
        i = rng.randrange(len(segments))
        if rng.random() < 0.3:
            changed = _change_whole(rng, segments)
        elif abs(segments[i][0]) < 0.3 * extent(segments):
            continue
        elif rng.random() < 0.5:
            pair = _change_joint(segments[i : i + 2])
            changed = pair and segments[:i] + pair + segments[i + 2 :]
        else:
            one = _change_segment(rng, *segments[i], alone=len(segments) == 1)
            changed = one and segments[:i] + one + segments[i + 1 :]
        if changed:
            return changed


def _change_whole(rng: Random, segments: list[Segment]) -> list[Segment]:
    size = extent(segments)
    match rng.choice(("extend", "cut", "turn", "straighten") * 3 + ("scribble",)):
        case "extend":
            curl = rng.choice((0, 0, either_way(rng) * PI))
            tail = arc(any_heading(rng), size * rng.uniform(0.35, 1) * (1 + abs(curl) / PI), curl)
            return rng.choice((tail + segments, segments + tail))
        case "cut":
            cut = rng.randint(1, max(1, len(segments) // 3))
            return rng.choice((segments[cut:], segments[:-cut]))
        case "turn":
            turn = cmath.rect(1, either_way(rng) * rng.uniform(0.7, 1.3))
            return [(chord * turn, bend) for chord, bend in segments]
        case "straighten" if len(segments) > 1 and any(bend for _, bend in segments):
            return [(chord, 0.0) for chord, _ in segments]
        case "scribble":
            return segments + _scribble(rng, size * rng.uniform(0.1, 0.4))
    return []


def _scribble(rng: Random, size: float) -> list[Segment]:
    """Rubbing to and fro, or wandering about in one place."""
    across, rubs = cmath.rect(size, any_heading(rng)), range(rng.randint(4, 10))
    if rng.random() < 0.5:
        return [(across * ((-1) ** i + rng.gauss(0, 0.3) * 1j), 0.0) for i in rubs]
    places = [across * complex(rng.random(), rng.random()) for _ in range(len(rubs) + 3)]
    return [(b - a, 0.0) for a, b in pairwise(places)]


def _change_segment(rng: Random, chord: complex, bend: float, alone: bool) -> list[Segment]:
    side = either_way(rng)
    match rng.choice(("bend", "stretch", "turn", "detail")):
        case "bend":
            return bent(chord, -bend if bend else side * rng.uniform(0.6, 1) * PI)
        case "stretch" if not alone:
            return [(chord * rng.uniform(2, 3) ** side, bend)]
        case "turn":
            return [(chord * cmath.rect(1, side * rng.uniform(0.7, 1.6)), bend)]
        case "detail" if not bend:
            out, gap = chord * side * 1j * rng.uniform(0.15, 0.4), chord * rng.uniform(0, 0.2)
            notch = [(out + gap, 0.0), (gap - out, 0.0)]
            loop = arc(cmath.phase(chord), 3 * abs(out), side * 2 * PI)
            share = rng.uniform(0.35, 0.65)
            return [(chord * share, 0.0), *rng.choice((notch, loop)), (chord * (1 - share), 0.0)]
    return []


def _change_joint(pair: list[Segment]) -> list[Segment]:
    """Turn a corner into a curve, or a curve into a corner."""
    if len(pair) == 2:
        (first, bend), (second, next_bend) = pair
        whole, turn = first + second, cmath.phase(second / first)
        if not bend and not next_bend and 1 < abs(turn) < 2.6:
            return bent(whole, math.copysign(min(1.6 * abs(turn), 3.8), turn))
        if abs(bend) > 1 and abs(next_bend - bend) < 0.1:
            tip = 0.6 * (first - second)
            return [(whole / 2 + tip, 0.0), (whole / 2 - tip, 0.0)]
    return []
