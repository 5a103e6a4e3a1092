"""`gpsr bench`"""

import statistics
import sys
import time
from argparse import ArgumentParser, Namespace

import numpy as np

from gpsr_core import Strokes
from gpsr_core.shapes import SHAPES, vary
from gpsr_daemon.cli.output import print_rows
from gpsr_daemon.client import GpsrError, Subscriber
from gpsr_daemon.sandbox import Sandbox

GOALS_MS = {"lift to command": 20, "enrol a sample": 100}
REPORT_INTERVAL_S = 1 / 240
PATIENCE_MS = 30_000
PLACES = (20, 60), (160, 60)
"""Strokes take turns at these, or one would be taken for the rest of the drawing before."""

_TURNED = {f"{name} turned": [-SHAPES[name][0]] for name in ("check", "zigzag", "star", "triangle")}
GESTURES = {name: strokes for name, strokes in SHAPES.items() if len(strokes) == 1} | _TURNED
GESTURES["circle backwards"] = [SHAPES["circle"][0][::-1]]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--strokes", type=int, default=100, metavar="N", help="how many to draw")
    parser.epilog = "Set TMPDIR to a folder on the store's disk, so that enrolment syncs to that."


def run(args: Namespace) -> None:
    if args.strokes < 1:
        raise GpsrError("bad_request", "--strokes must be at least 1")
    print(f"Timing a private daemon with {len(GESTURES)} synthetic gestures.", file=sys.stderr)
    with Sandbox() as box, box.outcomes() as events:
        times = {"enrol a sample": enroll_all(box)}
        times["lift to command"] = [time_stroke(box, events, n) for n in range(args.strokes)]
    rows = [
        {
            "measure": measure,
            "median_ms": round(statistics.median(times[measure]), 2),
            "p99_ms": round(float(np.percentile(times[measure], 99)), 2),
            "goal_ms": goal,
        }
        for measure, goal in GOALS_MS.items()
    ]
    print_rows(rows, list(rows[0]), args.json)


def enroll_all(box: Sandbox) -> list[float]:
    """Enrol two samples of each gesture; return the milliseconds until each was durable."""
    times = []
    for seed, (name, shape) in enumerate([*GESTURES.items()] * 2):
        sample = [stroke.tolist() for stroke in vary(shape, seed)]
        start = time.perf_counter()
        box.control.enroll(name, sample)
        times.append((time.perf_counter() - start) * 1000)
    return times


def time_stroke(box: Sandbox, events: Subscriber, number: int, rest_s: float = 0) -> float:
    """Draw at a real pen's pace; return the milliseconds from the lift to the subscriber."""
    shape: Strokes = list(GESTURES.values())[number % len(GESTURES)]
    first, *rest = (vary(shape, 1000 + number)[0] * 40 + PLACES[number % 2]).tolist()
    box.pen.down(*first)
    for point in rest:
        box.pen.move(*point)
        time.sleep(REPORT_INTERVAL_S)
    time.sleep(rest_s)
    start = time.perf_counter()
    box.pen.up()
    if not events.socket.poll(PATIENCE_MS):
        raise GpsrError("timeout", f"the daemon published nothing:\n{box.log.read_text()}")
    elapsed = time.perf_counter() - start
    events.receive()
    return elapsed * 1000
