import itertools

import pytest

from gpsr_core import Recognizer
from gpsr_core.shapes import SHAPES, scribble, vary
from tests.core.drawing import arc, knowing, line, turned

X = SHAPES["cross"]
ASTERISK = [*X, line(0.5j, 1 + 0.5j)]


def begun(recognizer, strokes, *among):
    return {each.name for each in recognizer.beginnings(strokes, frozenset(among) or None)}


def test_only_the_gestures_asked_for_and_still_known_can_be_begun():
    recognizer = knowing(X=X, i=[line(3j, 10j), line(0, 0.1)])
    assert begun(recognizer, X[:1]) == {"X"}
    assert not begun(recognizer, X[:1], "i")
    recognizer.remove("X")
    assert not begun(recognizer, X[:1])


def test_a_leg_of_a_one_stroke_gesture_is_told_from_a_stroke_of_several():
    recognizer = knowing(square=SHAPES["square"], T=[line(0, 1), line(0.5, 0.5 + 1j)])
    found = {each.name: each.multistroke for each in recognizer.beginnings(SHAPES["down"])}
    assert found == {"square": False, "T": True}


def test_any_strokes_in_any_order_and_direction_begin_a_gesture():
    recognizer = knowing(asterisk=ASTERISK)
    for count, way in itertools.product((1, 2), (1, -1)):
        for strokes in itertools.permutations(vary(ASTERISK, 1), count):
            assert begun(recognizer, [stroke[::way] for stroke in strokes])


@pytest.mark.parametrize("name", [name for name in SHAPES if name != "cross"])
def test_other_shapes_do_not_begin_an_x(name):
    assert not begun(knowing(X=X), SHAPES[name])


def test_scribbles_begin_nothing(enrolled):
    assert not any(begun(enrolled, scribble(seed)) for seed in range(30))


def test_a_finished_gesture_begins_only_a_longer_one_that_contains_it():
    recognizer = knowing(X=X, asterisk=ASTERISK)
    assert begun(recognizer, vary(X, 1)) == {"asterisk"}
    assert not begun(recognizer, vary(ASTERISK, 1))


def test_a_closed_stroke_may_start_anywhere():
    recognizer = knowing(null=[arc(0, 1), line(1 - 1j, -1 + 1j)])
    assert all(begun(recognizer, [arc(i / 10, i / 10 - 1)]) for i in range(10))


def test_a_dot_may_come_first_and_a_part_knows_its_size():
    recognizer = knowing(X=X, lollipop=[arc(0, 1), line(1j, 7j)], i=[line(3j, 10j), line(0, 0.1)])
    assert begun(recognizer, [[(5, 5)]]) == {"i"}
    (head,) = recognizer.beginnings([arc(0, 1)])
    assert (head.name, head.share) == ("lollipop", pytest.approx(0.25, abs=0.01))


def test_a_gesture_of_any_rotation_begins_at_any_angle():
    recognizer, corner = Recognizer(), [line(0, 1, 1 + 1j)]
    for any_rotation in (False, True):
        recognizer.define("pair", [[*corner, line(0.5j, 0.5 + 0.5j)]], any_rotation=any_rotation)
        assert bool(begun(recognizer, turned(corner, 135))) == any_rotation
        assert bool(begun(recognizer, [line(0, 1 + 1j)])) == any_rotation
    assert not begun(recognizer, SHAPES["star"])
