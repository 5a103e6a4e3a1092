import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpsr_core import Recognizer, UnusableInkError
from gpsr_core.geometry import as_path, as_trace
from gpsr_core.shapes import SHAPES, scribble, vary
from gpsr_lab.catalogue import (
    RECOGNIZERS,
    SYNTHESIZERS,
    SYSTEMS,
    find_synthesizer,
    find_system,
    make_recognizer,
)
from gpsr_lab.ranker import Ranker

each_system = pytest.mark.parametrize("system", SYSTEMS)


def taught(system, *names, synthesizer="gpsr"):
    recognizer = make_recognizer(system, synthesizer, 0.5)
    for name in names:
        recognizer.define(name, [SHAPES[name]])
    return recognizer


@pytest.mark.parametrize("synthesizer", SYNTHESIZERS)
@pytest.mark.parametrize("system", RECOGNIZERS)
def test_every_pairing_fires(system, synthesizer):
    recognizer = taught(system, "circle", "zigzag", "cross", synthesizer=synthesizer)
    for name in ("circle", "zigzag", "cross"):
        match = recognizer.recognize([40 * stroke + 7 for stroke in SHAPES[name]])
        assert (match.name, match.reason, match.candidates[0].name) == (name, None, name)
        assert match.candidates[0].threshold <= match.score <= 1


@each_system
def test_nothing_else_fires_a_lone_gesture(system):
    recognizer = taught(system, "circle")
    assert recognizer.recognize(vary(SHAPES["circle"], 3)).name == "circle"
    for ink in [SHAPES["left"], SHAPES["zigzag"], *map(scribble, range(20))]:
        assert recognizer.recognize(ink).reason == "no_match"


@each_system
def test_a_tie_fires_nothing_until_one_side_is_ruled_out(system):
    recognizer = taught(system, "star", "check")
    recognizer.define("twin", [SHAPES["star"]])
    assert recognizer.recognize(SHAPES["star"]).reason == "ambiguous"
    assert recognizer.recognize(SHAPES["star"], frozenset({"twin", "unknown"})).name == "twin"
    assert recognizer.recognize(SHAPES["star"], frozenset({"unknown"})).reason == "no_gestures"
    recognizer.define("twin", [])
    assert recognizer.recognize(SHAPES["star"]).name == "star"


@each_system
def test_the_order_of_enrolment_does_not_matter(system):
    names, ink = ["circle", "square", "triangle", "check"], vary(SHAPES["square"], 5)
    assert taught(system, *names).recognize(ink) == taught(system, *names[::-1]).recognize(ink)


def test_a_system_keeps_its_own_blindness():
    [check] = SHAPES["check"]
    assert taught("dollarp", "check", "star").recognize([check[::-1]]).name == "check"
    assert taught("dollar1", "right", "star").recognize(SHAPES["up"]).name == "right"
    assert taught("dollar1", "right", "up").recognize(SHAPES["up"]).reason == "ambiguous"


def test_options_widen_a_gesture():
    [check] = SHAPES["check"]
    backwards, turned = [check[::-1]], [as_path(as_trace(check) * 1j)]
    recognizer = taught("pincher", "check", "left", "down")
    assert "check" not in {recognizer.recognize(ink).name for ink in (backwards, turned)}
    recognizer.define("check", [[check]], either_direction=True)
    assert recognizer.recognize(backwards).name == "check"
    recognizer.define("check", [[check]], any_rotation=True)
    assert recognizer.recognize(turned).name == "check"


def test_non_gestures_reviews_and_beginnings():
    recognizer, ink = taught("rubine", "circle", "cross"), vary(SHAPES["circle"], 3)
    assert recognizer.beginnings(SHAPES["cross"][:1])
    assert recognizer.review("ring", ink).resembles[0].name == "circle"
    recognizer.define_non_gestures([ink])
    assert recognizer.recognize(ink).name is None


def test_unusable_ink_is_refused_and_changes_nothing():
    recognizer = taught("dollarp", "circle")
    with pytest.raises(UnusableInkError):
        recognizer.define("circle", [[[(1, 1)]]])
    assert recognizer.recognize([[(1, 1)]]).reason == "too_small"
    assert recognizer.recognize(SHAPES["circle"]).name == "circle"


points = st.tuples(st.integers(-2, 2), st.integers(-2, 2))
inks = st.lists(st.lists(points, min_size=1, max_size=5), min_size=1, max_size=6)


@each_system
@settings(max_examples=25)
@given(inks.filter(lambda ink: len({point for stroke in ink for point in stroke}) > 1))
def test_degenerate_ink_gives_finite_scores(system, ink):
    ranker = Ranker(find_system(system), find_synthesizer("gpsr"), variants=3)
    ranker.define("odd", [ink])
    ranker.define("right", [SHAPES["right"]])
    assert np.isfinite([c.score for c in ranker.recognize(ink).candidates]).all()


def test_names():
    assert type(make_recognizer("Default", "PERLIN", 0.5)) is Recognizer
    with pytest.raises(ValueError, match="'dollar2' is not one of pincher, dollar1"):
        make_recognizer("dollar2", "gpsr", 0.5)


def test_only_sigma_lognormal_needs_an_extra():
    script = (
        "import sys; from gpsr_lab.catalogue import *\n"
        "for name in RECOGNIZERS: make_recognizer(name, 'perlin', 0.5)\n"
        "print({'scipy', 'matplotlib', 'gpsr_daemon'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
