"""What is made of ink halfway between two gestures, in percent. It should be `ambiguous`.

The ink is synthetic: the average of two real samples of different gestures, at one size. Several
strokes are paired in the way that moves them least.
"""

import random
from collections import Counter
from itertools import permutations, product

import numpy as np

from benchmarks import public_sets
from gpsr_core import Recognizer, parse_strokes
from gpsr_core.geometry import resample

PAIRS = 1000
MOST_STROKES = 3


def fitted(strokes: list) -> np.ndarray:
    points = np.array([resample(path, 97) for path in parse_strokes(strokes)])
    return (points - points.mean(axis=(0, 1))) / np.ptp(points, axis=(0, 1)).max()


def halfway(first: np.ndarray, second: np.ndarray) -> list:
    steps = product((1, -1), repeat=len(first)) if len(first) > 1 else [(1,)]
    ways = [
        np.array([stroke[::step] for stroke, step in zip(order, way, strict=True)])
        for order, way in product(permutations(second), steps)
    ]
    return list(first + min(ways, key=lambda way: np.square(way - first).sum()))


def measure(name: str, pairs: int) -> dict[str | None, float]:
    """By the reason of the verdict. None is ink that fires."""
    data, rng, verdicts = public_sets.samples(name), random.Random(0), Counter()
    while verdicts.total() < pairs:
        pair = rng.sample(data, 2)
        first, second = (fitted(sample.strokes) for sample in pair)
        if pair[0].label != pair[1].label and len(first) == len(second) <= MOST_STROKES:
            recognizer = Recognizer()
            for sample in pair:
                recognizer.define(sample.label, [sample.strokes])
            verdicts[recognizer.recognize(halfway(first, second)).reason] += 1
    return {reason: 100 * verdicts[reason] / pairs for reason in ("ambiguous", "no_match", None)}


def main() -> None:
    print("        ambiguous  no_match     fires")
    for name in public_sets.SETS:
        print(f"{name:7}" + "".join(f"{share:10.1f}" for share in measure(name, PAIRS).values()))


if __name__ == "__main__":
    main()
