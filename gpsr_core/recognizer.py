"""Gestures in, verdicts out: thresholds, reviews and the reuse of templates."""

import contextlib
import math
import struct
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gpsr_core.beginnings import EXTRA_STROKES
from gpsr_core.features import Probe, distances
from gpsr_core.fingerprint import digest, fingerprint
from gpsr_core.gpsr import synthesize
from gpsr_core.ink import parse_ink, parse_strokes
from gpsr_core.interface import (
    Candidate,
    Match,
    Review,
    Strokes,
    Synthesizer,
    TemplateCache,
    UnusableInkError,
)
from gpsr_core.outline import outline
from gpsr_core.store import Among, Store
from gpsr_core.table import CANDIDATES, Hit, Ranking
from gpsr_core.template import WIDEST_TOLERANCE, Template, derive
from gpsr_core.ties import is_tie

SCORE_DECAY = 2.0
"""A score is exp(-SCORE_DECAY * distance), which puts a usual threshold a little above 0.8."""
STRICTNESS_RANGE = 6.0
"""Tolerances at strictness 0 are this many times those at 1."""
LOOKALIKE_GAP = 1.1 * WIDEST_TOLERANCE
"""A gesture that only looks like the ink is put beyond every tolerance: it ranks, never fires."""
RESEMBLING = 1.5
DISAGREEING = 2.5
"""Both in tolerances."""


class _Gesture(NamedTuple):
    samples: list[tuple[bytes, Template]]
    either_direction: bool = False
    any_rotation: bool = False


class Recognizer:
    """Learns a gesture from one or two samples, and rejects ink that is none of its gestures.

    `strictness`, from 0 to 1, trades missed gestures for false ones. `synthesizer` makes each
    sample's variants. `cache` keeps templates from one run to the next.
    """

    def __init__(
        self,
        strictness: float = 0.5,
        synthesizer: Synthesizer = synthesize,
        cache: TemplateCache | None = None,
    ) -> None:
        if not 0 <= strictness <= 1:
            raise ValueError(f"strictness must be from 0 to 1, not {strictness}")
        self._leniency: float = STRICTNESS_RANGE ** (0.5 - strictness)
        self._synthesizer = synthesizer
        self._cache = cache
        self._gestures: dict[str, _Gesture] = {}
        self._thresholds: dict[str, float] = {}
        self._store = Store()
        self._non_gestures: dict[bytes, Template] = {}
        self._non_gesture_store = Store()

    def enroll(self, name: str, strokes: Strokes) -> Review:
        """Add a sample to gesture `name`. Raises `UnusableInkError`."""
        review = self.review(name, strokes)
        samples, *options = self._gestures.get(name, _Gesture([]))
        self._put(name, _Gesture([*samples, self._template(strokes, {}, *options)], *options))
        return review

    def remove(self, name: str) -> None:
        """Forget gesture `name`, if there is one."""
        self._put(name, _Gesture([]))

    def define(
        self,
        name: str,
        samples: Sequence[Strokes],
        *,
        either_direction: bool = False,
        any_rotation: bool = False,
    ) -> None:
        """Make `samples` the whole of gesture `name`. An `UnusableInkError` changes nothing."""
        known = dict(self._gestures.get(name, _Gesture([])).samples)
        made = [self._template(sample, known, either_direction, any_rotation) for sample in samples]
        self._put(name, _Gesture(made, either_direction, any_rotation))

    def define_non_gestures(self, samples: Sequence[Strokes]) -> None:
        """Reject ink that is closer to one of `samples` than to any gesture."""
        old = self._non_gestures
        new: dict[bytes, Template] = {}
        for sample in samples:
            with contextlib.suppress(UnusableInkError):  # such ink never fires anyway
                new.update([self._template(sample, old, False, False)])
        for key in old.keys() ^ new.keys():
            self._non_gesture_store.put(key.hex(), [new[key]] if key in new else [])
        self._non_gestures = new

    def review(self, name: str, strokes: Strokes, among: Among = None) -> Review:
        """Judge a would-be sample of `name`, changing nothing. Raises `UnusableInkError`."""
        probe = Probe(outline(parse_ink(strokes)))
        resembles = [
            (distance, other, slot)
            for distance, other, slot in self._store.search(probe, among)
            if other != name and distance <= RESEMBLING * self._tolerance(other)
        ]
        disagrees = name in self._gestures and all(
            distance > DISAGREEING * self._tolerance(name)
            for distance, _, _ in self._store.search(probe, frozenset([name]))
        )
        return Review(self._candidates(resembles), disagrees)

    def recognize(self, strokes: Strokes, among: Among = None) -> Match:
        """Name the ink, or reject it with a reason."""
        try:
            probe = Probe(outline(parse_ink(strokes)))
        except UnusableInkError as error:
            return Match(None, 0.0, error.reason, ())
        ranked = self._store.search(probe, among)
        reason = self._objection(probe, ranked)
        if reason == "no_match":
            gap = LOOKALIKE_GAP * max(self._leniency, 1)
            ranked += [(gap + d, name, i) for d, name, i in self._store.lookalikes(probe, among)]
            closest: dict[str, Hit] = {}
            for hit in sorted(ranked):
                closest.setdefault(hit[1], hit)
            ranked = [*closest.values()][:CANDIDATES]
        if not ranked:
            return Match(None, 0.0, "no_gestures", ())
        candidates = self._candidates(ranked)
        return Match(
            None if reason else candidates[0].name, candidates[0].score, reason, candidates
        )

    def could_begin(self, strokes: Strokes, among: Among = None) -> bool:
        """Whether further strokes could turn this ink into a multistroke gesture."""
        if not self._store.has_multistrokes(among):
            return False
        try:
            drawn = outline(parse_ink(strokes))
        except UnusableInkError as error:
            return error.reason == "too_small"  # the dot of an i may come first
        to_come = self._store.strokes_to_come(drawn, among)
        if to_come > 0 or to_come <= -EXTRA_STROKES:
            return to_come > 0
        # The ink has all the strokes of its sample. If it is that gesture already, do not wait.
        probe = Probe(drawn)
        return self._objection(probe, self._store.search(probe, among)) is not None

    def _objection(self, probe: Probe, ranked: Ranking) -> str | None:
        """Why the nearest gesture must not fire, if it must not."""
        if not ranked:
            return "no_match"
        best, name, _ = ranked[0]
        if self._non_gestures:
            unwanted = self._non_gesture_store.search(probe, None)
            if unwanted and unwanted[0][0] <= best:
                return "no_match"
        tolerance, samples = self._tolerance(name), len(self._gestures[name].samples)
        if len(ranked) > 1 and is_tie(self._store, probe, ranked, tolerance, samples):
            return "ambiguous"
        return None if best <= tolerance else "no_match"

    def _tolerance(self, name: str) -> float:
        return self._store.tolerances[name] * self._leniency

    def _candidates(self, ranked: Ranking) -> tuple[Candidate, ...]:
        thresholds = self._thresholds
        return tuple([Candidate(name, _score(gap), thresholds[name]) for gap, name, _ in ranked])

    def _put(self, name: str, gesture: _Gesture) -> None:
        self._store.put(name, [template for _, template in gesture.samples])
        if gesture.samples:
            self._gestures[name] = gesture
            self._thresholds[name] = _score(self._tolerance(name))
        else:
            self._gestures.pop(name, None)
            self._thresholds.pop(name, None)

    def _template(
        self,
        strokes: Strokes,
        known: dict[bytes, Template],
        either_direction: bool,
        any_rotation: bool,
    ) -> tuple[bytes, Template]:
        """A sample's key and template: from `known`, or the cache, or else derived."""
        paths = parse_strokes(strokes, timed=True)
        layout = repr(([path.shape for path in paths], either_direction, any_rotation)).encode()
        key = digest(self._edition, layout, *(path.tobytes() for path in paths))
        if key in known:
            return key, known[key]
        if self._cache is not None and (packed := self._cache.get(key)) is not None:
            with contextlib.suppress(ValueError, struct.error):
                return key, Template.from_bytes(packed)
        template = derive(paths, self._synthesizer, either_direction, any_rotation)
        if self._cache is not None:
            self._cache[key] = template.to_bytes()
        return key, template

    @cached_property
    def _edition(self) -> bytes:
        """Changes with any code, constant or weight that goes into a cached template."""
        return b"" if self._cache is None else fingerprint(derive, self._synthesizer)


def least_useful(samples: Sequence[Strokes], keep: int) -> int:
    """The index, from `keep` on, of the sample that another sample stands in for best."""
    if not 0 <= keep < len(samples):
        raise ValueError(f"keep must be from 0 to {len(samples) - 1}, not {keep}")
    probes = [Probe(outline(parse_ink(sample))) for sample in samples]
    loss = np.full(len(probes), np.inf)
    for multistroke in {probe.multistroke for probe in probes}:
        kind = [i for i, probe in enumerate(probes) if probe.multistroke == multistroke]
        vectors = np.array([probes[i].vector for i in kind])
        gaps = distances(vectors, vectors)
        np.fill_diagonal(gaps, np.inf)
        loss[kind] = gaps.min(axis=1)
    return keep + int(loss[keep:].argmin())


def _score(distance: float) -> float:
    return math.exp(-SCORE_DECAY * distance) if distance > 0 else 1.0
