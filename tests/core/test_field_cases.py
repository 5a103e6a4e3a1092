"""Faults that users of other gesture programs reported. All the ink here is synthetic."""

from itertools import combinations, groupby

import numpy as np
import pytest

from gpsr_core import Recognizer, UnusableInkError
from gpsr_core.geometry import path_length, resample
from gpsr_core.shapes import SHAPES, scribble, vary
from tests.core.drawing import arc, knowing, line, turned

RETURNS = [0, -0.12, 0.12, 0.3j, 0.3j - 0.1]


@pytest.mark.parametrize("sample", RETURNS[:3])
@pytest.mark.parametrize("end", RETURNS)
@pytest.mark.parametrize("degrees", [0, 90])
def test_down_then_up_matches_wherever_the_return_leg_goes(sample, end, degrees):
    back, down = turned([line(0, 1j, sample)], degrees), turned([line(0, 1j)], degrees)
    recognizer = knowing(back=back, down=down)
    assert recognizer.recognize(turned([line(0, 1j, end)], degrees)).name == "back"


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_shrinking_l_becomes_a_swipe_once_and_for_all(degrees):
    def ell(leg):
        return turned([line(0, 1j, leg + 1j)], degrees)

    recognizer = knowing(L=ell(0.5), swipe=ell(0))
    names = [recognizer.recognize(ell(leg)).name for leg in np.linspace(0.5, 0.1, 41)]
    assert [name for name, _ in groupby(names)] in (["L", "swipe"], ["L", None, "swipe"])


@pytest.mark.parametrize("size", [0.15, 0.3, 0.6])
@pytest.mark.parametrize("name", ["right", "down", "circle", "check"])
def test_a_gesture_that_ends_in_a_scribble_is_cancelled(enrolled, name, size):
    (stroke,) = SHAPES[name]
    tails = [scribble(seed)[0] for seed in range(10)]
    tails += turned([line(*((i % 2) + 0.06j * i for i in range(8)))], 70)
    for tail in tails:
        cancelled = np.concatenate([stroke, stroke[-1] + size * (tail - tail[0])])
        assert enrolled.recognize([cancelled]).name is None


CARET, ARCH = line(1j, 0.5, 1 + 1j), arc(0.5, 1)
PLUS, EQUALS = [line(0.5, 0.5 + 1j), line(0.5j, 1 + 0.5j)], [line(0, 1), line(0.4j, 1 + 0.4j)]


def extent(path):
    return np.ptp(path, axis=0).max()


def assert_between(match):
    assert (match.name, match.reason) == (None, "ambiguous")
    assert {candidate.name for candidate in match.candidates[:2]} == {"a", "b"}


@pytest.mark.parametrize("measure", [path_length, extent])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (line(0, 1), line(0, 1 + 0.5j)),
        (line(0, 1), line(0, 1 + 1j)),
        (line(0, 1), line(0, 1j)),
        (line(0, 1j), line(0, 1 + 1j)),
        (line(0, 1j, 1 + 1j), line(0, 1 + 1j)),
        (line(0.6j, 0.3 + 1j, 1), line(0, 0.5 + 1j, 1)),
        (arc(-0.25, 0.75), line(0.5, 1, 1 + 1j, 1j, 0, 0.5)),
        (CARET, ARCH),
    ],
)
def test_a_shape_halfway_between_two_gestures_is_ambiguous(first, second, measure):
    halfway = first / measure(first) + second / measure(second)
    assert_between(knowing(a=[first], b=[second], far=SHAPES["star"]).recognize([halfway]))


@pytest.mark.parametrize("measure", [path_length, extent])
def test_so_is_the_one_between_any_two_of_the_shapes_that_do_not_cancel_out(measure):
    strokes = [shape[0] for shape in SHAPES.values() if len(shape) == 1]
    for first, second in combinations(strokes, 2):
        halfway = first / measure(first) + second / measure(second)
        if path_length(halfway) > 1e-6:
            assert_between(knowing(a=[first], b=[second]).recognize([halfway]))


@pytest.mark.parametrize("degrees", [22.5, -22.5])
def test_a_plus_turned_halfway_to_an_x_either_way_is_ambiguous(degrees):
    assert_between(knowing(a=PLUS, b=SHAPES["cross"]).recognize(turned(PLUS, degrees)))


def test_strokes_are_paired_by_their_places_and_not_by_their_order():
    halfway = [a + b for a, b in zip(EQUALS, turned(EQUALS, 50), strict=True)]
    shuffled = [stroke[::-1] for stroke in reversed(turned(EQUALS, 50))]
    assert_between(knowing(a=EQUALS, b=shuffled).recognize(halfway))


@pytest.mark.parametrize(("degrees", "step"), [(0, -1), (90, 1), (210, -1)])
def test_halfway_holds_in_every_pose_that_the_options_allow(degrees, step):
    recognizer = Recognizer()
    for name, stroke in (("a", CARET), ("b", ARCH)):
        samples = [vary([stroke], 1), [stroke]]
        recognizer.define(name, samples, either_direction=step < 0, any_rotation=degrees > 0)
    halfway = CARET / path_length(CARET) + ARCH / path_length(ARCH)
    assert_between(recognizer.recognize(turned([halfway[::step]], degrees)))


def test_a_corner_that_softens_into_a_curve_changes_its_name_once_and_in_the_middle():
    caret, arch = (s / path_length(s) for s in (CARET, ARCH))
    recognizer = knowing(caret=[caret], arch=[arch])
    matches = [recognizer.recognize([caret + t * (arch - caret)]) for t in np.linspace(0, 1, 21)]
    verdicts = [match.name or match.reason for match in matches]
    assert [verdict for verdict, _ in groupby(verdicts)] == ["caret", "ambiguous", "arch"]
    assert verdicts[5::5] == ["caret", "ambiguous", "arch", "arch"]


def test_halfway_moves_when_a_gesture_is_redrawn_and_goes_when_it_is_enrolled():
    diagonal, recognizer = [line(0, 1 + 1j)], knowing(a=SHAPES["right"], b=SHAPES["down"])
    assert_between(recognizer.recognize(diagonal))
    recognizer.define("b", [SHAPES["up"]])
    assert recognizer.recognize(diagonal).reason == "no_match"
    assert_between(recognizer.recognize([line(1j, 1)]))
    recognizer.enroll("a", [line(1j, 1)])
    assert recognizer.recognize([line(1j, 1)]).name == "a"


def test_nothing_lies_between_opposite_swipes():
    left, right = [line(1, 0.5 + 0.02j, 0.04j)], [line(0, 0.5 + 0.02j, 1 + 0.04j)]
    assert knowing(left=left, right=right).recognize(SHAPES["down"]).reason == "no_match"


def test_lines_with_no_width_or_height_enrol_and_match_but_a_dot_is_refused():
    recognizer = knowing(across=[[(0, 5), (9, 5)]], down=[[(5, 0), (5, 0), (5, 9), (5, 9)]])
    assert recognizer.recognize([[(0, 0), (0, 0), (1, 0), (70, 0)]]).name == "across"
    assert recognizer.recognize([[(3, 3), (3, 4)]]).name == "down"
    with pytest.raises(UnusableInkError, match="dot"):
        recognizer.enroll("dot", [[(1, 1)] * 9])


@pytest.mark.parametrize(("name", "corners"), [("caret", (1j, 0.5, 1 + 1j)), ("up", (1j, 0.7j, 0))])
def test_three_points_or_five_hundred_give_the_same_answer(enrolled, name, corners):
    few = enrolled.recognize([[(complex(c).real, complex(c).imag) for c in corners]])
    many = enrolled.recognize([line(*corners, points=500)])
    assert few.name == many.name == name
    assert few.score == pytest.approx(many.score, abs=0.005)


def jitter(stroke, rng):
    return stroke + rng.normal(0, 0.01, stroke.shape)


def dense_jitter(stroke, rng):
    return jitter(resample(stroke, 600), rng)


def dwell(stroke, rng):
    return np.concatenate([stroke[0] + rng.normal(0, 0.005, (200, 2)), stroke])


def tremor(stroke, rng):
    phase = np.linspace(0, rng.uniform(50, 80), 200)
    return resample(stroke, 200) + 0.015 * np.column_stack([np.sin(phase), np.cos(1.1 * phase)])


def coarse_pixels(stroke, _):
    return np.round(resample(stroke, 300) * 40)


@pytest.mark.parametrize("fault", [jitter, dense_jitter, dwell, tremor, coarse_pixels])
@pytest.mark.parametrize("name", SHAPES)
def test_a_noisy_hand_or_device_gets_the_same_answer(enrolled, name, fault):
    rng = np.random.default_rng(0)
    for _ in range(5):
        noisy = [fault(stroke, rng) for stroke in SHAPES[name]]
        assert enrolled.recognize(noisy).name == name
        assert knowing(noisy=noisy).recognize(vary(SHAPES[name], 3)).name == "noisy"
