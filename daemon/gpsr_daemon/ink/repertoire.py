"""Every gesture that can fire, and which of them a given motion could be."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gpsr_core import GestureRecognizer, Match, Recognizer, Strokes, TemplateCache
from gpsr_daemon.config.file import Config
from gpsr_daemon.config.gestures import RecognitionConfig
from gpsr_daemon.contact import Surface
from gpsr_daemon.errors import GpsrError
from gpsr_daemon.gesture import Gesture, Library, Manner, Sample
from gpsr_daemon.ink import declared
from gpsr_daemon.ink.motion import Form, Motion, lies_in, size_of

SAMPLES_A_STEP = 2
"""Preparing this many holds the event loop for about two milliseconds."""


class Entry(NamedTuple):
    gesture: Gesture
    form: str
    """A motion's form: "shape" for all that is drawn."""
    declared: bool
    multistroke: bool


class Repertoire:
    """A drawn gesture takes the place of a declared one of the same name."""

    def __init__(self, config: Config, cache: TemplateCache | None = None) -> None:
        self.recognizer = _make_recognizer(config.recognition, cache)
        self.entries: dict[str, Entry] = {}
        self._declarations = declared.declarations(config)
        self.declared = set(self._declarations)
        self._groups: dict[tuple[str, Manner], _Group] = {}
        self.edition = object()
        """Is replaced whenever an answer may change."""
        self._non_gestures: Sequence[Sample] = ()
        self._sizes: dict[str, float | None] = {}

    @classmethod
    def of(cls, config: Config, library: Library) -> "Repertoire":
        """One that is ready for use, where nothing else needs a turn meanwhile."""
        repertoire = cls(config)
        drawn = {gesture.name: gesture for gesture in library.gestures}
        steps = [
            repertoire.put(name, drawn.get(name)) for name in repertoire.declared | drawn.keys()
        ]
        for _ in itertools.chain(*steps, repertoire.put_non_gestures(library.non_gestures)):
            pass
        return repertoire

    def put(self, name: str, drawn: Gesture | None) -> Iterator[None]:
        """Set or remove the drawn gesture called `name`, a step at a time."""
        declaration = None if drawn else self._declarations.get(name)
        gesture = declared.as_gesture(declaration) if declaration else drawn
        inks = [sample.strokes for sample in gesture.samples] if gesture else []
        old = self.entries.pop(name, None)
        self.edition = object()
        self._sizes.pop(name, None)
        if old:
            self._group(old.form, old.gesture.manner).discard(name)
        if gesture is None:
            self.recognizer.define(name, [])
            return
        form = declaration.form if declaration and not inks else "shape"
        entry = Entry(gesture, form, drawn is None, any(len(ink) > 1 for ink in inks))
        self.entries[name] = entry
        self._group(form, gesture.manner).add(entry)
        ready = _prepared(old.gesture, gesture) if old else 0
        for count in _steps(ready, len(inks)):
            self.recognizer.define(
                name,
                inks[:count],
                either_direction=gesture.either_direction,
                any_rotation=gesture.any_rotation,
            )
            self.edition = object()
            yield

    def put_non_gestures(self, samples: Sequence[Sample]) -> Iterator[None]:
        ready, self._non_gestures = _shared(self._non_gestures, samples), samples
        for count in _steps(ready, len(samples)):
            self.recognizer.define_non_gestures([sample.strokes for sample in samples[:count]])
            self.edition = object()
            yield

    def shapes(self, manner: Manner) -> frozenset[str]:
        """All that are drawn in `manner`, wherever they must start."""
        group = self._group("shape", manner)
        return group.anywhere().union(group.placed) if group.placed else group.anywhere()

    def rivals(self, gesture: Gesture) -> frozenset[str]:
        """Those that only their shape tells apart from `gesture`."""
        group = self._group("shape", gesture.manner)
        if not (gesture.edge or gesture.region):
            return group.anywhere()
        return frozenset(
            name
            for name, other in group.placed.items()
            if (other.edge, other.region) == (gesture.edge, gesture.region)
        )

    def recognize(self, motions: Sequence[Motion], surface: Surface) -> Match:
        """A gesture that must start here comes before one that can start anywhere."""
        group, strokes = self._group("shape", motions[0].manner), _strokes(motions)
        if not (here := group.starting(motions[0], surface)):
            return self.recognizer.recognize(strokes, group.anywhere())
        match = self.recognizer.recognize(strokes, here)
        between = match.reason == "ambiguous"
        fits = between and match.score >= match.candidates[0].threshold
        if match.name is not None or fits or not group.anywhere():
            return match
        other = self.recognizer.recognize(strokes, group.anywhere())
        return match if between and other.name is None else other

    def could_begin(self, motions: Sequence[Motion], surface: Surface) -> bool:
        group = self._group("shape", motions[0].manner)
        if not group.multistroke:
            return False
        here = group.starting(motions[0], surface)
        among = group.anywhere() | here if here else group.anywhere()
        return self.recognizer.could_begin(_strokes(motions), among)

    def bound_to(self, form: Form, motion: Motion, surface: Surface) -> str | None:
        """The gesture for a tap, hold or pinch at this place."""
        group = self._group(form, motion.manner)
        return min(group.starting(motion, surface) or group.anywhere(), default=None)

    def size(self, name: str) -> float | None:
        """Of the gesture's smallest sample in millimetres, if any was drawn on a device."""
        if name not in self._sizes:
            samples = self.entries[name].gesture.samples
            self._sizes[name] = min((size_of(s.strokes) for s in samples if s.mm), default=None)
        return self._sizes[name]

    def _group(self, form: str, manner: Manner) -> "_Group":
        return self._groups.get((form, manner)) or self._groups.setdefault((form, manner), _Group())


class _Group:
    """The gestures of one form and manner."""

    def __init__(self) -> None:
        self.placed: dict[str, Gesture] = {}
        self.multistroke: set[str] = set()
        self._free: set[str] = set()
        self._frozen: frozenset[str] | None = None

    def add(self, entry: Entry) -> None:
        gesture = entry.gesture
        if gesture.edge or gesture.region:
            self.placed[gesture.name] = gesture
        else:
            self._free.add(gesture.name)
        if entry.multistroke:
            self.multistroke.add(gesture.name)
        self._frozen = None

    def discard(self, name: str) -> None:
        self.placed.pop(name, None)
        self._free.discard(name)
        self.multistroke.discard(name)
        self._frozen = None

    def anywhere(self) -> frozenset[str]:
        if self._frozen is None:
            self._frozen = frozenset(self._free)
        return self._frozen

    def starting(self, motion: Motion, surface: Surface) -> frozenset[str]:
        return frozenset(
            name
            for name, gesture in self.placed.items()
            if lies_in(motion.points[0], surface, gesture.edge, gesture.region)
        )


def _prepared(old: Gesture, new: Gesture) -> int:
    """How many samples of `new` have their templates already."""
    if (old.either_direction, old.any_rotation) != (new.either_direction, new.any_rotation):
        return 0
    return _shared(old.samples, new.samples)


def _shared(old: Sequence[Sample], new: Sequence[Sample]) -> int:
    return len(set(map(id, old)) & set(map(id, new)))


def _steps(ready: int, total: int) -> list[int]:
    return [*range(ready + SAMPLES_A_STEP, total, SAMPLES_A_STEP), total]


def _strokes(motions: Iterable[Motion]) -> Strokes:
    return [motion.points for motion in motions]


def _make_recognizer(config: RecognitionConfig, cache: TemplateCache | None) -> GestureRecognizer:
    if (config.recognizer, config.synthesizer) == ("default", "gpsr"):
        return Recognizer(strictness=config.strictness, cache=cache)
    try:
        from gpsr_lab.catalogue import make_recognizer

        return make_recognizer(config.recognizer, config.synthesizer, config.strictness)
    except ModuleNotFoundError as error:
        cause = f"the choice under [recognition] needs {error.name}"
        raise GpsrError("bad_config", f"{cause}; install it with pip install '.[lab]'") from None
