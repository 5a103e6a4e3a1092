"""The templates of every gesture, and the search for those nearest to some ink."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gpsr_core import beginnings
from gpsr_core.features import (
    PATH_SIZE,
    PINCHER_WEIGHT,
    coarse,
    path_vectors,
    picture_vector,
    pincher_vectors,
    to_grain,
)
from gpsr_core.halfway import blends
from gpsr_core.metric import DIMENSIONS
from gpsr_core.outline import Outline, standardise
from gpsr_core.table import Ranking, Table
from gpsr_core.template import MULTISTROKE_SHAPES, STRETCHES_SHAPE, UNISTROKE_SHAPES, Template
from gpsr_core.views import Singles

AGREEING = 0.11
"""Samples within this mean distance of their average are one way to draw a gesture. The average
then gets a slot too, as it is closer to the next drawing than any one of them is likely to be."""
SEVERAL_SAMPLES = 0.9
"""Several samples cover a gesture better than one, so each needs only this share of the room."""
LOOKALIKE_WEIGHT = 0.3
"""Low, so that a picture that is nearly right outranks a path that is only the least wrong."""
REMEMBERED_PAIRS = 512
"""Of samples, whose halfway shapes take twice as long to make as a whole recognition."""
_UNPINCHED = PINCHER_WEIGHT / 2
"""Stands in for Penny Pincher's score where either side has several strokes."""

_PICTURE = slice(-DIMENSIONS, None)
_PATH = slice(-DIMENSIONS - PATH_SIZE, -DIMENSIONS)
_NO_ROWS = np.zeros((0, 0), np.float32)

Among = frozenset[str] | None


class Probe:
    """Ink to be compared. One stroke is known by its path, and several by their picture."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.multistroke = len(outline.lengths) > 1
        if self.multistroke:
            self.vector = picture_vector(outline)
        else:
            path = standardise(outline.points[0])
            self.pincher = pincher_vectors(coarse(path))
            self.vector = path_vectors(path[None])[0]


class Search(NamedTuple):
    """Ink against the samples of its own kind. It holds until the store changes."""

    probe: Probe
    gaps: Singles
    """The distance of each slot, less a constant."""
    ranked: Ranking


class Store:
    def __init__(self) -> None:
        # After its vectors, a slot has half the squared length of each that is searched.
        self._unistrokes = Table(*UNISTROKE_SHAPES, (), ())
        self._multistrokes = Table(*MULTISTROKE_SHAPES, ())
        self._beginnings = Table(STRETCHES_SHAPE, (), (), ())
        self._templates: dict[str, tuple[list[Template], list[Template]]] = {}
        self._halfway: dict[tuple[bool, int, int], list[Singles]] = {}
        self.tolerances: dict[str, float] = {}

    def put(self, name: str, templates: Sequence[Template]) -> None:
        """Make `templates` the whole of gesture `name`."""
        single = [template for template in templates if template.strokes == 1]
        multiple = [template for template in templates if template.strokes > 1]
        self._unistrokes.put(name, _slots(single, _PATH, _PICTURE))
        self._multistrokes.put(name, _slots(multiple, _PICTURE))
        rows = [np.append(t.stretches, (t.strokes, t.dot_length, len(t.poses))) for t in multiple]
        self._beginnings.put(name, np.array(rows, np.float32))
        self._halfway.clear()
        if templates:
            self._templates[name] = single, multiple
            mean = math.fsum(template.tolerance for template in templates) / len(templates)
            self.tolerances[name] = mean * SEVERAL_SAMPLES if len(templates) > 1 else mean
        else:
            self._templates.pop(name, None)
            self.tolerances.pop(name, None)

    def search(self, probe: Probe, among: Among) -> Search:
        base = float(probe.vector.dot(probe.vector)) / 2
        if probe.multistroke:
            table = self._multistrokes
            pictures, squares = table.columns
            gaps = squares - pictures.dot(probe.vector)
        else:
            table, base = self._unistrokes, base + PINCHER_WEIGHT
            _, paths, _, squares, _ = table.columns
            gaps = squares - paths.dot(probe.vector)
            gaps -= self._pinched(probe)
        return Search(probe, gaps, table.nearest(gaps, base, among))

    def _pinched(self, probe: Probe) -> Singles:
        """Penny Pincher's score for each one-stroke slot's closest variant, of PINCHER_WEIGHT."""
        variants = self._unistrokes.columns[0]
        scores = variants.reshape(-1, variants.shape[2]).dot(probe.pincher)
        best: Singles = np.maximum.reduce(scores.reshape(variants.shape[:2]), 1)
        return best

    def lookalikes(self, probe: Probe, among: Among) -> Iterator[tuple[float, str]]:
        """The gestures closest in their picture, which `search` may have passed over."""
        vector = probe.vector if probe.multistroke else picture_vector(probe.outline)
        base = LOOKALIKE_WEIGHT * float(vector.dot(vector)) / 2 + PINCHER_WEIGHT
        _, _, pictures, _, squares = self._unistrokes.columns
        gaps = LOOKALIKE_WEIGHT * (squares - pictures.dot(vector))
        gaps -= _UNPINCHED if probe.multistroke else self._pinched(probe)
        yield from self._unistrokes.nearest(gaps, base, among)
        pictures, squares = self._multistrokes.columns
        gaps = LOOKALIKE_WEIGHT * (squares - pictures.dot(vector))
        yield from self._multistrokes.nearest(gaps, base - _UNPINCHED, among)

    def separation(self, search: Search, name: str, rival: str) -> float:
        """The distance between two gestures, each taken where it is closest to the ink."""
        multistroke, gap_of = search.probe.multistroke, search.gaps.item
        table, column = (self._multistrokes, 0) if multistroke else (self._unistrokes, 1)
        ours, theirs = min(table.slots[name], key=gap_of), min(table.slots[rival], key=gap_of)
        gap = table.columns[column][ours] - table.columns[column][theirs]
        return float(gap.dot(gap)) / 2

    def from_halfway(self, search: Search, name: str, rival: str) -> float:
        """The ink's distance from the shape halfway between two gestures' closest samples."""
        (one, sample, pose), (other, rival_sample, rival_pose) = (
            self._closest_sample(search, each) for each in sorted([name, rival])
        )
        key = search.probe.multistroke, one, other
        if (vectors := self._halfway.get(key)) is None:
            if len(self._halfway) >= REMEMBERED_PAIRS:
                self._halfway.clear()
            shapes = blends(sample.posed(pose), rival_sample.posed(rival_pose))
            vectors = self._halfway[key] = [Probe(shape).vector for shape in shapes]
        gaps = [vector - search.probe.vector for vector in vectors]
        return min([float(gap.dot(gap)) / 2 for gap in gaps], default=math.inf)

    def _closest_sample(self, search: Search, name: str) -> tuple[int, Template, int]:
        """The slot, template and pose of a drawn sample, as an average has no outline."""
        multistroke = search.probe.multistroke
        templates = self._templates[name][multistroke]
        slots = (self._multistrokes if multistroke else self._unistrokes).slots[name]
        poses = len(templates[0].poses)
        slot = min(slots[: len(templates) * poses], key=search.gaps.item)
        sample, pose = divmod(slots.index(slot), poses)
        return slot, templates[sample], pose

    def has_multistrokes(self, among: Among) -> bool:
        names = self._multistrokes.slots
        return bool(names) and (among is None or not names.keys().isdisjoint(among))

    def strokes_to_come(self, outline: Outline, among: Among) -> float:
        """The most strokes that a sample which the ink could be part of has beyond the ink's.

        Minus infinity if there is no such sample.
        """
        stretches, strokes, dot_lengths, poses = self._beginnings.columns
        fits = beginnings.fits(outline, stretches, poses > 1)
        fits |= max(outline.lengths) < dot_lengths
        most = (strokes - self._beginnings.absent(among))[fits].max(initial=-np.inf)
        return float(most) - len(outline.lengths)


def _slots(templates: list[Template], *searched: slice) -> Singles:
    """The rows of a gesture's poses, and of their average where the samples agree."""
    if not templates:
        return _NO_ROWS
    rows = templates[0].poses
    if len(templates) > 1:
        poses = np.array([template.poses for template in templates])
        average = to_grain(poses.sum(axis=0) / np.float32(len(poses)))
        gaps = (poses - average)[..., searched[0]]
        agree = (gaps * gaps).sum(axis=(0, 2), dtype=np.float64) < 2 * AGREEING * len(poses)
        rows = np.concatenate([*poses, average[agree]])
    squares = rows * rows / 2
    return np.concatenate(
        [rows, *(squares[:, s].sum(axis=1, keepdims=True) for s in searched)], axis=1
    )
