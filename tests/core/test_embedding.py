import json

import numpy as np
import pytest
from hypothesis import given

from gpsr_core import UnusableInkError
from gpsr_core.embedding import networks
from gpsr_core.features import Probe
from gpsr_core.ink import parse_ink
from tests.core.drawing import any_ink
from training import real_ink, references


@pytest.mark.parametrize(
    ("name", "embed", "views"),
    [
        ("path", networks.embed_paths, references.paths),
        ("picture", networks.embed_pictures, references.pictures),
    ],
)
def test_numpy_gives_what_the_trained_network_gave(name, embed, views):
    (trained,) = networks.stored(f"reference/{name}").values()
    assert embed(views()) == pytest.approx(trained, abs=1e-4)
    assert embed(views()[:1]) == pytest.approx(trained[:1], abs=1e-4)


def test_the_weights_are_of_a_full_run_and_carry_their_credits():
    provenance = json.loads(str(networks.stored("provenance")["provenance"]))
    assert provenance["share"] == 1
    assert [source["credit"] for source in provenance["sources"]] == [*real_ink.CREDITS.values()]


@given(any_ink)
def test_any_ink_has_a_finite_picture(ink):
    try:
        probe = Probe(parse_ink(ink))
    except UnusableInkError:
        return
    assert np.isfinite([*probe.picture, *probe.flow, probe.jaggedness, probe.intricacy]).all()
