"""Batches for each network. A batch is families of KIN gestures, each drawn DRAWINGS times."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from random import Random
from typing import Any, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from gpsr_core.embedding import path, picture
from gpsr_core.geometry import Float32Array, Trace
from gpsr_core.ink import join
from gpsr_core.outline import POINTS, outline, standardise
from training import hand, real_ink
from training.figures import any_figure, near_figure, restart
from training.near_misses import near_miss
from training.strokes import recount, unistroke

KIN = 4
DRAWINGS = 2
FAMILY = KIN * DRAWINGS
REINTERPRETED = 0.55
"""The share of drawings that start, lift or count their turns in a way of their own."""
FAMILIES_AT_ONCE = 500

PATH_FAMILIES = 64
SYNTHETIC, OMNIGLOT, DOODLES = 22, 34, 8
"""Families in a batch of pictures. Two doodles of one class count as one gesture, which teaches how
little a wiggle matters in a loose drawing."""
STRETCH, SLANT, ROTATION = 0.07, 0.18, 0.09
"""Standard deviations of the distortion that every picture gets afresh."""
MOST_PIECES = picture.PIECES + 12

Plan = TypeVar("Plan")
Table = NDArray[Any]
"""Complex, (..., 3, MOST_PIECES): the arrays of `picture.Pieces`, padded."""


class Paths:
    """Synthetic strokes."""

    def __init__(self, families: int, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        drawn = _synthetic(families, unistroke, near_miss, recount, hand.draw_unistrokes)
        strokes = (standardise(outline(join(ink)).points[0]) for ink in drawn)
        rows: Table = np.fromiter(strokes, np.dtype((np.complex64, POINTS)))
        self._families = rows.reshape(-1, FAMILY, POINTS)

    def batch(self) -> Float32Array:
        """Each family is mirrored, turned over and reversed at random."""
        rng = self._rng
        families = self._families[rng.integers(len(self._families), size=PATH_FAMILIES)]
        mirror, turn, reverse = rng.random((3, PATH_FAMILIES, 1, 1))
        families = np.where(mirror < 0.5, families.conj(), families)
        families = np.where(turn < 0.5, -families, families)
        families = np.where(reverse < 0.25, families[..., ::-1], families)
        return path.describe(families.reshape(-1, POINTS))


class Pictures:
    """Synthetic figures, Omniglot's characters and Quick, Draw! doodles."""

    def __init__(self, families: int, folder: Path, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        drawn = _synthetic(families, any_figure, near_figure, restart, hand.draw_figures)
        self._synthetic = _table(drawn).reshape(-1, FAMILY, 3, MOST_PIECES)
        alphabets: dict[str, list[Table]] = {}
        for label, inks in real_ink.read(folder, "omniglot").items():
            if len(inks) >= DRAWINGS:
                alphabets.setdefault(label.partition("/")[0], []).append(_table(inks))
        self._alphabets = [letters for letters in alphabets.values() if len(letters) >= KIN]
        self._doodles = [_table(inks) for inks in real_ink.read(folder, "quickdraw").values()]

    def cohort(self, size: int) -> Float32Array:
        """One drawing from each of some synthetic families."""
        return render(self._synthetic[:size, 0])

    def batch(self) -> Float32Array:
        rng = self._rng
        twins = [
            _pick(rng, alphabet[letter], DRAWINGS)
            for alphabet in (self._alphabets[i] for i in rng.choice(len(self._alphabets), OMNIGLOT))
            for letter in rng.permutation(len(alphabet))[:KIN]
        ]
        classes = rng.permutation(len(self._doodles))[: KIN * DOODLES]
        twins += [_pick(rng, self._doodles[i], DRAWINGS) for i in classes]
        real = np.reshape(twins, (-1, FAMILY, 3, MOST_PIECES))
        real[:, :, :2] *= rng.choice([1, 1j], (len(real), 1, 1, 1))
        synthetic = self._synthetic[rng.integers(len(self._synthetic), size=SYNTHETIC)]
        return render(_distort(rng, np.concatenate([synthetic, real])))


def render(table: Table) -> Float32Array:
    """A few at a time, so that the arrays stay in the processor's cache."""
    rows = table.reshape(-1, 3, MOST_PIECES)
    parts = (rows[i : i + 64] for i in range(0, len(rows), 64))
    pieces = (picture.Pieces(part[:, 0], part[:, 1], part[:, 2].real) for part in parts)
    return np.concatenate([picture.render(picture.standardise(each)) for each in pieces])


def _synthetic(
    families: int,
    invent: Callable[[Random], Plan],
    alter: Callable[[Random, Plan], Plan],
    reinterpret: Callable[[Random, Plan], Plan],
    draw: Callable[[Generator, list[Plan]], list[list[Trace]]],
) -> Iterator[list[Trace]]:
    """Each family is a gesture and three near misses."""
    chooser, rng = Random(1), np.random.default_rng(1)
    for _ in range(0, families, FAMILIES_AT_ONCE):
        plans = []
        for _ in range(FAMILIES_AT_ONCE):
            parent = invent(chooser)
            child = alter(chooser, parent)
            for plan in [parent, child, alter(chooser, parent), alter(chooser, child)]:
                for _ in range(DRAWINGS):
                    own_way = chooser.random() < REINTERPRETED
                    plans.append(reinterpret(chooser, plan) if own_way else plan)
        yield from draw(rng, plans)


def _table(inks: Iterable[list[Trace]]) -> Table:
    def row(ink: list[Trace]) -> Table:
        pieces = np.array(picture.cut(join(ink)))
        inked = pieces[:, pieces[1:].any(axis=0)][:, :MOST_PIECES]
        padded = np.zeros((3, MOST_PIECES), np.complex64)
        padded[:, : inked.shape[1]] = inked
        return padded

    return np.fromiter(map(row, inks), np.dtype((np.complex64, (3, MOST_PIECES))))


def _pick(rng: Generator, table: Table, count: int) -> Table:
    return table[rng.permutation(len(table))[:count]]


def _distort(rng: Generator, families: Table) -> Table:
    """Mirror and turn over each family, and stretch, slant and rotate each drawing, in place."""
    z = families[:, :, :2]
    mirror, turn = rng.choice(np.array([1, -1], np.float32), (2, len(z), 1, 1, 1))
    stretch, slant, rotation = rng.standard_normal((3, len(z), FAMILY, 1, 1), np.float32)
    x, y = z.real * np.exp(STRETCH * stretch), z.imag * (mirror * np.exp(-STRETCH * stretch))
    z[:] = (x + SLANT * slant * y + 1j * y) * (turn * np.exp(1j * ROTATION * rotation))
    return families
