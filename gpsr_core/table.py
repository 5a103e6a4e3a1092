"""Contiguous float32 arrays whose rows belong to gestures, updated in place."""

import math
import sys

import numpy as np

from gpsr_core.geometry import Float32Array

Hit = tuple[float, str, int]
"""A gesture's distance, its name and its closest slot."""
Ranking = list[Hit]
Among = frozenset[str] | None
"""The gestures that a search may find. None is all of them."""

CANDIDATES = 4
FIRST_CAPACITY = 16
REMEMBERED_SETS = 64
"""Of names, for `absent`. A daemon has one for each context and device."""
_LARGEST = sys.float_info.max


class Table:
    """Row i of every array in `columns` is one slot. A gesture's slots are reused when it goes."""

    def __init__(self, *shapes: tuple[int, ...]) -> None:
        self._arrays = [np.zeros((FIRST_CAPACITY, *shape), np.float32) for shape in shapes]
        self._vacancy = np.zeros(FIRST_CAPACITY, np.float32)
        self._vacant: list[int] = []
        self._absent: dict[Among, Float32Array] = {}
        self.columns = [array[:0] for array in self._arrays]
        self.names: list[str] = []
        self.slots: dict[str, list[int]] = {}

    def put(self, name: str, rows: Float32Array) -> None:
        """Give `name` these slots and no others. A row is a slot's columns, end to end."""
        old = self.slots.pop(name, [])
        if not old and not len(rows):
            return
        self._absent.clear()
        self._vacant += old
        self._vacancy[old] = np.inf
        if not len(rows):
            return
        self._grow(len(rows) - len(self._vacant))
        slots = self.slots[name] = [self._vacant.pop() for _ in range(len(rows))]
        for slot in slots:
            self.names[slot] = name
        index, start = np.array(slots), 0
        self._vacancy[index] = 0
        for column in self.columns:
            stop = start + math.prod(column.shape[1:])
            column[index] = rows[:, start:stop].reshape(-1, *column.shape[1:])
            start = stop

    def _grow(self, extra: int) -> None:
        if extra <= 0:
            return
        size = len(self.names) + extra
        if size > len(self._vacancy):
            self._arrays = [_enlarged(array, 2 * size) for array in self._arrays]
            self._vacancy = _enlarged(self._vacancy, 2 * size)
        self._vacant += range(len(self.names), size)
        self.names += [""] * extra
        self.columns = [array[:size] for array in self._arrays]

    def absent(self, among: Among) -> Float32Array:
        """For each slot, 0 if its gesture is `among` those named, or else infinity."""
        if (mask := self._absent.get(among)) is None:
            if len(self._absent) >= REMEMBERED_SETS:
                self._absent.clear()
            mask = self._vacancy[: len(self.names)]
            if among is not None:
                mask = np.full_like(mask, np.inf)
                mask[[slot for name in among for slot in self.slots.get(name, ())]] = 0
            self._absent[among] = mask
        return mask

    def nearest(self, gaps: Float32Array, among: Among) -> Ranking:
        """The closest gestures, given each slot's distance."""
        gaps = gaps + self.absent(among)
        found: dict[str, Hit] = {}
        names, gap_of, furthest = self.names, gaps.item, _LARGEST
        for slot in gaps.argsort().tolist():
            if (name := names[slot]) not in found:
                if (gap := gap_of(slot)) > furthest:
                    break
                found[name] = gap, name, slot
                if len(found) == CANDIDATES:
                    furthest = gap  # go on through ties, which names settle
        return sorted(found.values())[:CANDIDATES]


def _enlarged(array: Float32Array, capacity: int) -> Float32Array:
    larger = np.zeros((capacity, *array.shape[1:]), np.float32)
    larger[: len(array)] = array
    return larger
