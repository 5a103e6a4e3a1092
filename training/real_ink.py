"""The real ink that the shipped weights may be fitted on, and its credits."""

import gzip
import json
from collections import defaultdict
from pathlib import Path

import numpy as np

from gpsr_core.geometry import Trace

CREDITS = {
    "omniglot": "Omniglot, by Lake, Salakhutdinov and Tenenbaum. MIT licence, "
    "copyright 2015 Brenden Lake. github.com/brendenlake/omniglot",
    "quickdraw": "The Quick, Draw! data set, by Google. CC BY 4.0. "
    "github.com/googlecreativelab/quickdraw-dataset",
}


def read(folder: Path, name: str) -> dict[str, list[list[Trace]]]:
    """Each label's drawings."""
    drawings = defaultdict(list)
    with gzip.open(folder / f"{name}.jsonl.gz", "rt") as lines:
        for row in map(json.loads, lines):
            strokes = [np.array([complex(x, y) for x, y, _ in s]) for s in row["strokes"] if s]
            if strokes and np.concatenate(strokes).std() > 0:
                drawings[row["label"]].append(strokes)
    return drawings
