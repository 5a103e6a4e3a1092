"""The templates of every gesture, and the search for those nearest to some ink."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from gpsr_core import beginnings
from gpsr_core.features import PATH_SIZE, PINCHER_WEIGHT, Probe, picture_vector, to_grain
from gpsr_core.halfway import Border, Side
from gpsr_core.metric import DIMENSIONS
from gpsr_core.outline import Outline
from gpsr_core.table import Hit, Ranking, Table
from gpsr_core.template import MULTISTROKE_SHAPES, STRETCHES_SHAPE, UNISTROKE_SHAPES, Template
from gpsr_core.views import Singles

AGREEING = 0.11
"""Samples within this mean distance of their average are one way to draw a gesture. The average
then gets a slot too, as it is closer to the next drawing than any one of them is likely to be."""
SEVERAL_SAMPLES = 0.9
"""Several samples cover a gesture better than one, so each needs only this share of the room."""
LOOKALIKE_WEIGHT = 0.3
"""Low, so that a picture that is nearly right outranks a path that is only the least wrong."""
REMEMBERED_BORDERS = 512
_UNPINCHED = PINCHER_WEIGHT / 2
"""Stands in for Penny Pincher's score where either side has several strokes."""

_PICTURE = slice(-DIMENSIONS, None)
_PATH = slice(-DIMENSIONS - PATH_SIZE, -DIMENSIONS)
_NO_ROWS = np.zeros((0, 0), np.float32)

Among = frozenset[str] | None


class Store:
    def __init__(self) -> None:
        # After its vectors, a slot has half the squared length of each that is searched.
        self._unistrokes = Table(*UNISTROKE_SHAPES, (), ())
        self._multistrokes = Table(*MULTISTROKE_SHAPES, ())
        self._beginnings = Table(STRETCHES_SHAPE, (), (), ())
        self._templates: dict[str, tuple[list[Template], list[Template]]] = {}
        self._borders: dict[tuple[bool, int, int], Border] = {}
        self.tolerances: dict[str, float] = {}

    def put(self, name: str, templates: Sequence[Template]) -> None:
        """Make `templates` the whole of gesture `name`."""
        single = [template for template in templates if template.strokes == 1]
        multiple = [template for template in templates if template.strokes > 1]
        self._unistrokes.put(name, _slots(single, _PATH, _PICTURE))
        self._multistrokes.put(name, _slots(multiple, _PICTURE))
        rows = [np.append(t.stretches, (t.strokes, t.dot_length, len(t.poses))) for t in multiple]
        self._beginnings.put(name, np.array(rows, np.float32))
        self._borders.clear()
        if templates:
            self._templates[name] = single, multiple
            mean = math.fsum(template.tolerance for template in templates) / len(templates)
            self.tolerances[name] = mean * SEVERAL_SAMPLES if len(templates) > 1 else mean
        else:
            self._templates.pop(name, None)
            self.tolerances.pop(name, None)

    def search(self, probe: Probe, among: Among) -> Ranking:
        """The closest gestures that have a sample of the ink's own kind."""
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
        return table.nearest(gaps, base, among)

    def _pinched(self, probe: Probe) -> Singles:
        """Penny Pincher's score for each one-stroke slot's closest variant, of PINCHER_WEIGHT."""
        variants = self._unistrokes.columns[0]
        scores = variants.reshape(-1, variants.shape[2]).dot(probe.pincher)
        best: Singles = np.maximum.reduce(scores.reshape(variants.shape[:2]), 1)
        return best

    def lookalikes(self, probe: Probe, among: Among) -> Iterator[Hit]:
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

    def border(self, multistroke: bool, first: Hit, second: Hit) -> Border:
        """What lies between two gestures, where `search` found them."""
        key = multistroke, first[2], second[2]
        if (border := self._borders.get(key)) is None:
            if len(self._borders) >= REMEMBERED_BORDERS:
                self._borders.clear()
            sides = [self._side(multistroke, name, slot) for _, name, slot in (first, second)]
            border = self._borders[key] = Border(*sides)
        return border

    def _side(self, multistroke: bool, name: str, slot: int) -> Side:
        table, column = (self._multistrokes, 0) if multistroke else (self._unistrokes, 1)
        templates, vector = self._templates[name][multistroke], table.columns[column][slot]
        slots, poses = table.slots[name], len(templates[0].poses)
        sample, pose = divmod(slots.index(slot), poses)
        if sample == len(templates):  # an average has no outline, so its closest sample stands in
            gaps = np.square(table.columns[column][slots[: sample * poses]] - vector).sum(axis=1)
            ties = [divmod(int(i), poses) for i in np.flatnonzero(gaps == gaps.min())]
            sample, pose = min(ties, key=lambda tie: templates[tie[0]].points.tobytes())
        return Side(vector, templates[sample], pose)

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
