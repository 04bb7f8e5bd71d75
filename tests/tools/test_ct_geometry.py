"""The geometry that reads a slice at a time, against the plain definitions."""

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.distance import cdist

from dxgraph.inputs.scans import Volume
from dxgraph.tools.ct import geometry
from dxgraph.tools.ct.regions import Region
from dxgraph.tools.ct.study import Study

SHAPE = (12, 16, 18)
AFFINE = np.array([[-1, 0.2, 0, 0], [0, -1.5, 0.6, 0], [0.1, 0, 3, 0], [0, 0, 0, 1]])
STUDY = Study.of_volume(Volume(name="ct", voxels=np.zeros(SHAPE[::-1], np.int16), affine=AFFINE))


def ragged(rng):
    mask, (z, y, x) = np.zeros(SHAPE, bool), rng.integers(0, (7, 9, 11))
    mask[z : z + 5, y : y + 7, x : x + 7] = rng.random((5, 7, 7)) < rng.uniform(0.1, 0.6)
    return mask


def faces(mask):
    changes = (np.diff(mask, axis=axis, prepend=False, append=False) for axis in range(3))
    points = [np.argwhere(changed) - step / 2 for changed, step in zip(changes, np.eye(3), strict=True)]
    return np.concatenate(points) @ STUDY.steps.T


@pytest.mark.parametrize("seed", range(40))
def test_gaps_contacts_and_chords_are_those_of_the_whole_surfaces(seed, monkeypatch):
    monkeypatch.setattr(geometry, "SAMPLED_POINTS", 10)
    rng = np.random.default_rng(seed)
    ours, theirs = ragged(rng), ragged(rng)
    first, second = Region.of(ours), Region.of(theirs)
    ends = geometry.nearest_points(STUDY, first, second) @ STUDY.steps.T
    assert np.linalg.norm(ends[0] - ends[1]) == pytest.approx(cdist(faces(ours), faces(theirs)).min())
    assert geometry.touch(first, second) == (ndimage.maximum_filter(ours, 3) & theirs).any()
    chord, _ = geometry.longest_chord(STUDY, geometry.outermost(first, (0, 1, 2)))
    assert chord == pytest.approx(cdist(faces(ours), faces(ours)).max())
    assert Region.union([first, second]).count == (ours | theirs).sum()
