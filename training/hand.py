"""A synthetic hand that draws gestures, many at a time and never twice alike.

Each error is a standard deviation, multiplied by the drawing's sloppiness. Lengths are shares of
the stroke's size, and angles are radians. The sizes were chosen by the errors that the fitted
embedding then made on the public sets.
"""

from collections import defaultdict
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from training.figures import Figure
from training.strokes import Segment, extent

Array: TypeAlias = NDArray[Any]

POINTS = 80
BATCH = 256
"""Strokes drawn at once: few enough that the arrays stay in the processor's cache."""
SLOPPINESS = 0.5
"""The spread of its logarithm."""
LENGTH_ERROR, SMALL_LENGTH_ERROR = 0.03, 0.17
ANGLE_ERROR, SMALL_ANGLE_ERROR = 0.035, 0.12
CORNER_ERROR = 0.05
ACROSS, UPRIGHT = 1.4, 0.45
"""Writers keep heights far better than widths."""
BOW, COMMON_BOW = 0.17, 0.12
OVERRUN = (0.1, 0.15)
"""Of the first and the last movement, when they are curves or go back over the line."""
HOOK, HOOKED = 0.06, 0.4
HASTE = 0.4
SHAKE, TREMOR, TREMULOUS = 0.004, 0.012, 0.08
STRETCH, SLANT, TILT, ROTATION, WARP = 0.1, 0.11, 0.04, 0.055, 0.022
SWIPE_ROTATION, SWIPE_BOW = 0.11, 0.3
"""More for thin shapes and lone lines, which a thumb flicks carelessly."""
STROKE_SCALE, STROKE_ROTATION, STROKE_OFFSET = 0.14, 0.045, 0.042
"""Of each stroke within a multistroke gesture."""
RETRACED, DRAGGED, SPLIT, SPECKED, RINGED = 0.2, 0.2, 0.1, 0.06, 0.35
"""The share of drawings with each habit."""
OVERSHOOT = 0.07
"""Of a loop, as a share of its length."""


def draw_unistrokes(rng: Generator, strokes: list[list[Segment]]) -> list[list[Array]]:
    """For each list of segments, a list of one trace."""
    sloppy = _sloppiness(rng, len(strokes))
    strokes = [
        [(stroke[0][0], stroke[0][1] + rng.normal(0, SWIPE_BOW))] if len(stroke) == 1 else stroke
        for stroke in strokes
    ]
    traces = _distort(rng, _draw(rng, strokes, sloppy), sloppy, SWIPE_ROTATION)
    return [[_sense(rng, trace)] for trace in traces]


def draw_figures(rng: Generator, figures: list[Figure]) -> list[list[Array]]:
    """For each figure, a list of traces."""
    sloppy = _sloppiness(rng, len(figures))
    counts = np.array([len(figure) for figure in figures])
    parts = [part for figure in figures for part in figure]
    each = np.repeat(sloppy, counts, axis=0)
    traces = _draw(rng, [segments for _, segments in parts], each)
    centres = traces.mean(axis=1, keepdims=True)
    turn, offset = _noise(rng, 2, len(parts), 1) * each
    traces = (traces - centres) * np.exp(
        STROKE_SCALE * turn.real + 1j * STROKE_ROTATION * turn.imag
    )
    traces += centres + np.array([[start] for start, _ in parts]) + STROKE_OFFSET * offset
    first = counts.cumsum() - counts
    drawn: list[list[Array]] = [[] for _ in figures]
    for count in np.unique(counts):
        rows = np.flatnonzero(counts == count)
        whole = traces[first[rows, None] + np.arange(count)].reshape(len(rows), -1)
        for row, ink in zip(rows, _distort(rng, whole, sloppy[rows]), strict=True):
            drawn[row] = _slip(rng, list(ink.reshape(count, POINTS)))
    return drawn


def _noise(rng: Generator, *shape: int) -> Array:
    return rng.standard_normal((*shape, 2)).view(complex)[..., 0]


def _sloppiness(rng: Generator, count: int) -> Array:
    return np.minimum(rng.lognormal(0, SLOPPINESS, (count, 1)), 2.4)


def _draw(rng: Generator, strokes: list[list[Segment]], sloppy: Array) -> Array:
    """One (POINTS,) trace for each list of segments, starting near 0."""
    alike = defaultdict(list)
    for i, segments in enumerate(strokes):
        alike[len(segments)].append(i)
    traces = np.zeros((len(strokes), POINTS), complex)
    dots = alike.pop(0, [])
    curls = np.exp(1j * rng.normal(0, 4, (len(dots), 1)) * np.linspace(0, 1, POINTS)).cumsum(axis=1)
    traces[dots] = (
        curls / POINTS * 0.04 * _noise(rng, len(dots), 1) * rng.random((len(dots), 1)) ** 2
    )
    for indices in alike.values():
        for at in range(0, len(indices), BATCH):
            rows = indices[at : at + BATCH]
            table = np.array([strokes[i] for i in rows])
            size = np.array([[extent(strokes[i])] for i in rows])
            traces[rows] = _move(rng, table[..., 0], table[..., 1].real, size, sloppy[rows])
    return traces


def _move(rng: Generator, chords: Array, bends: Array, size: Array, sloppy: Array) -> Array:
    """Draw strokes of equally many segments, (count, segments)."""
    headings = chords * np.exp(-0.5j * bends), chords * np.exp(0.5j * bends)
    kinks = np.abs(np.angle(headings[0][:, 1:] / headings[1][:, :-1]))
    chords, bends = _aim(rng, chords, bends, size, sloppy)
    first_corner = chords[:, :1].copy()
    for end, spread in zip((0, -1), OVERRUN, strict=True) if kinks.size else ():
        freedom = 0.1 + 0.8 * np.abs(bends[:, end]) + 1.2 * (kinks[:, end] > 2.75)
        share = np.clip(rng.lognormal(0, spread * freedom * sloppy[:, 0]), 0.3, 1.8)
        chords[:, end] = _along(chords[:, end], bends[:, end] * (1 if end else -1), share)
        bends[:, end] = np.clip(bends[:, end] * share, -4.5, 4.5)
    hooks = _hooks(rng, chords, bends, size, sloppy)
    chords = np.concatenate([hooks[:, :1], chords, hooks[:, 1:]], axis=1)
    curls = rng.normal(0, 0.5, (2, len(bends), 1))
    bends = np.concatenate([curls[0], bends, curls[1]], axis=1)
    traces = (
        first_corner
        - chords[:, :2].sum(axis=1, keepdims=True)
        + _overlap(rng, chords, bends, kinks, sloppy)
    )
    return traces + size * _shake(rng, len(traces))


def _aim(
    rng: Generator, chords: Array, bends: Array, size: Array, sloppy: Array
) -> tuple[Array, Array]:
    """Each movement misses its length, direction and target; the eye corrects the drift."""
    count, segments = chords.shape
    lengths = np.abs(chords)
    small, miss = np.exp(-4 * lengths / size), _noise(rng, count, segments) * sloppy
    stretch = (LENGTH_ERROR + SMALL_LENGTH_ERROR * small) * miss.real
    error = chords * (
        np.exp(stretch + 1j * (ANGLE_ERROR + SMALL_ANGLE_ERROR * small) * miss.imag) - 1
    )
    closed = np.abs(chords.sum(axis=1, keepdims=True)) < 0.15 * size
    watchful = np.where(closed, 0.8, min(0.7, 0.1 * segments))
    error -= watchful * error.sum(axis=1, keepdims=True) * lengths / lengths.sum(axis=1)[:, None]
    sides = np.pad(lengths, ((0, 0), (1, 1)), mode="edge")
    reach = np.sqrt(size * np.minimum(sides[:, 1:], sides[:, :-1]))
    error += np.diff(CORNER_ERROR * sloppy * reach * _noise(rng, count, segments + 1))
    bow = rng.normal(0, BOW, bends.shape) + rng.normal(0, COMMON_BOW, (count, 1))
    bends = np.clip(bends + sloppy * bow * (1 + 3 * small), -4, 4)
    return chords + ACROSS * error.real + 1j * UPRIGHT * error.imag, bends


def _hooks(rng: Generator, chords: Array, bends: Array, size: Array, sloppy: Array) -> Array:
    """A pen that lands or leaves on the move draws a hook, often back along the line."""
    shape = len(chords), 2
    retraced = rng.random(shape) < 0.5
    lengths = (
        rng.exponential(HOOK, shape) * (1 + 0.5 * retraced) * (rng.random(shape) < HOOKED * sloppy)
    )
    tangents = np.angle(chords[:, [0, -1]]) + bends[:, [0, -1]] * (-0.5, 0.5)
    headings = tangents + np.pi + rng.normal(0, np.where(retraced, 0.35, 2))
    return size * (np.minimum(lengths, 0.25) + 1e-5) * np.exp(1j * headings)


def _overlap(rng: Generator, chords: Array, bends: Array, kinks: Array, sloppy: Array) -> Array:
    """Movements overlap in time, which rounds corners and can turn a cusp into a loop."""
    spans = np.abs(chords) ** 0.6
    spans /= spans.sum(axis=1, keepdims=True)
    haste = (
        HASTE * sloppy * rng.random(sloppy.shape) ** 2 * rng.lognormal(0, 0.5, spans[:, 1:].shape)
    )
    haste[:, 1:-1] = np.where(kinks < 0.2, 0.45, haste[:, 1:-1])
    width = np.minimum(haste, 0.7) * np.minimum(spans[:, 1:], spans[:, :-1])
    width = np.pad(width, ((0, 0), (1, 1))) + 1e-5
    joints = np.pad(spans.cumsum(axis=1), ((0, 0), (1, 0)))
    spans, width, joints, bends = (a[..., None].astype("f4") for a in (spans, width, joints, bends))
    since = np.linspace(0, 1, POINTS, dtype=np.float32) - joints
    elapsed = np.clip(since + width, 0, 2 * width) ** 2 / (4 * width) + np.maximum(since - width, 0)
    progress = (elapsed[:, :-1] - elapsed[:, 1:]) / spans
    return _along(chords[..., None].astype(np.complex64), bends, progress).sum(axis=1)


def _along(chords: Array, bends: Array, progress: Array) -> Array:
    """The point that lies a share `progress` along each arc."""
    half = np.where(np.abs(bends) < 2e-3, np.float32(1e-3), bends / 2)
    reach, angle = np.sin(half * progress) / np.sin(half), half * (progress - 1)
    return chords * (reach * np.cos(angle) + 1j * (reach * np.sin(angle)))


def _shake(rng: Generator, count: int) -> Array:
    """Every hand wavers a little, and a few have a tremor at one frequency."""
    waves, phase = np.arange(2, 26), np.pi * np.linspace(0, 1, POINTS)
    waver = rng.exponential(2 * SHAKE, (count, 1)) * _noise(rng, count, len(waves)) / waves**0.7
    tremor = TREMOR * _noise(rng, count, 1) * (rng.random((count, 1)) < TREMULOUS)
    rate, lag = rng.uniform(12, 40, (count, 1)), rng.uniform(0, 2 * np.pi, (count, 1))
    return waver @ np.cos(waves[:, None] * phase) + tremor * np.cos(rate * phase + lag)


def _distort(rng: Generator, traces: Array, sloppy: Array, swipe_rotation: float = 0.0) -> Array:
    """Bend, stretch, slant and turn each row of (count, points) as a whole."""
    z = traces - traces.mean(axis=1, keepdims=True)
    z /= np.sqrt((np.abs(z) ** 2).mean(axis=1, keepdims=True))
    elongation = (z * z).mean(axis=1, keepdims=True)
    thin = np.abs(elongation) ** 6 * (0.6 + 0.4 * elongation.real)  # upright ones slant already
    warp = _noise(rng, 3, len(z), 1) * WARP * sloppy
    z = z + warp[0] * z * z + warp[1] * z * z.conj() + warp[2] * z.conj() ** 2
    stretch, slant, tilt, turn = rng.standard_normal((4, len(z), 1)) * sloppy
    turn *= ROTATION + swipe_rotation * thin
    x, y = z.real * np.exp(STRETCH * stretch), z.imag * np.exp(-STRETCH * stretch)
    return (x + SLANT * slant * y + 1j * (y + TILT * tilt * x)) * np.exp(1j * turn)


def _sense(rng: Generator, trace: Array) -> Array:
    """Some devices report few points, some whole pixels, and some jitter."""
    fate = rng.random()
    if fate < 0.1:
        return np.append(trace[:-1:3], trace[-1])
    if fate < 0.14:
        pixel = rng.uniform(0.02, 0.1)
        return np.round(trace / pixel) * pixel
    return trace + rng.uniform(0, 0.025) * _noise(rng, POINTS) if fate < 0.21 else trace


def _slip(rng: Generator, strokes: list[Array]) -> list[Array]:
    """The habits that change how a picture is drawn, and leave it the same picture."""
    strokes = [_close(rng, stroke) for stroke in strokes]
    retrace, drag, split, speck, where = rng.random(5)
    i = rng.integers(len(strokes))
    stroke = strokes[i][:: rng.choice((1, -1))]
    if retrace < RETRACED:
        back = stroke[: -int(len(stroke) * rng.uniform(0.1, 0.5)) - 2 : -1]
        stroke = np.concatenate([stroke, back + 0.04 * _noise(rng, 1) * _ramp(len(back))])
    strokes[i] = stroke
    if drag < DRAGGED and len(strokes) > 1:
        others = [j for j in range(len(strokes)) if j != i]
        j = min(others, key=lambda j: abs(strokes[j][0] - stroke[-1]))
        if abs(strokes[j][0] - stroke[-1]) < 0.6 and _size(strokes[j]) > 0.3 < _size(stroke):
            strokes[i] = np.concatenate([stroke, strokes[j]])
            del strokes[j]
    elif split < SPLIT and len(stroke) > 24:
        cut = int(len(stroke) * (0.15 + 0.7 * where))
        strokes[i : i + 1] = stroke[: cut + 1], stroke[cut:] + 0.06 * _noise(rng, 1)
    if speck < SPECKED:
        at = stroke[-int(where < 0.5)] + rng.choice((0.02, 0.05, 0.1)) * _noise(rng, 1)
        strokes.append(at + 0.02 * _noise(rng, 1) * np.arange(2))
    dots = [s for s in strokes if _size(s) < 0.12]
    if dots and speck > 0.8:
        strokes.append(dots[0] + 0.04 * _noise(rng, 1))
    return strokes


def _close(rng: Generator, stroke: Array) -> Array:
    """A loop runs on past its start, or stops short of it. A dot may be a small ring or a blob."""
    size = _size(stroke)
    if size < 0.12:
        if rng.random() > RINGED:
            return stroke
        turns = rng.uniform(0.8, 2.5) * _ramp(24) + rng.random()
        return stroke[0] + rng.uniform(0.04, 0.17) * np.exp(2j * np.pi * turns)
    if abs(stroke[-1] - stroke[0]) > 0.25 * size:
        return stroke
    extra = int(len(stroke) * rng.normal(0.01, OVERSHOOT))
    if extra <= 0:
        return stroke[: max(2, len(stroke) + extra // 2)]
    return np.concatenate([stroke, stroke[1 : extra + 1] + stroke[-1] - stroke[0]])


def _size(stroke: Array) -> float:
    return 2 * np.abs(stroke - stroke.mean()).max()


def _ramp(count: int) -> Array:
    return np.arange(count) / max(count - 1, 1)
