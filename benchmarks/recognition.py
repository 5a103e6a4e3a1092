"""The recogniser's speed, beside Kivy's, dollarpy's and the GPSR paper's own pseudocode.

Every contestant is given lists of points, and each time is the best of several turns.
"""

import math
import os
import time
import tracemalloc
from collections.abc import Callable, Sequence

from benchmarks import DATA, appendix, public_sets
from benchmarks.synthetic import drawing
from gpsr_core import Recognizer, synthesize
from gpsr_lab.protocol import draw_trials

TURNS = 5
TRIALS = 10
VARIANTS = 64


def microseconds(*contestants: tuple[Callable, Sequence]) -> list[float]:
    """The processor time of each function on one of its inputs. They take turns."""
    best = [math.inf] * len(contestants)
    for _ in range(TURNS):
        for i, (call, inputs) in enumerate(contestants):
            start = time.process_time()
            for each in inputs:
                call(each)
            best[i] = min(best[i], (time.process_time() - start) * 1e6 / len(inputs))
    return best


def ours(training: dict, cache: dict | None = None) -> Recognizer:
    recognizer = Recognizer(cache=cache)
    for name, samples in training.items():
        recognizer.define(name, samples)
    return recognizer


def kivy(training: dict) -> Callable:
    os.environ.update(
        KIVY_NO_ARGS="1", KIVY_NO_CONFIG="1", KIVY_NO_FILELOG="1", KIVY_LOG_MODE="PYTHON"
    )
    from kivy import multistroke
    from kivy.vector import Vector

    def vectors(strokes):
        return [[Vector(point) for point in stroke] for stroke in strokes]

    peer = multistroke.Recognizer()
    for name, samples in training.items():
        for sample in samples:
            peer.add_gesture(name, vectors(sample))
    return lambda strokes: peer.recognize(vectors(strokes), max_gpf=0).best


def dollarpy(training: dict) -> Callable:
    import dollarpy

    def cloud(strokes):
        return [dollarpy.Point(*point, i) for i, stroke in enumerate(strokes) for point in stroke]

    templates = [dollarpy.Template(n, cloud(s)) for n, samples in training.items() for s in samples]
    return lambda strokes: dollarpy.Recognizer(templates).recognize(cloud(strokes))


def against_peers(name: str) -> None:
    totals = [0.0] * 6
    for training, tests in draw_trials(public_sets.samples(name), "own", 2, TRIALS):
        inks, recognizer = [test.strokes for test in tests], ours(training)

        def enroll(ink, recognizer=ours(training)):  # noqa: B008
            recognizer.enroll("new", ink)
            recognizer.remove("new")

        times = microseconds(
            (recognizer.recognize, inks * 4),
            (kivy(training), inks),
            (dollarpy(training), inks[:1]),
            (enroll, inks),
            (lambda ink: synthesize(ink, VARIANTS), inks * 4),
            (lambda ink: [appendix.synthetic_sample(ink) for _ in range(VARIANTS)], inks),
        )
        totals = [total + each / TRIALS for total, each in zip(totals, times, strict=True)]
    recognize, kivy_time, dollarpy_time, enroll_time, batched, plain = totals
    print(f"{name}, 16 gestures of two samples")
    print(f"  recognize   {recognize:8.0f} us")
    print(f"  Kivy        {kivy_time:8.0f} us  {kivy_time / recognize:6.1f}x")
    print(f"  dollarpy    {dollarpy_time:8.0f} us  {dollarpy_time / recognize:6.1f}x")
    print(f"  enroll      {enroll_time:8.0f} us  {enroll_time / recognize:6.1f} recognitions")
    print(f"  synthesize  {batched:8.0f} us  for {VARIANTS} variants")
    print(f"  appendix    {plain:8.0f} us  {plain / batched:6.1f}x")


def by_size(strokes: int) -> None:
    def ink(number: int, seed: int) -> list:
        return [drawing(number * strokes + i, seed)[0] for i in range(strokes)]

    print(f"synthetic gestures of {strokes} stroke(s), two samples each")
    print("  gestures  recognize (us)   beginnings (us)  enroll (us)  load (ms)  KB a sample")
    for count in (16, 50, 1000):
        training = {f"g{n}": [ink(n, 1), ink(n, 2)] for n in range(count)}
        cache: dict[bytes, bytes] = {}
        ours(training, cache)
        tracemalloc.start()
        recognizer = ours(training)
        kilobytes = tracemalloc.get_traced_memory()[0] / (2 * count) / 1024
        tracemalloc.stop()
        inks = [ink(n, 3) for n in range(16)]
        recognize, begin, enroll, load = microseconds(
            (recognizer.recognize, inks * 4),
            (recognizer.beginnings, [strokes[:1] for strokes in inks]),
            (lambda s, r=recognizer: (r.enroll("new", s), r.remove("new")), inks),
            (lambda t, cache=cache: ours(t, cache), [training]),
        )
        print(
            f"{count:10}{recognize:16.0f}{begin:18.0f}{enroll:13.0f}"
            f"{load / 1000:11.1f}{kilobytes:13.1f}"
        )


def main() -> None:
    for name in ("gds", "mmg") if DATA.is_dir() else ():
        against_peers(name)
    by_size(1)
    by_size(2)


if __name__ == "__main__":
    main()
