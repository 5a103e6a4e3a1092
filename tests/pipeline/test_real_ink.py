"""The segmenter's figures in docs/figures.md, held on other draws of the same data."""

from benchmarks import segmenting


def test_a_multistroke_gesture_is_seldom_cut_short(shared):
    assert segmenting.multistroke(tests=3, seed=1)["cut short"] < 1


def test_handwriting_fires_nothing_and_gestures_still_do(shared):
    fires = segmenting.handwriting(seed=1)
    assert fires["words, 10 mm tall"] <= 1
    assert fires["a gesture alone"] >= 97.5
    assert fires["a prompt second retry"] >= 97.5
