import os
from pathlib import Path

from gpsr_core.shapes import SHAPES, scribble, vary
from gpsr_daemon.client import Control
from gpsr_daemon.virtual_pen import VirtualPen
from tests.pipeline.hands import ink
from tests.support import eventually, outcome

SLACK_KB = 1024
"""The allocator's own drift. In the long runs, a leak of two bytes a stroke would pass it."""


def footprint(box):
    pages = int(Path(f"/proc/{box.process.pid}/statm").read_text().split()[1])
    descriptors = len(list(Path(f"/proc/{box.process.pid}/fd").iterdir()))
    return pages * os.sysconf("SC_PAGE_SIZE") // 1024, descriptors


def assert_flat(box, before):
    eventually(lambda: footprint(box)[1] <= before[1])
    print("kilobytes and descriptors:", before, footprint(box))
    assert footprint(box)[0] - before[0] < SLACK_KB


def test_strokes_leave_nothing_behind(box, events, length):
    names = ["circle", "check", "left", "zigzag"]
    for name in names:
        box.control.enroll(name, SHAPES[name])
    box.control.enroll("end", SHAPES["star"])
    shapes = [vary(SHAPES[name], seed) for name in names for seed in range(4)]
    drawings = [ink(shape)[0][::3] for shape in shapes]
    drawings[::5] = [ink(scribble(seed))[0][::3] for seed in range(4)]

    def draw(count):
        fired = 0
        for _ in range(count // len(drawings)):
            box.pen.draw([*drawings, *ink("star", at=(10, 10), size=25)], interval=0, pause=0)
            while outcome(events) != "end":
                fired += 1
        assert fired >= 0.7 * count

    draw(1000)
    eventually((box.folder / "gestures.db.backup").exists)
    before = footprint(box)
    draw(length(2000, 1_000_000))
    assert_flat(box, before)


def test_replugs_and_clients_leave_nothing_behind(box, events, length):
    box.control.enroll("ring", SHAPES["circle"])

    def replug(count):
        for _ in range(count):
            box.pen.down(50, 50)
            box.pen.close()
            eventually(lambda: not box.control.status()["devices"])
            box.pen = VirtualPen(box.pen.port)
            eventually(lambda: box.control.status()["devices"])
            with Control(box.config) as other, other.watch():
                box.pen.draw(ink("circle"), interval=0)
                assert outcome(events) == "ring"

    replug(3)
    eventually((box.folder / "gestures.db.backup").exists)
    before = footprint(box)
    replug(length(5, 1000))
    assert_flat(box, before)
