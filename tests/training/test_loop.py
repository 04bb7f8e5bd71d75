"""The optimisation loop's supply of batches."""

import sys

import numpy as np
import pytest


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked")
def test_batches_drawn_ahead_by_workers_are_those_drawn_in_turn():
    pytest.importorskip("torch")
    from dxgraph.training.loop import draw_batches

    in_turn, ahead = (list(draw_batches(lambda rng: rng.random(3), 7, range(2, 7), workers)) for workers in (0, 2))
    assert np.array_equal(in_turn, ahead)
    assert len({tuple(batch) for batch in in_turn}) == 5
