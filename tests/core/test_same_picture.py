"""The same picture is the same gesture, however the pen went. All the ink here is synthetic."""

import itertools

import numpy as np
import pytest

from gpsr_core import Recognizer
from gpsr_core.shapes import SHAPES, vary
from tests.core.drawing import arc, knowing, line, turned

CORNERS = {
    "M": (1j, 0, 0.5 + 0.6j, 1, 1 + 1j),
    "N": (1j, 0, 0.8 + 1j, 0.8),
    "Z": (0, 1, 1j, 1 + 1j),
    "L": (0, 1j, 0.7 + 1j),
    "box": (0, 1, 1 + 1j, 1j, 0),
    "triangle": (0.5, 1j, 1 + 1j, 0.5),
}
WHOLE = {name: [line(*corners)] for name, corners in CORNERS.items()}
IN_LEGS = {
    name: [
        line(*sorted(leg, key=lambda z: (z.imag, z.real))) for leg in itertools.pairwise(corners)
    ]
    for name, corners in CORNERS.items()
}
LOOPS = ["circle", "square", "triangle", "star"]


def restarted(name, start, way):
    (stroke,) = SHAPES[name]
    loop = np.roll(stroke[:-1], -start, axis=0)
    return [np.vstack([loop, loop[:1]])[::way]]


@pytest.mark.parametrize(("enrolled", "drawn"), [(WHOLE, IN_LEGS), (IN_LEGS, WHOLE)])
def test_in_one_stroke_or_several(enrolled, drawn):
    recognizer = knowing(**enrolled)
    for name, seed in itertools.product(CORNERS, range(5)):
        assert recognizer.recognize(vary(drawn[name], seed)).name == name


@pytest.mark.parametrize("name", CORNERS)
def test_with_its_first_leg_retraced(name):
    first, second, *rest = CORNERS[name]
    retraced = [line(second + 0.03, first, second, *rest)]
    assert knowing(**WHOLE).recognize(vary(retraced, 1)).name == name


@pytest.mark.parametrize("degrees", [20, -20])
@pytest.mark.parametrize("name", SHAPES)
def test_slanted_or_turned_by_20_degrees(name, degrees):
    recognizer, shear = knowing(**SHAPES), [[1, 0], [np.tan(np.radians(degrees)), 1]]
    assert recognizer.recognize([stroke @ shear for stroke in SHAPES[name]]).name == name
    assert recognizer.recognize(turned(SHAPES[name], degrees)).name == name


@pytest.mark.parametrize("name", LOOPS)
def test_a_closed_shape_starts_anywhere_and_runs_either_way(enrolled, name):
    for start, way in itertools.product(range(0, 60, 7), (1, -1)):
        assert enrolled.recognize(vary(restarted(name, start, way), start)).name == name


@pytest.mark.parametrize("name", LOOPS)
def test_unless_its_direction_is_fixed(name):
    recognizer = Recognizer(strictness=0)
    recognizer.define(name, [SHAPES[name]], either_direction=False)
    for start in range(0, 60, 7):
        assert recognizer.recognize(restarted(name, start, 1)).name == name
        assert recognizer.recognize(restarted(name, start, -1)).reason == "no_match"


@pytest.mark.parametrize("name", LOOPS)
def test_or_its_opposite_can_fire_too(name):
    recognizer = knowing(there=SHAPES[name])
    assert recognizer.enroll("back", vary(restarted(name, 20, -1), 1)).resembles == ()
    for start, (way, expected) in itertools.product(range(0, 60, 7), [(1, "there"), (-1, "back")]):
        drawn = vary(restarted(name, start, way), start)
        assert recognizer.recognize(drawn).name == expected
        assert recognizer.recognize(drawn, frozenset(["there"])).name == "there"


@pytest.mark.parametrize(
    "stroke",
    [*(WHOLE[name][0] for name in "MNZL"), arc(0.875, 0.125), *SHAPES["check"], line(0, 1)],
)
def test_an_open_stroke_keeps_its_direction(stroke):
    recognizer = Recognizer(strictness=0)
    recognizer.enroll("open", [stroke])
    assert recognizer.recognize([stroke[::-1]]).reason == "no_match"


def test_a_swipe_in_which_the_pen_skipped_is_still_that_swipe():
    broken = [line(0, 0.45), line(0.5, 1)]
    assert knowing(right=SHAPES["right"], left=SHAPES["left"]).recognize(broken).name == "right"
    recognizer = knowing(right=broken)
    assert recognizer.recognize(SHAPES["right"]).name == "right"
    assert recognizer.recognize(SHAPES["left"]).name is None


def test_most_of_a_gesture_is_not_that_gesture():
    asterisk = [*SHAPES["cross"], line(0.5, 0.5 + 1j)]
    lenient = Recognizer(strictness=0)
    lenient.enroll("asterisk", asterisk)
    assert lenient.recognize(vary(SHAPES["cross"], 1)).reason == "no_match"
