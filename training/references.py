"""Views of the synthetic shapes. The weights file keeps what PyTorch made of each, for a test."""

import numpy as np

from gpsr_core.embedding import path, picture
from gpsr_core.geometry import Float32Array
from gpsr_core.ink import parse_ink
from gpsr_core.outline import outline, standardise
from gpsr_core.shapes import SHAPES


def paths() -> Float32Array:
    outlines = (outline(parse_ink(strokes[:1])) for strokes in SHAPES.values())
    return path.describe(np.array([standardise(each.points[0]) for each in outlines]))


def pictures() -> Float32Array:
    pieces = (picture.cut(parse_ink(strokes)) for strokes in SHAPES.values())
    return np.array([picture.render(picture.standardise(each)) for each in pieces])
