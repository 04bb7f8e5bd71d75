"""Segmenting a volume from some of its slices."""

import numpy as np
import pytest

from dxgraph.inputs.scans import Volume
from dxgraph.tools.ct.study import Study
from dxgraph.tools.ct.volumes import segment_volume
from dxgraph.tools.networks.body import POSES
from dxgraph.tools.networks.organs import SliceMaps


class BrightIsSpleen:
    """Stands in for the network, and counts the slices that it is given."""

    def __init__(self):
        self.slices = 0

    def read(self, grey, box):
        self.slices += 1
        body = grey[box[1] : box[3], box[0] : box[2]].astype(np.float32)
        return SliceMaps.of({"spleen": np.clip((body - 96) / 96, 0, 1)}, box)


def phantom(slice_mm, middle):
    z, y, x = np.ogrid[0:180:slice_mm, -90:90:1.0, -110:110:1.0]
    depth = 1 - np.sqrt(((z - middle) / 45) ** 2 + (y / 30) ** 2 + ((x - 50) / 25) ** 2)
    stray = (np.abs(z - 160) < 7) & (np.hypot(y, x + 50) < 5)
    values = np.where((y / 80) ** 2 + (x / 100) ** 2 < 1, np.clip(75 + 900 * depth, 0, 150) + 150 * stray, -1000)
    return Study.of(Volume(name="ct", voxels=values.astype(np.int16).T, affine=np.diag([-1, -1, slice_mm, 1])))


@pytest.mark.parametrize(("slice_mm", "most_read"), [(0.75, 36), (2, 38), (3, 36), (5, 36)])
@pytest.mark.parametrize("middle", [70, 73])
def test_a_volume_keeps_its_sizes_with_a_slice_read_every_6_mm(slice_mm, most_read, middle):
    finder = BrightIsSpleen()
    regions, _ = segment_volume(finder, phantom(slice_mm, middle), POSES[0], {"spleen"})
    spleen = regions["spleen"]
    assert finder.slices <= most_read + 4  # and those where the spleen and the stray piece begin and end
    assert spleen.count == np.count_nonzero(regions.labels)
    assert spleen.count * slice_mm == pytest.approx(4 / 3 * np.pi * 45 * 30 * 25, rel=0.02)
    assert len(spleen.mask) * slice_mm == pytest.approx(90, abs=max(3, slice_mm))
    assert spleen.mask.shape[2] == pytest.approx(50, abs=2)
